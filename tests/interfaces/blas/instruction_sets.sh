# Sets `instruction_sets` to those that this processor runs, slowest first.
# shellcheck shell=bash
instruction_sets=(generic)
[ "$(uname -m)" != aarch64 ] || instruction_sets+=(neon)
if grep -qw avx2 /proc/cpuinfo && grep -qw fma /proc/cpuinfo; then instruction_sets+=(avx2); fi
if grep -qw avx512f /proc/cpuinfo; then instruction_sets+=(avx512); fi
