#!/usr/bin/env bash
# Usage: contract_test.sh TEST_PROGRAM LIBSPANWISE_BLAS LIBSPANWISE_BLAS64
# A library reads its settings once, so each choice of them needs a process.
set -euo pipefail
# shellcheck source=tests/interfaces/blas/instruction_sets.sh
. "$(dirname "$0")/instruction_sets.sh"
unset OMP_THREAD_LIMIT

for set in "${instruction_sets[@]}"; do
  SPANWISE_CPU_ISA=$set OMP_NUM_THREADS=3 BLAS_UNDER_TEST=$2 "$1"
done
OMP_NUM_THREADS=1 BLAS_UNDER_TEST=$3 "$1"
