#!/usr/bin/env bash
# Usage, in the repository's root: neon_test.sh CLANG++ DOCTEST_INCLUDE_DIR GENERATED_INCLUDE_DIR
# Builds the BLAS library and its tests for AArch64, and runs them under QEMU.
set -euo pipefail

system=/usr/aarch64-linux-gnu
if [ "${SPANWISE_FULL_TESTS:-}" != 1 ] || ! command -v qemu-aarch64 >/dev/null ||
  [ ! -d "$system/include/c++" ]; then
  echo "skipped: needs SPANWISE_FULL_TESTS=1, QEMU, lld and AArch64's C++ library"
  exit 77
fi
build=("$1" --target=aarch64-linux-gnu -fuse-ld=lld -std=c++20 -O2 -ffp-contract=off -Wall -Wextra
  -Werror -I. -Iinclude "-I$3" -idirafter "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for source in src/{interfaces/blas,operations/blas/host}/*.cpp; do
  [[ $source == */@(gpu_service|handlers|symbols).cpp ]] || echo "#include \"$source\""
done >"$scratch/routines.cpp"
"${build[@]}" -shared -fPIC -DSPANWISE_BLAS_INTEGER=int '-DSPANWISE_CORE_SONAME=""' \
  "$scratch/routines.cpp" src/interfaces/blas/symbols.cpp \
  native/blas/cpu/{gemm,gemm_plan,{gemm,blas}_{generic,neon}}.cpp -o "$scratch/blas.so"
{
  printf '#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n'
  printf '#include "%s"\n' tests/interfaces/blas/*.cpp
} >"$scratch/test.cpp"
"${build[@]}" -O1 -rdynamic "$scratch/test.cpp" -o "$scratch/test"
BLAS_UNDER_TEST=$scratch/blas.so qemu-aarch64 -L "$system" "$scratch/test"
