#!/usr/bin/env bash
# Each way to save a matrix gives the same answer, and each mistake its line.
# Usage: cg_files_test.sh MPIEXEC SPANWISE_CG
set -uo pipefail
mpiexec=$1 program=$2
command -v "$mpiexec" >/dev/null || { echo "skipped: there is no $mpiexec" && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

run() { said=$("$(dirname "$0")/../mpi/with_ranks.sh" "$mpiexec" "${ranks:-1}" "$program" "$@" 2>&1); }
solve() { printf '%b' "$1" >"$work/a.mtx" && run "$work/a.mtx"; }
complain() { echo "failed: $1; the program said: $said" && status=1; }
same() { { solve "$1" && [ "${said##*$'\n'}" = "$expected" ]; } || complain "$1 should give $expected"; }
refused() { { ! solve "$2" && [[ $said == *"$1"* ]]; } || complain "$2 should give $1"; }

# The reader must agree with the generator, which shares no code with it.
run --poisson 2 || complain "the Poisson problem should converge"
expected=${said##*$'\n'}
cube='%%MatrixMarket matrix coordinate integer symmetric\n8 8 20\n'
for i in {0..7}; do
  cube+="$((i + 1)) $((i + 1)) 6\n"
  for bit in 1 2 4; do ((i & bit)) && cube+="$((i + 1)) $((i + 1 - bit)) -1\n"; done
done
same "$cube"

# [2 -1 0; -1 3 -1; 0 -1 2] is also a path's Laplacian plus the identity.
start='%%MatrixMarket matrix coordinate'
lower='1 1 2\n2 1 -1\n2 2 3\n3 2 -1\n3 3 2'
solve "$start real symmetric\n3 3 5\n$lower\n" || complain "the plain file should converge"
[ "${said##*$'\n'}" != "$expected" ] || complain "another matrix should give another line"
expected=${said##*$'\n'}
same "$start real general\n3 3 9\n2 3 -1\n1 2 -1\n$lower\n1 3 0\n1 1 0"
same "$start real symmetric\n3 3 6\n3 3 2\n2 3 -1\n1 2 -1\n2 2 1\n2 2 2\n1 1 2\n"
same "\xef\xbb\xbf%%matrixmarket MATRIX Coordinate Integer SYMMETRIC \r\n%\r\n\r\n 3\t3  5\r\n${lower//\\n/\\r\\n}\r\n\r\n"
same "\n% Saved\r$start real symmetric\r3 3 5\r1 1 +2.\r% a\r\r2 1 -.1D+01 % b\r2 2 30E-1\r3 2 -1\r3 3 2\r"
same "$start real symmetric\n3 3 6\n1 1 0.2+001\n2 1 -10.-001\n2 2 .3Q1\n3 1 0.3-400\n3 2 -0.1E+001\n3 3 2"
same "$start pattern symmetric\n3 3 3\n1 1\n2 1\n3 2\n"
same "$start pattern general\n3 3 3\n1 2\n2 1\n3 2\n"
same '%%MatrixMarket matrix array real general\n3 3\n2\n-1\n0\n-1\n3\n-1\n0\n-1\n2\n'
same '%%MatrixMarket matrix array real symmetric\n3 3\n2\n-1\n0\n3\n-1\n2\n'

general="$start real general\n% a comment\n\n"
refused "line 1: expected the banner" ''
refused "line 1: expected the banner" '3 3 5\n'
refused "line 1: this is not plain text" '\xff\xfe%\x00%\x00'
refused "line 1: the banner says 'complex'" "$start complex general\n"
refused "line 4: the matrix is 2 x 3" "${general}2 3 0\n"
refused "line 4: expected the numbers of rows" "${general}2 2\n"
refused "line 6: the row is '3'" "${general}2 2 2\n1 1 1\n3 2 1\n"
refused "line 5: the column is '0'" "${general}2 2 2\r\n1 0 1\r\n"
refused "line 5: the value '1,5'" "${general}1 1 1\n1 1 1,5\n"
refused "line 5: the value '1-100'" "${general}1 1 1\n1 1 1-100\n"
refused "line 5: the value '1.5-2'" "${general}1 1 1\n1 1 1.5-2\n"
refused "line 5: the value '0.1+400'" "${general}1 1 1\n1 1 0.1+400\n"
refused "line 6: the sum of the entries at (1, 1) overflows" "${general}1 1 2\n1 1 1e308\n1 1 1e308\n"
refused "line 5: the value 'nan'" "${general}1 1 1\n1 1 NaN\n"
refused "line 3: the value '1.5' is not an integer" "$start integer general\n1 1 1\n1 1 1.5\n"
refused "line 5: expected a row, a column and a value" "${general}1 1 1\n1 1 1 0\n"
refused "line 6: this is more than the 1 entries" "${general}1 1 1\n1 1 1\n1 1 1\n"
refused "line 5: the file ends after 1 of the 99999999999" "${general}2 2 99999999999\n1 1 1\n"
refused "line 6: (2, 1) differs from (1, 2)" "${general}2 2 3\n1 1 2\n2 1 1\n2 2 2\n"
refused "line 4: line 3 has (2, 1) already" "$start real symmetric\n2 2 2\n2 1 1\n1 2 1\n"
refused "line 6: the diagonal changes sign" "${general}2 2 2\n1 1 1\n2 2 -1\n"
refused "not definite" "$start real symmetric\n2 2 3\n1 1 1\n2 1 -3\n2 2 1\n"

# Under this limit, believing a size would give another message.
ulimit -v 4000000
huge='2000000000 2000000000'
refused "(2, 2) is zero" "${general}$huge 1\n1 1 1\n"
refused "ends after 1 of the 2000000000" "${general}$huge 2000000000\n1 1 1\n"
refused "ends after 1 of the 4000000000000000000" "%%MatrixMarket matrix array real general\n$huge\n1\n"
refused "line 2: over a million of the 2000000000 rows" "$start pattern general\n$huge 1\n1 2\n"
refused "ends after 1 of the 2000000000" "$start pattern general\n$huge 2000000000\n1 2\n"

ranks=3
{ ! run "$work/absent.mtx" && [ "$(grep -c 'absent.mtx: No such file' <<<"$said")" = 1 ]; } ||
  complain "one rank should tell of a missing file"
exit $status
