"""A Dataset gives its own run's values, whatever later runs do in its folder."""

import copy
import json
import os
import pickle
import shutil

import numpy as np
import pytest

import flowinit
from program import read_fields, snapshots
from reference import assert_same

TUBE = {"grid.nx": 16, "grid.ny": 1, "output.images": [], "output.interval": 0.1}
TUBE |= {"compute.backend": "cpu"}


def run(gamma, keys=None, **options):
    """Returns the summary, and the densities in the snapshots. All runs have the same times."""
    result = flowinit.run("sod", TUBE | {"gas.gamma": gamma} | (keys or {}), **options)
    return result, np.array([read_fields(path)["density"] for path in snapshots()])


def test_datasets_follow_their_runs_even_when_pickled():
    opened = []
    for gamma in (1.2, 1.3, 1.4, 1.5):
        _, density = run(gamma)
        data = flowinit.open("out/sod.xmf2")
        opened += [(data, density), (pickle.loads(pickle.dumps(data)), density)]
        opened.append((flowinit.open(snapshots()[-1]), density[-1:]))
    for data, density in opened:
        assert_same(data.density.values, density)


def test_so_does_one_that_was_opened_in_previous():
    _, density = run(1.2)
    run(1.3)
    data = flowinit.open("out/previous/sod.xmf2")
    run(1.4)
    assert_same(data.density.values, density)


def test_and_one_whose_later_snapshots_a_restart_has_replaced():
    _, density = run(1.4)
    data = flowinit.open("out/sod.xmf2")
    _, other = run(1.4, {"solver.cfl": 0.3}, restart=snapshots()[1])
    run(1.2)
    assert (other[-1] != density[-1]).any()
    assert_same(data.density.values, density)


def test_runs_of_one_config_are_told_apart():
    opened = []
    for density in (1, 2, 3):
        with flowinit.Simulation("sod", TUBE) as flow:
            flow.set_state(density=density)
            flow.write_snapshot()
            opened.append((flowinit.open("out/sod.xmf2"), flow.summary()["index"]))
    assert [data.density.max().item() for data, _ in opened] == [1, 2, 3]
    assert [flowinit.open(index).density.max().item() for _, index in opened] == [1, 2, 3]


def test_a_sweep_may_open_its_results_after_the_loop():
    sweep = pickle.loads(pickle.dumps([run(gamma) for gamma in (1.2, 1.3, 1.4)]))
    assert json.loads(json.dumps(sweep[0][0]))["index"] == "out/sod.xmf2"
    os.chdir("out")
    for result, density in sweep:
        assert_same(flowinit.open(result["index"]).density.values, density)
        assert_same(flowinit.open(result["last_snapshot"]).density.values, density[-1:])


def test_a_sweep_may_start_each_run_from_one_summarys_snapshot():
    first, density = run(1.4)
    start = first["last_snapshot"]
    for cfl in (0.3, 0.4):
        keys = TUBE | {"name": "sod", "solver.end_time": 0.2, "solver.cfl": cfl}
        flowinit.run({"initial.file": start}, keys)
        assert_same(read_fields(snapshots()[0])["density"], density[-1])
    with flowinit.Simulation("sod", TUBE, restart=start) as flow:
        assert_same(flow["density"], density[-1])


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_summarys_path_is_text_and_still_finds_its_run(duplicate):
    result, density = run(1.2)
    index = duplicate(result["index"])
    run(1.3)
    assert {index} == {"out/sod.xmf2"} and repr(index) == "'out/sod.xmf2'"
    assert_same(flowinit.open(index).density.values, density)


@pytest.mark.parametrize("is_removed_by_hand", [False, True])
def test_a_deleted_run_raises(is_removed_by_hand):
    result, _ = run(1.2)
    data = flowinit.open(result["index"])
    if is_removed_by_hand:
        shutil.rmtree("out")
    run(1.3, {"output.keep": 0})
    with pytest.raises(flowinit.InputError, match=r"sod_000002\.vtkhdf has been deleted"):
        data.density[-1].load()
    with pytest.raises(flowinit.InputError, match=r"sod\.xmf2 has been deleted"):
        flowinit.open(result["index"])


def test_a_run_that_starts_during_the_opening_is_not_mixed_in(monkeypatch):
    from flowinit import _snapshots

    describe = _snapshots.describe

    def describe_and_then_rerun(path):
        monkeypatch.setattr(_snapshots, "describe", describe)
        first = describe(path)
        run(1.3)
        return first

    run(1.2)
    monkeypatch.setattr(_snapshots, "describe", describe_and_then_rerun)
    with pytest.raises(flowinit.InputError, match="another run took the name"):
        flowinit.open("out/sod.xmf2")


def test_an_ensemble_is_run_and_its_data_set_opened():
    xarray = pytest.importorskip("xarray")
    from flowinit._snapshots import Backend

    config = {
        "ensemble": {"constants": {"level": [1, 2, 3]}},
        "grid": {"nx": 6, "ny": 4},
        "initial": {"regions": [{"density": "level + x", "pressure": 1}]},
        "solver": {"end_time": 0.1},
        "output": {"dataset": {"frames": 3}},
    }
    path = flowinit.run(config)["dataset"]
    data = flowinit.open(path)
    assert data.density.dims == ("member", "time", "y", "x") and list(data.status) == [0, 0, 0]
    start = data.density.isel(member=[2, 0], time=0, y=1)
    assert np.allclose(start, data.level[[2, 0]] + data.x, rtol=1e-7, atol=0)
    fewer = xarray.open_dataset(path, engine=Backend, drop_variables=["pressure", "absent"])
    assert set(data) - set(fewer) == {"pressure"}
