#!/usr/bin/env bash
# Usage, in the repository's root: neon_test.sh CLANG++ DOCTEST_INCLUDE_DIR
# Builds the CPU kernels and their test for AArch64, and runs them under QEMU.
set -euo pipefail

compile=("$1" --target=aarch64-linux-gnu -std=c++20 -ffp-contract=off -Wall -Wextra -Werror
  -I. -Iinclude -idirafter "$2")
link=("$1" --target=aarch64-linux-gnu -fuse-ld=lld -static)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v qemu-aarch64 >/dev/null ||
  ! "${link[@]}" -xc++ - -o "$scratch/probe" <<<'int main() {}' 2>/dev/null; then
  echo "skipped: needs QEMU, lld and AArch64's C++ library" \
    "(on Debian: qemu-user lld-19 libstdc++-12-dev-arm64-cross)"
  exit 77
fi

for source in native/blas/cpu/gemm{,_plan,_generic,_neon}.cpp tests/operations/blas/gemm_case.cpp; do
  "${compile[@]}" -O2 -c "$source" -o "$scratch/${source##*/}.o"
done
"${compile[@]}" -DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN -c tests/native/blas/cpu/gemm_test.cpp \
  -o "$scratch/test.o"
"${link[@]}" "$scratch"/*.o -o "$scratch/test"
qemu-aarch64 "$scratch/test"
