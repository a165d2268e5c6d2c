#!/usr/bin/env bash
# Usage: digest_test.sh FOLDER_OF_LIBBLAS
# NumPy and SciPy, over reference LAPACK and our BLAS, give the same bits with any threads and any
# instruction set.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=tests/interfaces/blas/instruction_sets.sh
. "$here/instruction_sets.sh"

python=/usr/bin/python3
if ! lapack=$(compgen -G '/usr/lib/*/lapack/liblapack.so.3') ||
  ! "$python" -c 'import scipy' 2>/dev/null; then
  echo "skipped: needs SciPy and reference LAPACK (on Debian: python3-scipy liblapack3)"
  exit 77
fi
export LD_LIBRARY_PATH=$1:${lapack%/*}
unset OMP_THREAD_LIMIT

expected=$(OMP_NUM_THREADS=1 "$python" "$here/digests.py" "$1")
for set in "${instruction_sets[@]}"; do
  for threads in 1 2 7; do
    [ "$set $threads" != "${instruction_sets[-1]} 1" ] || continue
    found=$(SPANWISE_CPU_ISA=$set OMP_NUM_THREADS=$threads "$python" "$here/digests.py" "$1")
    diff <(echo "$expected") <(echo "$found") || { echo "failed: $set, $threads threads" && exit 1; }
  done
done
echo "$(wc -l <<<"$expected") results have the digest $(sha256sum <<<"$expected" | cut -c1-16)"
