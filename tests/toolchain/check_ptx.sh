#!/usr/bin/env bash
# Links inspected_NAME.cpp as a user's program would be, and reads the PTX that ptxas is given.
# Usage: check_ptx.sh NAME LINK_COMMAND...
set -euo pipefail
name=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$@" -shared -save-temps -o inspected.so
ptx=$(grep -l '^\.target sm_' ./*.s | sed -n 1p)

expect() {
  local count
  count=$(grep -cE "$2" "$ptx" || true)
  [[ $count =~ ^$1$ ]] || { echo "failed: $3 ($count lines match '$2')"; exit 1; }
}
# A plain launch has a second kernel, with which a recording runs many small launches as one.
kernels=$([ "$name" = team ] && echo 1 || echo 2)
expect "$kernels" '\.entry ' "there should be no other kernel"
expect "$kernels" '^\.maxntid [0-9]' "each should have launch bounds"
if [ "$name" = team ]; then
  expect 1 '\sst\.shared\.' "one thread should store a team's sum"
  expect 1 '\sld\.shared\.' "the other threads should load it"
else
  expect 2 '\sst\.(global\.)?[fbuv][0-9]' "out += ... in a loop should store once"
  expect 2 '\sst\.global\.' "the store should know that it is to global memory"
  expect '[1-9][0-9]*' 'sqrt\.rn\.f32' "sqrt should be correctly rounded"
fi
expect 0 'sqrt\.approx|\.ftz' "nothing should be approximate or flush subnormals"
expect 0 'fma\.|\s(add|mul)\.f32' "nothing should be contracted, or left for ptxas to contract"
if grep -qE '^\.target sm_(9[0-9]|[0-9]{3})' "$ptx"; then
  expect "$kernels" 'griddepcontrol\.wait' "a kernel should wait for the one before it"
  expect 0 'ld\.global\.nc' "no load should be free to move above that wait"
fi
expect 0 '__kmpc_' "a kernel should not call the OpenMP runtime"
echo "passed"
