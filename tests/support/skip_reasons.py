"""Prints why tests skipped, which CTest hides, and fails if one gave no reason.

Usage: skip_reasons.py JUNIT_FILE
"""

import sys
from xml.etree import ElementTree

reasons, silent = set(), []
for test in ElementTree.parse(sys.argv[1]).iter("testcase"):
    lines = test.findtext("system-out", "").strip().splitlines()
    given = {line for line in lines if line.startswith("skipped")}
    if test.find("skipped") is not None and not given:
        if not lines:
            silent.append(test.get("name"))
        given = {f"skipped {test.get('name')}: {line}" for line in lines[-1:]}
    reasons |= given

for reason in sorted(reasons):
    print(reason)
if silent:
    sys.exit(f"skipped with no reason: {', '.join(silent)}")
