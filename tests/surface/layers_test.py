"""The contributing page's picture must have the layers of scripts/check_layers, in their order."""

import re
import runpy
import sys
from itertools import zip_longest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def folders_in(band):
    """Reads src/runtime/ as one folder, and src/backends/{cpu,hip}/ as two."""
    found = re.findall(r"((?:\w+/)+)(?:\{([\w,]+)\}/)?", band)
    return {stem + (leaf and leaf + "/") for stem, leaves in found for leaf in leaves.split(",")}


page = (ROOT / "docs/internals/contributing.md").read_text()
picture = re.search(r"┌.*?┘", page, re.DOTALL)[0]
drawn = [folders_in(band) for band in re.split(r"├.*┤", picture)]
checked = [
    {path for paths in layer.values() for path in paths if path.endswith("/")}
    for layer in runpy.run_path(str(ROOT / "scripts/check_layers"))["LAYERS"]
]
for number, (shown, real) in enumerate(zip_longest(drawn, checked, fillvalue=set()), start=1):
    if shown != real:
        sys.exit(f"layer {number} is drawn as {sorted(shown)}, but it is {sorted(real)}")
