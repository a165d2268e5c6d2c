#!/usr/bin/env bash
# Shows that scripts/check_layers finds each kind of fault, in a small tree of its own.
set -euo pipefail
check=$(realpath "$(dirname "$0")/../../scripts/check_layers")
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
detail=include/spanwise/detail
mkdir -p $detail/{contract,memory,math} src/elsewhere
touch $detail/{contract,memory,math}/a.hpp
echo '#include <spanwise/detail/memory/a.hpp>' >$detail/memory/b.hpp
"$check" .

# finds MESSAGE FILE INCLUDED
finds() {
  echo "#include <spanwise/detail/$3>" >"$2"
  said=$("$check" . 2>&1) && said="nothing"
  [[ $said == *"$1"* ]] || { echo "expected '$1' for $2, but it said: $said" && exit 1; }
  : >"$2"
}
finds "not in an earlier layer" $detail/contract/a.hpp memory/a.hpp
finds "not in an earlier layer" $detail/math/a.hpp memory/a.hpp
finds "include each other" $detail/memory/a.hpp memory/b.hpp
finds "is in no layer" src/elsewhere/a.cpp memory/a.hpp
