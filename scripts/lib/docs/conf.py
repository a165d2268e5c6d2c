"""Sphinx's settings for the manual. Its pages are plain Markdown, with no directives."""

import re
from typing import Any

project = html_title = "spanwise"
extensions = ["myst_parser"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = ["build", ".git"]
myst_heading_anchors = 4
highlight_language = "none"
smartquotes = False  # It would turn the -- of a flag into a dash.

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["manual.css"]
html_show_copyright = html_show_sourcelink = False


def add_contents(_app: object, page: str, source: list[str]) -> None:
    """A README's tables order its pages, by the links in their first column."""
    if page.endswith("README"):
        pages = re.findall(r"(?m)^\| \[[^]]+\]\(([^)#]+)\.md\) \|", source[0])
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", *pages, "```"])


def setup(app: Any) -> None:
    app.connect("source-read", add_contents)
