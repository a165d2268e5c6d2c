#!/usr/bin/env bash
# Usage: heat_test.sh SPANWISE_HEAT
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fail() { echo "failed: $1" && exit 1; }

coarse=$("$1" 49 "$work/heat.ppm" | awk '/^largest error/ { print $3 + 0 }')
fine=$("$1" 98 "$work/heat.ppm" | awk '/^largest error/ { print $3 + 0 }')
awk "BEGIN { exit !($coarse > 3.5 * $fine && $coarse < 4.5 * $fine) }" ||
  fail "twice the cells should give a quarter of the error, not $fine after $coarse"

header=$'P6\n99 99\n255'
[ "$(head -n 3 "$work/heat.ppm")" = "$header" ] || fail "the picture's header is wrong"
[ "$(wc -c <"$work/heat.ppm")" -eq $((${#header} + 1 + 3 * 99 * 99)) ] || fail "its size is wrong"

{ ! said=$("$1" 16 "$work/no/folder.ppm" 2>&1) && [[ $said == *"cannot write"* ]]; } ||
  fail "a picture that cannot be written is an error"
{ ! said=$("$1" 12x 2>&1) && [[ $said == *"CELLS is '12x'"* ]]; } || fail "a bad size is an error"
echo "errors $coarse and $fine"
