"""--check: it refuses what a run would, in the same words, and needs neither memory nor a GPU."""

import json
import os
from pathlib import Path

import h5py
import numpy as np
import pytest

from program import PRIMITIVE, flowinit, refusal, sets, write_config

GAS = {"density": 1, "pressure": 1}
SINGLE = {"compute": {"precision": "single"}}
HUGE = sets("grid.nx=1000000", "grid.ny=1000000")
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def flow(**groups):
    return write_config({"grid": {"nx": 40, "ny": 30}, "solver": {"end_time": 0.01}} | groups)


def regions(*more, **keys):
    return {"initial": {"regions": [GAS, *more]} | keys}


FAULTS = {
    "negative density": regions({"density": "0.5 - x"}),
    "last cell of many bands": regions({"where": "x > 0.9995 && y > 0.9995", "pressure": -1})
    | {"grid": {"nx": 1100, "ny": 1100}},
    "one sample": regions({"where": "x < 0.005", "density": -1}, samples=4),
    "uncovered": {"initial": {"regions": [GAS | {"where": "y < 0.5"}]}},
    "single's range": regions({"density": "1e-35 * (1 + x)"}) | SINGLE,
    "single's rounding": regions({"velocity_x": 1e6}) | SINGLE,
    "side": {"boundary": {"left": [GAS | {"density": "0.5 - y"}]}},
    "top": {"boundary": {"top": [GAS | {"pressure": "0.5 - x"}]}},
    "side's rounding": {"boundary": {"right": [GAS | {"velocity_x": 1e6}]}} | SINGLE,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_refused_in_the_runs_words(fault):
    config = flow(**FAULTS[fault])
    assert refusal("-c", config, "--check") == flowinit("-q", "-c", config, status=2).stderr


@pytest.mark.parametrize("density", [-1, 1e-40])
def test_a_files_values_count(density):
    values = np.ones((4, 30, 40))
    values[0, 29, 7] = density
    with h5py.File("start.h5", "w") as file:
        file.update(zip(PRIMITIVE, values, strict=True))
    config = flow(initial={"file": "start.h5"}, **SINGLE)
    message = refusal("-c", config, "--check")
    assert "cell (7, 29)" in message and message == flowinit("-q", "-c", config, status=2).stderr


def test_a_sound_flow_passes_whole_with_no_gpu():
    config = flow(**regions({"density": "1 + random()"}))
    done = flowinit("-c", config, "--check", "--backend", "cuda", env=NO_GPU)
    assert "no GPU here" in done.stderr and "# checked" not in done.stdout
    assert os.listdir() == [config]


def test_only_a_named_back_end_refuses_a_grid_as_too_large():
    refused = flowinit("--check", *HUGE, status=None)
    assert refused.returncode > 0 and "would fit" in refused.stderr and not refused.stdout
    done = flowinit("--check", "--json", "--backend", "auto", *HUGE, env=NO_GPU)
    assert "warning" in done.stderr and "would fit" in done.stderr
    assert json.loads(done.stdout)["grid"]["nx"] == 1000000


@pytest.mark.slow
@pytest.mark.parametrize("size", [100000, 10000000])
def test_a_huge_grid_is_sampled(size):
    check = ["--check", "--backend", "auto", *sets(f"grid.nx={size}", f"grid.ny={size}")]
    text = flowinit("-c", flow(**regions()), *check).stdout
    assert "# checked: a sample" in text
    Path("resolved.cfg").write_text(text)
    flowinit("-c", "resolved.cfg", "--print-config")
    corner = regions({"where": "x > 0.99 && y > 0.99", "density": -1})
    assert "density is -1" in refusal("-c", flow(**corner), *check)
    side = {"left": [GAS | {"pressure": "y - 0.01"}]}
    assert "pressure is -" in refusal("-c", flow(boundary=side), *check)
