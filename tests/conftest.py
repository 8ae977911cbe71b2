"""Fixtures. The environment variable FLOWINIT_BUILD names the build to test (default: build/)."""

import functools
import os
import zlib

import pytest

# Tests run side by side, so only those that ask for threads get them, and none may spin.
os.environ.update(OMP_NUM_THREADS="1", OMP_WAIT_POLICY="passive")
pytest.register_assert_rewrite("bodies", "program", "reference")

from library import Failure, Run  # noqa: E402
from program import BUILD  # noqa: E402

os.environ["FLOWINIT_BUILD"] = str(BUILD)  # for the Python package
os.environ.setdefault("FLOWINIT_CACHE", str(BUILD / "kernel-cache"))

PRECISIONS = ["double", "single"]
BACKENDS = ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


def pytest_addoption(parser):
    parser.addoption("--require-gpu", action="store_true", help="fail GPU tests, not skip them")
    parser.addoption(
        "--thin", default="", metavar="FOLDER,...", help="run a sixth of each test's cases there"
    )
    parser.addoption("--thin-sweeps", action="store_true", help="run a third of their CPU cases")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    folders, seen, kept, dropped = config.getoption("--thin").split(","), set(), [], []
    for item in items:
        is_sweep = item.get_closest_marker("sweep") and not item.get_closest_marker("gpu")
        one_in = 3 if is_sweep and config.getoption("--thin-sweeps") else 1
        one_in = 6 if item.path.parent.name in folders else one_in
        is_spare = item.function in seen and zlib.crc32(item.name.encode()) % one_in
        (dropped if is_spare else kept).append(item)
        seen.add(item.function)
    config.hook.pytest_deselected(items=dropped)
    # The longest come first, so that no worker is left alone with them at the end.
    items[:] = sorted(kept, key=lambda item: not item.get_closest_marker("install"))


@functools.cache
def why_no_gpu():
    try:
        Run({"grid": {"nx": 1, "ny": 1}, "compute": {"backend": "cuda"}}).initialize()
    except Failure as failure:
        if "cannot start" not in failure.message:
            raise
        return failure.message
    return None


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and why_no_gpu():
        (pytest.fail if item.config.getoption("--require-gpu") else pytest.skip)(why_no_gpu())


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture(params=PRECISIONS)
def precision(request):
    return request.param


@pytest.fixture
def compute(backend, precision):
    """A config's `compute` group, for every back end and precision."""
    return {"backend": backend, "precision": precision}
