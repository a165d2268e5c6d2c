#!/usr/bin/env bash
# Usage: exports_test.sh LIST LIBRARY...
# Each library must export exactly the C symbols that are listed for it.
set -euo pipefail

for library in "${@:2}"; do
  name=${library##*/}
  name=${name%%.*}
  # Names that start with an underscore or a dot are C++'s or the toolchain's. Only the libraries
  # with a C++ interface may have those.
  others='^$'
  [[ $name != libspanwise && $name != libspanwise_ternary ]] || others='^[_.]'
  diff <(sed -n "s/^$name //p" "$1") <(
    nm --dynamic --defined-only --extern-only --format=just-symbols "$library" |
      grep -v "$others" | LC_ALL=C sort
  )
done
