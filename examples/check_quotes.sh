#!/usr/bin/env bash
# Every C++ block in the given pages must stand in a compiled example, spacing aside.
# Usage: check_quotes.sh PAGE...
set -euo pipefail
cd "$(dirname "$0")/.."
compiled=$(cat examples/*.cpp examples/apps/cg/*.cpp tests/mpi/*.cpp | tr -d '[:space:]')
blocks=0
for page in "$@"; do
  while read -r block; do
    [[ $compiled == *"$block"* ]] || { echo "$page quotes code that no example has: $block"; exit 1; }
    blocks=$((blocks + 1))
  done < <(awk '/^```/ { if (inside) print ""; inside = $0 == "```cpp"; next }
                inside { gsub(/[ \t]/, ""); printf "%s", $0 }' "$page")
done
[ $blocks -gt 0 ]
