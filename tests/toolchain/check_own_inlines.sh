#!/usr/bin/env bash
# A source that is built with spanwise::spanwise keeps its copy of an inline function, whatever the
# link meets first. Usage: check_own_inlines.sh COMPILER HOOKS_FOLDER
set -euo pipefail
cxx=$1 hooks=$2 root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir plain marked

cat >source.cpp <<'END'
template <class T> [[gnu::noinline]] T copy() { const volatile T value = VALUE; return value; }
#if VALUE == 1
int other();
int main() { return copy<int>() != 1 || other() != 2; }
#else
int other() { return copy<int>(); }
#endif
END
marked=(-ffp-contract=off "--include=$root/include/spanwise/detail/contract/prelude.hpp")
own() { "$cxx" -O2 -DVALUE=1 "${marked[@]}" -c source.cpp -o "$@"; }
other() { "$cxx" -O2 -DVALUE=2 -c source.cpp -o "$@"; }
# expect WHAT LINK_ARGUMENT...
expect() { "$cxx" "-B$hooks/link" "${@:2}" -o program && ./program || ! echo "failed: $1"; }

own marked/same.o
other plain/same.o
"$cxx" plain/same.o marked/same.o -o program
! ./program || { echo "failed: an ordinary link should mix the copies up" && exit 1; }

for flag in -ffp-contract=fast -ffast-math -freciprocal-math; do
  other flagged.o "${marked[@]}" "$flag"
  expect "a source with spanwise's flags and $flag" flagged.o marked/same.o
done

ar qcs libmixed.a plain/same.o marked/same.o
expect "an archive of both kinds, whose members have one name" -L. -lmixed
ar qcsT libthin.a plain/same.o marked/same.o
expect "a thin archive" libthin.a

own own_lto.o -flto
other other_lto.o -flto
expect "-flto in the other source" -flto other_lto.o marked/same.o
expect "-flto in both" -flto other_lto.o own_lto.o
