#!/usr/bin/env bash
# Usage: exports_test.sh LIST LIBSPANWISE OTHER_LIBRARY...
# The libraries must export exactly the listed symbols, and libspanwise its C++ ones too.
set -euo pipefail

exports() { nm --dynamic --defined-only --extern-only --format=just-symbols "$1" | LC_ALL=C sort; }

diff "$1" <(
  # Names that start with an underscore or a dot are C++'s or the toolchain's.
  exports "$2" | grep -v '^[_.]'
  for library in "${@:3}"; do exports "$library"; done
)
