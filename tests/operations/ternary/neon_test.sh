#!/usr/bin/env bash
# Usage, in the repository's root: neon_test.sh CLANG++
# Runs the AArch64 kernels under QEMU, on processors with and without dot products.
set -euo pipefail

build=("$1" --target=aarch64-linux-gnu -fuse-ld=lld -static)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! command -v qemu-aarch64 >/dev/null ||
  ! "${build[@]}" -xc++ - -o "$scratch/probe" <<<'int main() {}' 2>/dev/null; then
  echo "skipped: needs QEMU, lld and AArch64's C++ library"
  exit 77
fi

"${build[@]}" -std=c++20 -O1 -ffp-contract=off -Wall -Wextra -Werror -I. -Iinclude \
  native/ternary/cpu/{generic,neon}.cpp tests/operations/ternary/neon_test.cpp -o "$scratch/test"
diff <(qemu-aarch64 -cpu neoverse-n1 "$scratch/test") - <<<ternary_neon_dot
diff <(qemu-aarch64 -cpu cortex-a53 "$scratch/test") - <<<ternary_generic
