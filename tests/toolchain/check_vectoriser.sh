#!/usr/bin/env bash
# With FMA instructions at hand, GCC fuses nothing, drops no rounding, and still
# vectorises ordinary loops.
# Usage: check_vectoriser.sh COMPILER HOOKS_FOLDER
set -euo pipefail
cxx=$1 hooks=$2 root=$(dirname "$0")/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fail() { echo "failed: $1" && exit 1; }

cat >"$work/source.cpp" <<'END'
using array = double* __restrict;
void ordinary(array y, array x, int n) {
  for (int i = 0; i < n; ++i) y[i] /= x[i];
}
void pair(array c, array a, array b) {
  c[0] = a[0] * b[0] - a[1] * b[1];
  c[1] = a[0] * b[1] + a[1] * b[0];
}
void pairs(array c, array a, array b, int n) {
  for (long i = 0; i < n; ++i) pair(c + 2 * i, a + 2 * i, b + 2 * i);
}
void rounded(array y, array x) { y[0] = float(x[0]), y[1] = float(x[1]); }
END
compile=("$cxx" -O3 -march=haswell -ffp-contract=off -S -o "$work/code.s"
  "--include=$root/include/spanwise/detail/contract/prelude.hpp")

check() {
  ! grep vfm "$work/code.s" || fail "operations are fused in $1"
  grep -q 'vcvt[sp]d2[sp]s' "$work/code.s" || fail "the rounding to float is lost in $1"
}

"${compile[@]}" "-B$hooks/compile" "$work/source.cpp"
check "a file"
grep -q vdivpd "$work/code.s" || fail "the ordinary loop is not vectorised"

"${compile[@]}" "-B$hooks/compile" -x c++ - <"$work/source.cpp"
check "a source that can be read only once"
