# shellcheck shell=bash
# Sourced by run.sh and test.sh: installs what is missing on Debian or Ubuntu.

need_packages() {
  local missing=() package as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here, so assuming the equivalents of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

prepare_to_build() {
  need_packages build-essential cmake pkg-config libconfig-dev libhdf5-dev libjansson-dev
  need_packages libisal-dev libdeflate-dev libstb-dev fonts-dejavu-core
}
