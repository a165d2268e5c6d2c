#!/usr/bin/env bash
# Each test case that docs/guide/safety.md names in italics must exist.
set -euo pipefail
cd "$(dirname "$0")/../.."
cases=$(grep -rh '^TEST_CASE' tests)
count=0
# shellcheck disable=SC2016 # The backticks are Markdown's.
while read -r words; do
  [[ $cases == *"$words"* ]] || { echo "no test case has these words: $words" && exit 1; }
  count=$((count + 1))
done < <(sed -E 's/`[^`]*`|\*\*//g' docs/guide/safety.md | tr '\n' ' ' |
  grep -oE '\*[^*]+\*' | tr -d '*')
[ $count -gt 0 ]
