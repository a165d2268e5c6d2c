#!/usr/bin/env bash
# Checks that an old Clang, which compiles every probe, hides none of Clang 19's packages.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/lib/tools.sh
. scripts/lib/tools.sh

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export CXX=$scratch/clang++
cat >"$CXX" <<'END'
#!/bin/sh
case $1 in
  --version) echo "Debian clang version 14.0.6" ;;
  -dumpversion) echo 14.0.6 ;;
  *) cat >/dev/null ;;
esac
END
chmod +x "$CXX"
can_install() { false; }

for preset in asan tsan; do
  advice=$(provide_build $preset 2>&1) || true
  for package in clang-19 libomp-19-dev libclang-rt-19-dev; do
    [[ $advice == *" $package"* ]] || { echo "$preset does not ask for $package: $advice"; exit 1; }
  done
done
