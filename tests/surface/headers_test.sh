#!/usr/bin/env bash
# Each public header must compile alone, and each C one as C99 too.
# Usage: headers_test.sh C_COMPILER CXX_COMPILER INCLUDE_FLAG...
set -euo pipefail
cd "$(dirname "$0")/../../include"
c=$1 cxx=$2
shift 2
flags=(-fsyntax-only -Wall -Wextra -Werror "$@")

# leave_out_unless HEADER PATTERN: for our headers that need someone else's.
headers=$(find spanwise -name '*.h*' -not -path '*/detail/*' | sort)
leave_out_unless() {
  echo "#include <$1>" | "$cxx" -E "${flags[@]:4}" -x c++ - >/dev/null 2>&1 && return
  echo "skipped the $2 headers: there is no <$1>"
  headers=$(grep -v "$2" <<<"$headers")
}
leave_out_unless mpi.h mpi
leave_out_unless Eigen/Core eigen

for header in $headers; do
  echo "#include <$header>" | "$cxx" -std=c++20 "${flags[@]}" -x c++ -
  [[ $header != *.h ]] || echo "#include <$header>" | "$c" -std=c99 -pedantic "${flags[@]}" -x c -
done
