#!/usr/bin/env bash
# The formatters, linters and mypy. `tools/test.sh --all` makes the builds that clang-tidy reads.
set -euo pipefail
cd "$(dirname "$0")/.."

lint_python() {
  if [[ ! -x build-lint/bin/mypy ]]; then
    echo "Installing with pip, into build-lint/: ruff, mypy, and NumPy and Matplotlib for their types"
    /usr/bin/python3 -m venv build-lint
    build-lint/bin/pip install -q ruff==0.17.8 mypy==2.5.0 numpy==2.2.6 matplotlib==3.10.3
  fi
  build-lint/bin/ruff format --check --quiet
  build-lint/bin/ruff check --quiet
  build-lint/bin/mypy --no-error-summary
}

echo "Linting"
lint_python &
files() { git ls-files --cached --others --exclude-standard -z "$@"; }
files '*.c' '*.h' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.bash' .ci/run | xargs -0 shellcheck --shell=bash --external-sources
# The analyzer gets a tenth of its usual steps for each function, to keep CI short.
files '*.c' ':!src/base/ranks_mpi.c' ':!examples' | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p build-fuzz \
  --extra-arg={-fno-caret-diagnostics,-Xclang,-analyzer-config,-Xclang,max-nodes=22500}
clang-tidy --quiet -p build-mpi src/base/ranks_mpi.c
clang-tidy --quiet examples/*.c -- -Isrc
wait $!
