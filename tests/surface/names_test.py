"""Checks the public names, as Clang reads them, against their comments and the reference.

Clang sees what Doxygen may misread, so a declaration cannot drop out of the reference unnoticed.
released_names.txt has the names of the last release, which must all stay.
Usage: names_test.py [--list] INCLUDE_FLAG...
  --list  prints the names instead, to renew that file at a release
"""

import re
import sys
from pathlib import Path

try:
    from clang import cindex
except ImportError:
    print("skipped: Python has no clang module (on Debian: python3-clang-19)")
    sys.exit(77)

Kind = cindex.CursorKind
HERE = Path(__file__).resolve().parent
HEADERS = HERE.parents[1] / "include" / "spanwise"
REFERENCE = HERE.parents[1] / "docs" / "reference"

RECORDS = {Kind.CLASS_DECL, Kind.STRUCT_DECL, Kind.CLASS_TEMPLATE, Kind.ENUM_DECL}
NAMED = RECORDS | {
    Kind.FUNCTION_DECL, Kind.FUNCTION_TEMPLATE, Kind.CXX_METHOD, Kind.VAR_DECL, Kind.FIELD_DECL,
    Kind.TYPE_ALIAS_DECL, Kind.TYPE_ALIAS_TEMPLATE_DECL, Kind.TYPEDEF_DECL, Kind.CONCEPT_DECL,
    Kind.ENUM_CONSTANT_DECL, Kind.UNEXPOSED_DECL, Kind.CONSTRUCTOR, Kind.DESTRUCTOR,
    Kind.CONVERSION_FUNCTION,
}


def only_announces(child, scope):
    return (child.kind in RECORDS or scope.kind == Kind.FRIEND_DECL) and not child.is_definition()


def declarations(scope, prefix):
    """Yields each public declaration with its qualified name."""
    for child in scope.get_children():
        if HEADERS not in Path(str(child.location.file)).resolve().parents:
            continue
        if child.access_specifier == cindex.AccessSpecifier.PRIVATE:
            continue
        name = child.spelling
        if name.startswith("__"):  # The linker's symbols.
            continue
        if child.kind == Kind.NAMESPACE and name == "detail":
            # Views and parts inherit their cuts from this.
            for base in child.get_children():
                if base.spelling == "shaped" and base.is_definition():
                    yield from declarations(base, prefix + "view::")
        elif child.kind == Kind.NAMESPACE:
            yield from declarations(child, f"{prefix}{name}::")
        elif child.kind in {Kind.LINKAGE_SPEC, Kind.FRIEND_DECL}:
            yield from declarations(child, prefix)
        elif child.kind in RECORDS and child.is_anonymous():
            yield from declarations(child, prefix)
        elif only_announces(child, scope):
            continue
        elif child.kind in NAMED and name and not child.is_deleted_method():
            yield prefix + name, child
            if child.kind in RECORDS:
                yield from declarations(child, f"{prefix}{name}::")


def letters_of(text):
    """What a comment and its page have in common, whatever the wrapping and the links."""
    return re.sub(r"\]\([^)]*\)|docs/\w+/|[^A-Za-z0-9]", "", text)


def faults_of(name, declaration, reference):
    comment = declaration.raw_comment
    if not comment:
        yield f"{name} has no comment of its own"
    elif not re.search(r"\.(\s*\*/)?$", comment):
        yield f"the comment of {name} does not end as a sentence"
    elif letters_of(comment) not in reference:
        yield f"the comment of {name} is not in the reference; run scripts/docs"


def main():
    flags = [flag for flag in sys.argv[1:] if flag != "--list"]
    source = "".join(f"#include <{path}>\n" for path in sorted(HEADERS.glob("*.h*")))
    unit = cindex.Index.create().parse("all.cpp", ["-std=c++20", *flags], [("all.cpp", source)])
    for problem in unit.diagnostics:
        if re.search(r"'(mpi\.h|Eigen/Core)' file not found", problem.spelling):
            print(f"skipped: {problem.spelling}")
            return 77
    faults = [str(problem) for problem in unit.diagnostics if problem.severity >= problem.Error]

    found = list(declarations(unit.cursor, ""))
    names = {name for name, _ in found if re.fullmatch(r"[\w:]+", name)}
    if "--list" in sys.argv:
        print(*sorted(names), sep="\n")
        return 0
    released = set((HERE / "released_names.txt").read_text().split())
    faults += [f"{name} is gone, but programs may use it" for name in released - names]

    pages = {path.name: path.read_text() for path in REFERENCE.glob("*.md")}
    faults += [f"{page} shows a private name" for page, text in pages.items() if "detail::" in text]
    reference = letters_of("".join(pages.values()))
    for name, declaration in found:
        faults += faults_of(name, declaration, reference)

    print(*sorted(faults), f"{len(names)} public names", sep="\n")
    return 1 if faults else 0


sys.exit(main())
