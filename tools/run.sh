#!/usr/bin/env bash
# Installs what is missing, builds, and runs flowinit with these arguments, or else with sod.cfg.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"

{
  prepare_to_build
  options=()
  if [[ ! -e $root/build/CMakeCache.txt ]] && command -v nvcc >/dev/null && ! command -v nvidia-smi >/dev/null; then
    echo "There is no GPU here, so this build is for the CPU only, which takes far less time."
    options=(-DFLOWINIT_CUDA=OFF)
  fi
  cmake -S "$root" -B "$root/build" "${options[@]}"
  cmake --build "$root/build" --parallel "$(nproc)"
} >&2
(($# > 0)) || set -- -c sod.cfg
exec "$root/build/flowinit" "$@"
