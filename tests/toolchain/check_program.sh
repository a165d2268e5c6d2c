#!/usr/bin/env bash
# Usage: check_program.sh WHOLE_PROGRAM cpu|emulated|nvidia|amd
set -uo pipefail
program=$1 device=$2

fail() {
  echo "failed: $1; the program said: $output"
  exit 1
}
run() {
  output=$("$@" 2>&1)
  status=$?
}

run "$program" "$device" quiet
if [ $status -eq 77 ]; then
  [[ $output =~ driver|no\ device|no\ image ]] || fail "the refusal should name its cause"
  [ "${SPANWISE_REQUIRE_GPU:-}" = 1 ] && fail "a GPU is required"
  echo "skipped: $output"
  exit 77
fi

runs=3
[ "${SPANWISE_FULL_TESTS:-}" = 1 ] && runs=100
for ((i = 0; i < runs; ++i)); do
  run "$program" "$device" quiet
  [[ $status -eq 0 && -z $output ]] || fail "a global array should be freed quietly"
done

# An AMD GPU prints only with LLVM's libc for GPUs.
run "$program" "$device" print
[[ $status -eq 0 && ($output == "item 42 says 0.5" || $device == amd) ]] ||
  fail "printf should work in a body"

run "$program" "$device" assert
[[ $status -ne 0 && ($output == *"i < limit"* || $device == amd) ]] ||
  fail "assert should stop the program"

SPANWISE_LEAK_REPORT=1 run "$program" "$device" quiet
[[ $status -eq 0 && -z $output ]] || fail "a global array is no leak"
SPANWISE_LEAK_REPORT=1 run "$program" "$device" leak
[[ $output == *"100 bytes, first used by prefetch"* ]] || fail "a leak should be reported"

SPANWISE_TRACE=/dev/null/trace.json run "$program" "$device" quiet
[[ $status -eq 1 && $output == *"cannot write '/dev/null/trace.json'"* ]] ||
  fail "a trace that cannot be written is an error"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
SPANWISE_TRACE=$work/%p.json run "$program" "$device" trace
run python3 "$(dirname "$0")/check_trace.py" "$work"/[0-9]*.json "$device"
[ $status -eq 0 ] || fail "the trace should list each launch and transfer"

if [ "$device" != cpu ]; then
  OMP_TARGET_OFFLOAD=disabled run "$program" "$device" quiet
  [[ $status -eq 77 && $output == *OMP_TARGET_OFFLOAD* ]] || fail "no silent run on the host"
fi

if [ "$device" = nvidia ]; then
  CUDA_VISIBLE_DEVICES='' run "$program" "$device" quiet
  [[ $status -eq 77 && $output == *"no device"* ]] || fail "a hidden GPU is an error"
  SPANWISE_BLOCKING_LAUNCH=1 run "$program" "$device" launches
  [[ $status -eq 0 && $output == blocking ]] || fail "the query should tell of blocking launches"
fi
echo "passed on $device"
