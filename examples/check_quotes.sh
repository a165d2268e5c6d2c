#!/usr/bin/env bash
# Every C++, C or Fortran block in the manual must stand in a compiled example, spacing aside.
# The reference's blocks are signatures, which scripts/docs takes from the headers.
set -euo pipefail
cd "$(dirname "$0")/.."
compiled=$(cat examples/{,apps/,apps/*/,interfaces/,tutorial/}*.cpp examples/interfaces/*.{c,f90} \
  tests/mpi/*.cpp bench/kernels/stream/copy.cpp | tr -d '[:space:]')
blocks=0
for page in README.md docs/{guide,internals}/*.md; do
  while read -r block; do
    [[ $compiled == *"$block"* ]] || { echo "$page quotes code that no example has: $block"; exit 1; }
    blocks=$((blocks + 1))
  done < <(awk '/^```/ { if (inside) print ""; inside = /^```(cpp|c|fortran)$/; next }
                inside { gsub(/[ \t]/, ""); printf "%s", $0 }' "$page")
done
[ $blocks -gt 0 ]
