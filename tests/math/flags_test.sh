#!/usr/bin/env bash
# Under each part of -ffast-math, the headers' arithmetic keeps its bits or does not compile.
# And <cmath> and <complex> have the same bits with and without -march, and from Clang and GCC.
# Usage: flags_test.sh COMPILER HOOKS_FOLDER INCLUDE_FOLDER...
set -euo pipefail
cxx=$1 hooks=$2 root=$(dirname "$0")/../..
source=$root/tests/math/flags_digest.cpp
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fail() { echo "failed: $1" && exit 1; }
# An installed package's headers are system headers, in which most warnings are silent.
common=(-std=c++20 "${@/#/-isystem}" "-isystem$root/toolchain/compat/standard" "-I$root"
  "-B$hooks/compile" --include=spanwise/detail/contract/prelude.hpp)
compile=("$cxx" "${common[@]}" -O2 -march=native)

changing=(-ffast-math "-ffast-math -fno-finite-math-only" -funsafe-math-optimizations
  -ffinite-math-only -freciprocal-math -fno-signed-zeros
  "-fassociative-math -fno-signed-zeros -fno-trapping-math")
if "$cxx" --version | grep clang >/dev/null; then
  changing+=(-fapprox-func -fno-honor-nans -fno-honor-infinities)
  unsafe=(-funsafe-math-optimizations -fno-honor-infinities)
else
  changing+=(-fsingle-precision-constant)
  unsafe=(-fsingle-precision-constant)
fi
for flags in "${changing[@]}"; do
  read -ra words <<<"$flags"
  ! echo '#include <spanwise/math.hpp>' |
    "${compile[@]}" "${words[@]}" -fsyntax-only -x c++ - 2>"$work/log" || fail "$flags compiles"
  grep -q "spanwise.*compile without" "$work/log" || { cat "$work/log" && fail "$flags gets no cure"; }
done

for flags in -ffast-math "${unsafe[*]}"; do
  read -ra words <<<"$flags"
  "${compile[@]}" "${words[@]}" "$root/tests/math/unsafe_flags.cpp" -o "$work/unsafe"
  "$work/unsafe" || fail "<cmath> alone gives wrong results with $flags"
done

# At this level GCC resolves a call through a pointer, but too late to inline it.
"${compile[@]}" -O1 -c "$root/tests/math/older_source.cpp" -o "$work/older.o"

# digests COMPILER FLAGS...
digests() {
  "$1" "${common[@]}" -ffp-contract=off -DWITH_PLAIN_ARITHMETIC "${@:2}" "$source" -o "$work/plain"
  "$work/plain"
}
expected=$(digests "$cxx" -O0)

"${compile[@]}" -ffp-contract=fast -fno-math-errno -fno-trapping-math -c "$source" -o "$work/fast.o"
"$cxx" -ffast-math "$work/fast.o" -o "$work/fast"
[ "$("$work/fast")" = "$(head -n 1 <<<"$expected")" ] ||
  fail "contraction, or -ffast-math at the link, changes the bits"

if [ "${SPANWISE_FULL_TESTS:-}" = 1 ]; then
  [ "$(digests "$cxx" -O3 -march=native)" = "$expected" ] || fail "optimisation changes the bits"
  [ "$(digests "$cxx" -O2)" = "$expected" ] || fail "optimisation without -march changes the bits"
  if [ "$(uname -m)" = x86_64 ] && command -v qemu-x86_64 >/dev/null; then
    [ "$(qemu-x86_64 -cpu Nehalem "$work/plain")" = "$expected" ] ||
      fail "a processor without fma gives other bits"
  fi
fi

"$cxx" --version | grep clang >/dev/null || exit 0
if [ "$(g++ -dumpversion 2>/dev/null | cut -d. -f1)" -ge 12 ] 2>/dev/null; then
  [ "$(digests g++ -O3 -march=native)" = "$expected" ] || fail "GCC and Clang give different bits"
else
  echo "skipped the comparison with GCC: there is no g++ of version 12 or later"
fi
