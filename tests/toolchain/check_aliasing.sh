#!/usr/bin/env bash
# A kernel arrives as words and is read as its own members. Stored as integers, the words could be
# dropped by type-based alias analysis, so this reads the unoptimised IR for how they are tagged.
# Usage: check_aliasing.sh LLVM_DIS BITCODE
set -euo pipefail
ir=$("$1" "$2" -o -)
bytes=$(sed -n 's/^\(![0-9]*\) = !{!"omnipotent char".*/\1/p' <<<"$ir")
any_type=$(sed -n "s/^\(![0-9]*\) = !{$bytes, $bytes, i64 0}/\1/p" <<<"$ir")
stores=$(sed -n '/^define.*run_thread/,/^}/p' <<<"$ir" | grep -cE "store i64 .*!tbaa $any_type$" || true)
[ "$stores" -gt 0 ] || { echo "failed: no word is stored in a way that may alias"; exit 1; }
echo "passed: $stores words may alias"
