#!/usr/bin/env bash
# The last line is the same for any ranks, threads and device.
# Usage: cg_bits_test.sh MPIEXEC SPANWISE_CG TARGET
set -euo pipefail
mpiexec=$1 program=$2 target=$3
command -v "$mpiexec" >/dev/null || { echo "skipped: there is no $mpiexec" && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# solve RANKS THREADS DEVICE PROBLEM...
solve() {
  OMP_NUM_THREADS=$2 "$(dirname "$0")/../mpi/with_ranks.sh" "$mpiexec" "$1" "$program" --device "${@:3}"
}

# Rows of uneven length that reach every rank, and values of many magnitudes.
awk -v n=501 'BEGIN {
  print "%%MatrixMarket matrix coordinate real general"; print n, n, 4 * 3 * n + n
  for (i = 1; i <= n; ++i) {
    print i, i, 0.01
    for (k = 1; k <= 3; ++k) {
      j = (i * i * k + 7 * k) % n + 1; weight = 1.1 ^ ((i * k) % 50)
      print i, i, weight; print j, j, weight; print i, j, -weight; print j, i, -weight
    }
  }
}' >"$work/graph.mtx"
printf '%%%%MatrixMarket matrix array real symmetric\n2 2\n4\n1\n3\n' >"$work/fewer_rows_than_ranks.mtx"

device=cpu
if [ "$target" != cpu ]; then
  if cause=$(solve 1 1 gpu --poisson 1 2>&1); then
    device=gpu
  elif [[ $cause == *"cannot use gpu"* && $target != emulated && ${SPANWISE_REQUIRE_GPU:-} != 1 ]]; then
    echo "skipped: $(grep -m 1 'cannot use gpu' <<<"$cause")" && exit 77
  else
    echo "failed: $cause" && exit 1
  fi
fi

# same_line "RANKS:THREADS..." PROBLEM...
same_line() {
  local expected line run
  expected=$(solve 1 1 cpu "${@:2}" | tail -n 1)
  [[ $expected =~ ^iterations\ [1-9][0-9]*\ residual\ [-+.e0-9]+\ digest\ [0-9a-f]{16}$ ]] ||
    { echo "failed: the last line is '$expected'" && exit 1; }
  for run in $1; do
    line=$(solve "${run%:*}" "${run#*:}" $device "${@:2}" | tail -n 1)
    [ "$line" = "$expected" ] || { echo "failed: $run gave '$line', not '$expected'" && exit 1; }
  done
  echo "$expected"
}
same_line "1:3 2:2 3:1 4:1" --poisson 13
same_line "3:2 4:1" "$work/graph.mtx"
same_line "4:1" "$work/fewer_rows_than_ranks.mtx"
