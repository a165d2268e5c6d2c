#!/usr/bin/env bash
# Usage: check_output.sh PROGRAM
set -euo pipefail
page=$(<"$(dirname "$0")/../../docs/guide/tutorial.md")
output=$("$1")
fence='```'
[[ $page == *"${fence}text"$'\n'"$output"$'\n'"$fence"* ]] ||
  { echo "docs/guide/tutorial.md does not show this output: $output" && exit 1; }
