#!/usr/bin/env bash
# Every C++ block in the manual must stand in a compiled example, spacing aside.
set -euo pipefail
cd "$(dirname "$0")/.."
compiled=$(cat examples/{,apps/,apps/*/,interfaces/,tutorial/}*.cpp tests/mpi/*.cpp \
  bench/kernels/stream/copy.cpp | tr -d '[:space:]')
blocks=0
for page in README.md docs/{guide,internals}/*.md; do
  while read -r block; do
    [[ $compiled == *"$block"* ]] || { echo "$page quotes code that no example has: $block"; exit 1; }
    blocks=$((blocks + 1))
  done < <(awk '/^```/ { if (inside) print ""; inside = $0 == "```cpp"; next }
                inside { gsub(/[ \t]/, ""); printf "%s", $0 }' "$page")
done
[ $blocks -gt 0 ]
