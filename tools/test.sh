#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
#   --all          also the linters, the sanitizers, Clang, MPI, the packages and real ParaView
#   --require-gpu  fail the GPU tests where they would be skipped
# This and any further options go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

everything=false options=()
for word in "$@"; do
  if [[ $word == --all ]]; then everything=true; else options+=("$word"); fi
done

configure() {
  echo "Building the $1 preset"
  cmake --preset "$1" -DFLOWINIT_TESTS=ON -DFLOWINIT_WERROR="$everything" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null
}

compile() { cmake --build --preset "$1" --parallel "$(nproc)" >/dev/null; }

# The system's Python is the one that sees apt's packages.
# One worker more than there are cores fills the time that others wait for their programs.
run_tests() {
  PATH=/usr/bin:$PATH python3 -m pytest -q -n $(($(nproc) + 1)) --maxprocesses 8 "$@" "${options[@]}"
}

prepare_to_build
need_packages libcmocka-dev locales
python_packages=(python3-{h5py,matplotlib,numpy,pytest,pytest-xdist,xarray})
if ! $everything; then
  need_packages "${python_packages[@]}"
  configure release
  compile release
  run_tests -m 'not (mpi or paraview or install)'
  exit
fi

need_packages ccache # the serial and the MPI build share nearly all their objects
export CCACHE_DIR=$PWD/build-cache CMAKE_C_COMPILER_LAUNCHER=ccache
export CCACHE_DEPEND=1 # or a file that it lacks would be preprocessed twice
configure release
compile release & # while apt waits for the network and the disk
need_packages "${python_packages[@]}" clang clang-format clang-tidy libomp-dev libclang-rt-dev \
  shellcheck python3-venv git file ffmpeg dpkg-dev man-db libopenmpi-dev openmpi-bin \
  paraview python3-paraview xvfb xauth libgl1-mesa-dri
wait $!
for preset in mpi fuzz sanitizers; do
  configure $preset
  compile $preset
done
tools/lint.sh

fuzz() {
  mkdir -p "build-fuzz/corpus-$1"
  "build-fuzz/fuzz_$1" -seed=1 -runs=10000 -verbosity=0 -artifact_prefix=build-fuzz/ \
    "build-fuzz/corpus-$1" configs &>"build-fuzz/$1.log" || { cat "build-fuzz/$1.log" && false; }
}
echo "Fuzzing briefly"
fuzz config &
fuzz formula
wait $!

echo "Testing under AddressSanitizer and UndefinedBehaviorSanitizer"
FLOWINIT_BUILD=build-sanitizers ASAN_OPTIONS=detect_leaks=0 \
  LD_PRELOAD="$(cc -print-file-name=libasan.so) $(cc -print-file-name=libstdc++.so)" \
  run_tests -n auto -m 'not (gpu or mpi or paraview or install or slow)' \
  --thin=config,cut_cells,ensemble,grids,numerics,files,steady,tools \
  tests/{api,config,cut_cells,ensemble,files,grids,numerics,steady} tests/tools/test_bench.py
echo "Testing the release build"
run_tests --thin-sweeps # which keeps CI within 20 minutes
