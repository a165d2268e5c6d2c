#!/usr/bin/env bash
# Under each part of -ffast-math, the headers' arithmetic keeps its bits or does not compile.
# Usage: flags_test.sh COMPILER INCLUDE_FOLDER...
set -euo pipefail
cxx=$1 source=$(dirname "$0")/flags_digest.cpp
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fail() { echo "failed: $1" && exit 1; }
# An installed package's headers are system headers, in which most warnings are silent.
compile=("$cxx" -std=c++20 -O2 -march=native "${@/#/-isystem}")

changing=(-ffast-math "-ffast-math -fno-finite-math-only" -funsafe-math-optimizations
  -ffinite-math-only -freciprocal-math -fno-signed-zeros
  "-fassociative-math -fno-signed-zeros -fno-trapping-math")
if "$cxx" --version | grep clang >/dev/null; then
  changing+=(-fapprox-func -fno-honor-nans -fno-honor-infinities)
else
  changing+=(-fsingle-precision-constant)
fi
for flags in "${changing[@]}"; do
  read -ra words <<<"$flags"
  ! echo '#include <spanwise/math.hpp>' |
    "${compile[@]}" "${words[@]}" -fsyntax-only -x c++ - 2>"$work/log" || fail "$flags compiles"
  grep -q "spanwise.*compile without" "$work/log" || { cat "$work/log" && fail "$flags gets no cure"; }
done

"${compile[@]}" -ffp-contract=off "$source" -o "$work/plain"
"${compile[@]}" -ffp-contract=fast -fno-math-errno -fno-trapping-math -c "$source" -o "$work/fast.o"
"$cxx" -ffast-math "$work/fast.o" -o "$work/fast"
[ "$("$work/plain")" = "$("$work/fast")" ] ||
  fail "contraction, or -ffast-math at the link, changes the bits"
