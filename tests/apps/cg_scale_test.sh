#!/usr/bin/env bash
# The units of a matrix, or of some of its rows, do not spoil the answer.
# Usage: cg_scale_test.sh MPIEXEC SPANWISE_CG
set -uo pipefail
mpiexec=$1 program=$2
command -v "$mpiexec" >/dev/null || { echo "skipped: there is no $mpiexec" && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# solve RANKS FIRST SECOND [PENALTY]: two chains, times ten to these powers. A penalty holds the
# first row, as finite-element codes impose a boundary value.
solve() {
  awk -v first="$2" -v second="$3" -v penalty="${4:-0}" 'BEGIN {
    print "%%MatrixMarket matrix coordinate real symmetric"; print 80, 80, 159; print 1, 1, penalty
    for (i = 1; i <= 80; ++i) {
      power = "e" (i <= 10 ? first : second); print i, i, "2.1" power
      if (i != 1 && i != 11) print i, i - 1, "-1" power
    }
  }' >"$work/a.mtx"
  said=$("$(dirname "$0")/../mpi/with_ranks.sh" "$mpiexec" "$1" "$program" "$work/a.mtx" 2>&1)
}
complain() { echo "failed: $1; the program said: $said" && status=1; }
solved() {
  { solve "$@" && awk '/; error/ { small = $NF < 1e-8 } END { exit !small }' <<<"$said"; } ||
    complain "$* should be solved"
}

for power in -315 -170 -161 160 307; do solved 1 $power $power; done
solved 1 0 0 1e30
solved 1 0 -30
solved 1 200 0
expected=${said##*$'\n'}
solved 3 200 0
[ "${said##*$'\n'}" = "$expected" ] || complain "three ranks should give $expected"
{ ! solve 1 300 -300 && [[ $said == *"scale the rows"* ]]; } || complain "the scale should be named"
exit $status
