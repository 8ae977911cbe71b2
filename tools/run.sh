#!/usr/bin/env bash
# Installs what is missing, builds, and runs flowinit with these arguments, or else with sod.cfg.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

{
  prepare_to_build
  cmake -S "$root" -B "$root/build"
  cmake --build "$root/build" --parallel "$(nproc)"
} >&2
(($# > 0)) || set -- -c sod.cfg
exec "$root/build/flowinit" "$@"
