"""output.dataset in a run on its own, against its snapshots."""

import re
from pathlib import Path

import h5py
import numpy as np
import pytest

from library import Failure, Run
from program import datasets, flowinit, read_arrays, snapshots, write_config
from reference import assert_close, assert_same

FLOW = {
    "name": "flow",
    "grid": {"nx": 36, "ny": 21, "x": [1, 3], "y": [0, 1]},
    "initial": {"regions": [{"density": "2 + 0.3 * noise(1, 3)", "pressure": "1 + x"}]},
    "solver": {"end_time": 0.25},
    "output": {"dataset": {"show": ["density", "mach"], "frames": 5, "coarsen": 3}},
}


def blocks(values, side=3):
    ny, nx = values.shape
    return values.reshape(ny // side, side, nx // side, side).sum((1, 3))


def test_its_frames_are_the_snapshots_means(compute):
    output = {"interval": 0.0625, "fields": ["density", "mach"]}
    Run(FLOW, output=output, compute=compute).execute()
    found = read_arrays("out/flow_dataset.h5")
    assert_close(found["time"], np.linspace(0, 0.25, 5), 0)
    assert_close(found["x"], 1 + (np.arange(12) + 0.5) / 6, 1e-15)
    assert_close(found["y"], (np.arange(7) + 0.5) / 7, 1e-15)
    for name in ("density", "mach"):
        assert found[name].shape == (1, 5, 7, 12) and found[name].dtype == np.float32
        assert_close(found[name][0], [blocks(datasets(s)[name]) / 9 for s in snapshots()], 5e-7)
    with h5py.File("out/flow_dataset.h5") as file:
        assert [axis[0].name for axis in file["mach"].dims] == ["/member", "/time", "/y", "/x"]


def test_cells_count_by_their_area_of_gas(backend):
    grid = {"ny": 20, "x": [1, 3], "y": [0, 1], "fine": [{"x": [2, 2], "size": 0.022}]}
    config = FLOW | {"grid": grid, "bodies": {"a": {"where": "hypot(x - 2, y - 0.5) < 0.2"}}}
    groups = {"output": {"dataset": {"coarsen": 2}}, "compute": {"backend": backend}}
    Run(config, **groups).execute()
    last, found = datasets(snapshots()[-1]), read_arrays("out/flow_dataset.h5")
    area = np.diff(read_arrays(snapshots()[-1])["x_edges"]) * np.ones((20, 1))
    gas = blocks(area * (1 - last["solid"]), 2)
    mass = blocks(area * (1 - last["solid"]) * last["density"], 2)
    assert_close(found["density"][0, -1] * gas, mass, 1e-7)
    assert_close(found["solid"][0, -1], 1 - gas / blocks(area, 2), 1e-7)
    assert (gas == 0).any() and (found["density"][0, -1][gas == 0] == 0).all()


def test_frames_not_reached_are_nan_and_a_restart_fills_them(backend):
    compute = {"backend": backend}
    Run(FLOW, compute=compute, output={"directory": "whole"}).execute()
    Run(FLOW, compute=compute, solver={"max_steps": 12}).execute()
    is_missing = np.isnan(read_arrays("out/flow_dataset.h5")["density"][0])
    assert is_missing[-1].all() and not is_missing[0].any()
    Run(FLOW, snapshots()[-1], compute=compute).execute()
    whole, joined = (read_arrays(f"{folder}/flow_dataset.h5") for folder in ("whole", "out"))
    assert_same(joined["mach"], whole["mach"])


def test_a_later_run_loses_no_earlier_data_set():
    Run(FLOW).execute()
    first = Path("out/flow_dataset.h5").read_bytes()
    longer = Run(FLOW, snapshots()[-1], solver={"end_time": 0.5}).execute().summary()
    assert "earlier frames are NaN" in longer["warning"]
    assert Path("out/superseded_1/flow_dataset.h5").read_bytes() == first
    second = Path("out/flow_dataset.h5").read_bytes()
    Run(FLOW | {"output": {}}).execute()
    assert Path("out/previous/flow_dataset.h5").read_bytes() == second


def test_by_default_it_has_the_primitive_variables_even_of_a_tube():
    Run("sod.cfg", output={"dataset": {"coarsen": 4}}, grid={"nx": 64, "ny": 1}).execute()
    found = read_arrays("out/sod_dataset.h5")
    assert set(found) == {"member", "time", "x", "y", "density", "pressure"} | {
        f"velocity_{axis}" for axis in "xy"
    }
    assert found["density"].shape == (1, 21, 1, 16) and np.isfinite(found["density"]).all()


def test_check_gives_its_size():
    config = FLOW | {"grid": {"nx": 300, "ny": 300}, "ensemble": {"members": 3}}
    config = write_config(config | {"solver": {"end_time": 0.002}})
    said = int(
        re.search(r"# data set: .*?\((\d+) bytes", flowinit("-c", config, "--check").stdout)[1]
    )
    assert not Path("out").exists()
    flowinit("-c", config)
    assert 0 < Path("out/flow_dataset.h5").stat().st_size - said < 30000


@pytest.mark.parametrize(
    "groups, words",
    [
        ({"output": {"dataset": {"coarsen": 2}}}, "does not divide the 21 cells along y"),
        ({"solver": {"end_time": 0}}, "needs a solver.end_time"),
        ({"solver": {"steady": True}}, "needs real time"),
        ({"derived": {"time": "t"}, "output": {"dataset": {"show": "time"}}}, "would both write"),
    ],
)
def test_what_cannot_be_stored_is_refused(groups, words):
    with pytest.raises(Failure, match=words):
        Run(FLOW, **groups)


def test_a_restart_does_not_mix_two_meanings_of_a_quantity():
    groups = {"output": {"interval": 0.125, "dataset": {"show": "q"}}}
    Run(FLOW, derived={"q": 1}, **groups).execute()
    Run(FLOW, snapshots()[1], derived={"q": 2}, **groups).execute()
    found = read_arrays("out/flow_dataset.h5")["q"][0]
    assert np.isnan(found[:2]).all() and (found[2:] == 2).all()
