#!/usr/bin/env bash
# Usage: invariants_test.sh CHECK_INVARIANTS
set -euo pipefail
check=$1

accepts() { "$check" <(printf '%b' "$1") || { echo "failed: it refused $1" && exit 1; }; }
refuses() { ! "$check" <(printf '%b' "$1") >/dev/null || { echo "failed: it took $1" && exit 1; }; }

accepts '// Sound: aligned.\nauto* p = reinterpret_cast<int*>(q);\n'
accepts 'f(unsafe_pointer(p));  // Sound: each item has its own.\n'
accepts '#include <spanwise/unsafe_split.hpp>\nrefuse("unsafe_split: no");  // reinterpret_cast\n'
refuses 'auto* p = reinterpret_cast<int*>(q);\n'
refuses '// It is aligned.\nauto s = sw::unsafe_split(x, rows);\n'
refuses '// Sound: \nreinterpret_cast<int*>(q);\n'
refuses '// Sound: aligned.\n\n\n\n\nreinterpret_cast<int*>(q);\n'
refuses '// Sound: the first is aligned.\nreinterpret_cast<int*>(q);\nreinterpret_cast<int*>(r);\n'
