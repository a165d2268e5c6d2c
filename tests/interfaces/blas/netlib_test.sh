#!/usr/bin/env bash
# Usage: netlib_test.sh SYSTEM_LIBRARY OWN_LIBRARY
# Runs Netlib's test programs on our libblas.so.3 or libblas64.so.3, and compares the exports with
# those of Netlib's library.
set -euo pipefail
file=${1##*/}
name=${file%%.*}
if ! netlib=$(compgen -G "/usr/lib/*/${name#lib}/xblat1d"); then
  echo "skipped: Netlib's test programs are missing (on Debian: $name-test)"
  exit 77
fi
netlib=${netlib%/*}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "failed: $1" && exit 1; }

exports() { nm --dynamic --defined-only --format=just-symbols "$1" | sort; }
# The reference's CBLAS reaches Fortran's functions through subroutines that end in sub_. gemmt
# came after Debian 12's version.
optional='sub_$|gemmt'
diff <(exports "$netlib/$file" | grep -vE "$optional") <(exports "$1" | grep -vE "$optional")
diff <(exports "$1" | grep -vE 'xerbla|RowMajorStrg|CallFromC') <(exports "$2")

export LD_LIBRARY_PATH=${1%/*}
[[ $(ldd "$netlib/xblat1d") == *"=> $1 "* ]] || fail "the programs do not load $1"

# passes PROGRAM INPUT: the programs tell of a failure only in their report.
passes() {
  rm -f ./*.out
  report=$("$netlib/$1" <"$2" 2>&1) || fail "$1: $report"
  report+=$(cat ./*.out 2>/dev/null || true)
  ! grep -E 'FAIL|FATAL|SUSPECT|ABANDONED|NOT DETECTED|INSTEAD OF' <<<"$report" || fail "$1"
  if [ "$2" = /dev/null ]; then
    expected=$(grep -c 'Test of subprogram' <<<"$report") passed=$(grep -c -- '- PASS -' <<<"$report")
  else
    expected=$(grep -c 'T PUT F FOR NO TEST' "$2")
    passed=$(grep -E 'PASSED THE .*COMPUTATIONAL' <<<"$report" | awk '{ print $1 }' | sort -u | wc -l)
    (($(grep -c 'PASSED THE TESTS OF ERROR-EXITS' <<<"$report") == expected)) ||
      fail "$1 did not test every routine's errors"
  fi
  ((passed == expected)) || fail "$1 passed $passed of $expected routines"
}

for type in s d c z; do
  passes "xblat1$type" /dev/null
  passes "x${type}cblat1" /dev/null
  for level in 2 3; do
    passes "xblat$level$type" "$netlib/${type}blat$level.in"
    passes "x${type}cblat$level" "$netlib/${type}in$level"
  done
done
