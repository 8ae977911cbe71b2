#!/usr/bin/env bash
# Leaves in dist/ a wheel for any Linux of this architecture with glibc 2.28 or later, and tries it.
# The compiler and the libraries that it bundles are conda-forge's, so it needs micromamba, mamba or
# conda.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

conda=$(command -v micromamba mamba conda | head -n 1) || true
[[ $conda ]] || { echo "tools/wheel.sh needs micromamba, mamba or conda" >&2 && exit 2; }
work=$PWD/build-wheel machine=$(uname -m)
tools=$work/tools platform=linux-${machine/x86_/}
need_packages libstb-dev fonts-dejavu-core

if [[ ! -x $tools/bin/auditwheel ]]; then
  echo "Installing the compiler and the libraries from conda-forge, into build-wheel/"
  "$conda" create -y -q -p "$tools" --override-channels -c conda-forge \
    "gcc_$platform=12" "sysroot_$platform=2.28" cmake make pkg-config patchelf python=3.12 pip \
    wheel auditwheel 'hdf5>=2=nompi*' libconfig jansson isa-l libdeflate >/dev/null
fi

rm -rf "$work"/{plain,repaired,unpacked,trial}
mkdir -p dist "$work/trial"
(
  export PATH=$tools/bin:$PATH CC=$machine-conda-linux-gnu-gcc CMAKE_PREFIX_PATH=$tools
  export PKG_CONFIG_LIBDIR=$tools/lib/pkgconfig LDFLAGS=-Wl,--as-needed,-rpath-link,$tools/lib
  echo "Building"
  python -m pip wheel -q --no-deps -w "$work/plain" -C "build-dir=$work/build" \
    -C cmake.define.FLOWINIT_STB=/usr/include/stb .
  LD_LIBRARY_PATH=$tools/lib auditwheel repair --plat "manylinux_2_28_$machine" --only-plat \
    -w "$work/repaired" "$work"/plain/*.whl
  python -m wheel unpack -d "$work/unpacked" "$work"/repaired/*.whl
  python packaging/notices.py "$work"/unpacked/* "$tools"
  python -m wheel pack -d dist "$work"/unpacked/*
)

echo "Trying it in a fresh environment"
wheel=$PWD/dist/$(basename "$work"/repaired/*.whl)
cd "$work/trial"
"$tools/bin/python" -m venv environment
environment/bin/pip install -q "$wheel"
if ldd environment/lib/python*/site-packages/flowinit/bin/* | grep -E "hdf5|config|jansson|isal|gomp" |
  grep -v flowinit.libs; then
  echo "The wheel leans on the libraries above" >&2 && exit 1
fi
env -i environment/bin/flowinit -c sod.cfg
env -i environment/bin/flowinit-bench --kernel copy --size 64x64 >/dev/null
env -i environment/bin/python -c \
  'import flowinit, xarray; xarray.open_dataset(flowinit.run("sod")["index"], engine="flowinit").load()'
echo "Made $wheel"
