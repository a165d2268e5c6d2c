"""Checks the public names against public_names.txt, their comments and docs/reference.md.

Usage: names_test.py INCLUDE_FLAG...
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

try:
    from clang import cindex
except ImportError:
    print("skipped: Python has no clang module (on Debian: python3-clang-19)")
    sys.exit(77)

Kind = cindex.CursorKind
HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include" / "spanwise"

RECORDS = {Kind.CLASS_DECL, Kind.STRUCT_DECL, Kind.CLASS_TEMPLATE, Kind.ENUM_DECL}
NAMED = RECORDS | {
    Kind.FUNCTION_DECL, Kind.FUNCTION_TEMPLATE, Kind.CXX_METHOD, Kind.VAR_DECL, Kind.FIELD_DECL,
    Kind.TYPE_ALIAS_DECL, Kind.TYPE_ALIAS_TEMPLATE_DECL, Kind.TYPEDEF_DECL, Kind.CONCEPT_DECL,
    Kind.ENUM_CONSTANT_DECL, Kind.UNEXPOSED_DECL,
}
# Their type's comment covers these, and the standard library gives these their meaning.
PARTS = {Kind.FIELD_DECL, Kind.ENUM_CONSTANT_DECL}
STANDARD = {"value_type", "element_type", "layout_type", "rank", "size", "empty", "data", "extent",
            "extents", "get"}


def declarations(scope, prefix):
    """Yields each public declaration with its qualified name."""
    for child in scope.get_children():
        if HEADERS not in Path(str(child.location.file)).resolve().parents:
            continue
        if child.access_specifier == cindex.AccessSpecifier.PRIVATE:
            continue
        name = child.spelling
        if child.kind == Kind.NAMESPACE and name == "detail":
            # Views, parts and arrays inherit their cuts from this.
            for base in child.get_children():
                if base.spelling == "shaped" and base.is_definition():
                    yield from declarations(base, prefix + "view::")
        elif child.kind == Kind.NAMESPACE:
            yield from declarations(child, f"{prefix}{name}::")
        elif child.kind == Kind.LINKAGE_SPEC or (child.kind in RECORDS and child.is_anonymous()):
            yield from declarations(child, prefix)
        elif child.kind in NAMED and name.isidentifier() and name != scope.spelling:
            yield prefix + name, child
            if child.kind in RECORDS:
                yield from declarations(child, f"{prefix}{name}::")


def is_commented(declaration):
    """A comment covers the declarations that follow it up to an empty line."""
    lines = Path(str(declaration.location.file)).read_text().splitlines()
    for line in reversed(lines[: declaration.location.line]):
        if "//" in line or "*/" in line:
            return True
        if not line or line.endswith("public:"):
            return False
    return False


def main():
    source = "".join(f"#include <{path}>\n" for path in sorted(HEADERS.glob("*.h*")))
    unit = cindex.Index.create().parse(
        "all.cpp", ["-std=c++20", *sys.argv[1:]], [("all.cpp", source)])
    for problem in unit.diagnostics:
        if re.search(r"'(mpi\.h|Eigen/Core)' file not found", problem.spelling):
            print(f"skipped: {problem.spelling}")
            return 77
    faults = [str(problem) for problem in unit.diagnostics if problem.severity >= problem.Error]

    names = defaultdict(list)
    for name, declaration in declarations(unit.cursor, ""):
        if not name.startswith("std::"):
            names[name].append(declaration)

    promised = set((HERE / "public_names.txt").read_text().split())
    faults += [f"{name} is gone, but programs may use it" for name in promised - names.keys()]
    faults += [f"{name} is not in public_names.txt" for name in names.keys() - promised]

    reference = (HERE.parents[1] / "docs" / "reference.md").read_text()
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", reference))))
    for name, (first, *others) in names.items():
        if first.kind in PARTS or first.spelling in STANDARD:
            continue
        if not any(map(is_commented, [first, *others])):
            faults.append(f"{name} has no comment")
        if name.startswith("spanwise::") and first.spelling not in documented:
            faults.append(f"{name} is not in docs/reference.md")

    print(*sorted(faults), f"{len(names)} public names", sep="\n")
    return 1 if faults else 0


sys.exit(main())
