"""Ensembles, against their members run alone."""

import json
import resource
import signal
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from library import Failure, Run
from program import (
    BUILD,
    ROOT,
    call,
    contents,
    datasets,
    flowinit,
    read_arrays,
    read_members,
    read_table,
    refusal,
    sets,
    snapshots,
    start,
    summary,
    write_config,
)
from reference import assert_close, assert_same, sides

FLOW = {
    "constants": {"left": 1, "push": 0},
    "ensemble": {"members": 2, "constants": {"push": [0, 0.5], "left": "1 + random()"}},
    "grid": {"nx": 22, "ny": 14},
    "initial": {
        "regions": [
            {"density": "1 + 0.1 * noise(1, 2)", "pressure": "x < 0.4 ? left : 0.5"},
            {"velocity_y": "push + 0.01 * random()"},
        ]
    },
    "solver": {"end_time": 0.1},
    "output": {"dataset": {"frames": 3, "coarsen": 2}},
}
TOTALS = ("mass", "momentum_x", "momentum_y", "energy")


def column(name, path="out/flow_ensemble.csv"):
    return np.array([float(row[name]) for row in read_members(path)])


def with_members(count, **constants):
    return FLOW | {"ensemble": {"members": count, "constants": constants}}


def test_lists_give_every_combination_and_formulas_are_drawn():
    constants = {"push": [0, 0.5], "a": [1, 2, 3], "left": "a + random()", "twice": "2 * member"}
    config = with_members(2, **constants) | {"derived": {"unused": "twice"}}
    done = summary("-c", write_config(config))
    assert (done["members"], done["ended"], done["failed"]) == (12, 12, 0)
    assert sorted(contents("out")) == [".flow.members"] + [
        f"flow_{name}" for name in ("dataset.h5", "ensemble.csv", "ensemble.png")
    ]
    assert not [path for path in Path("out").iterdir() if path.is_dir()]
    assert_close(column("push"), np.repeat([0, 0.5], 6), 0)
    assert_close(column("a"), np.tile(np.repeat([1, 2, 3], 2), 2), 0)
    assert_close(column("twice"), 2 * column("member"), 0)
    drawn = column("left") - column("a")
    assert len(set(drawn)) == 12 and (drawn >= 0).all() and (drawn < 1).all()
    assert column("steps").sum() == done["steps"] and (column("time") == 0.1).all()
    arrays, seeds = read_arrays("out/flow_dataset.h5"), set(column("seed"))
    for name in (*constants, "seed", "status", "member"):
        assert_close(arrays[name], column(name), 0)
    assert_close(arrays["pressure"][:, 0, 0, 0], column("left"), 1e-6)
    flowinit("-c", "flow.cfg", *sets("initial.seed=1"))
    assert len(seeds | set(column("seed"))) == 24
    assert set(column("seed", "out/previous/flow_ensemble.csv")) == seeds


@pytest.mark.parametrize("given", ["[3, 4]", "(3, 4)", "(max(1, 2) + 1) + member"])
def test_an_override_gives_a_list_or_a_formula(given):
    config = with_members(1 if "member" not in given else 2)
    flowinit("-c", write_config(config), *sets(f"ensemble.constants.left={given}"))
    assert_close(column("left"), [3, 4], 0)


FEATURES = {
    "plain": {},
    "weno5 with a filter": {"solver": {"scheme": "weno5"}, "filter": {"passes": 3}},
    "gases and sources": {
        "gases": {"a": {"gamma": "1.3 + 0.1 * left", "gas_constant": 1}, "helium": {}},
        "sources": {"momentum_x": "push * sin(x * left + t)"},
        "boundary": {"left": {"density": 1, "pressure": "left + t"}},
    },
    "a body that moves and a viscosity that vanishes": {
        "gas": {"viscosity": "0.001 * push"},
        "bodies": {"a": {"where": "hypot(x - 0.3 * left, y - 0.3) < 0.15"}},
        "output": {"maps": {"peak": {"max": "pressure"}}, "dataset": {"show": "peak"}},
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("feature", FEATURES)
def test_a_member_has_the_bits_of_its_run_alone(compute, feature):
    """With few threads, so that a GPU merges their launches."""
    more = FEATURES[feature] | {"ensemble": {"members": 6}, "compute": compute | {"threads": 2}}
    arguments = ["-c", write_config(FLOW), "-c", write_config(more, "more.cfg")]
    flowinit(*arguments, "--backend", compute["backend"])
    before, whole = contents("out"), read_arrays("out/flow_dataset.h5")
    for member in (1, 10):
        alone = summary(*arguments, "--member", member)
        row = read_members("out/flow_ensemble.csv")[member]
        assert int(row["steps"]) == alone["steps"] > 0
        assert [float(row[name]) for name in TOTALS] == [
            alone["totals"]["final"][n] for n in TOTALS
        ]
        for name, force in alone.get("forces", {}).items():
            assert float(row[f"{name}_force_x"]) == force["x"]
        for name, values in read_arrays(f"out/member_{member:06}/flow_dataset.h5").items():
            assert values.ndim < 4 or np.array_equal(values[0], whole[name][member])
    assert contents("out") == before


@pytest.mark.slow
def test_members_write_the_files_that_are_asked_for(backend):
    output = {"snapshots": True, "history": {"top": {"max": "mach"}}, "images": ["mach"]}
    config = write_config(FLOW | {"output": output, "compute": {"threads": 1}})
    flowinit("-c", config, "--backend", backend)
    for member in range(4):
        history = read_table(f"out/member_{member:06}/flow_history.csv")
        assert history["top"][-1] == column("top")[member]
    together = datasets(snapshots("out/member_000002")[-1])
    assert Path("out/member_000002/flow_mach_000001.png").exists()
    flowinit("-c", config, "--member", 2, *sets("solver.max_steps=3"))
    flowinit("-c", config, "--member", 2, "--restart", "latest")
    assert_same(datasets(snapshots("out/member_000002")[-1])["density"], together["density"])


@pytest.mark.slow
def test_a_polar_has_the_exact_forces_and_one_grid_round_all_shapes(backend):
    config = {
        "ensemble": {"constants": {"alpha": [-2, 1, 2, 4]}},
        "grid": {
            "x": [-0.5, 2],
            "y": [-1, 1],
            "fine": [{"near": "a", "size": 0.04}],
            "growth": 1.2,
        },
        "bodies": {"a": {"line": [[0, 0], [1, 0]], "angle": "-alpha"}},
        "stream": {"mach": 2},
        "solver": {"steady": True},
        "output": {"dataset": {"show": "pressure"}},
        "compute": {"threads": 1 if backend == "cuda" else 2},
    }
    flowinit("-c", write_config(config), "--backend", backend)
    assert_close(column("a_lift") / (4 * np.radians(column("alpha")) / 3**0.5), 1, 0.04)
    assert column("converged").all() and Path("out/flow_ensemble.png").stat().st_size > 3000
    assert np.isfinite(read_arrays("out/flow_dataset.h5")["pressure"]).all()
    alone = summary("-c", "flow.cfg", "--member", 0)
    assert alone["forces"]["a"]["lift"] == column("a_lift")[0]
    box = json.loads(flowinit("-c", "flow.cfg", "--print-config").stdout)["grid"]["fine"][0]
    assert_close(box["y"], [-np.sin(np.radians(4)) - 0.16, np.sin(np.radians(2)) + 0.16], 1e-12)


def test_a_member_that_fails_leaves_the_others(backend):
    constants = {"left": [-1, 1, 1], "push": "member == 1"}
    config = with_members(1, **constants) | {
        "sources": {"total_energy": "-100 * push * (t > 0.06)"},
        "gas": {"gamma": "1.2 + 0.3 * left"},
    }
    done = flowinit("-c", write_config(config), "--backend", backend, status=1)
    assert "2 of 3 members failed" in done.stderr
    rows = read_members("out/flow_ensemble.csv")
    assert [row["status"] for row in rows] == ["2", "1", "0"]
    assert "gas.gamma" in rows[0]["reason"] and rows[1]["reason"] and not rows[2]["reason"]
    assert np.isnan(column("mass")[:2]).all() and list(column("left")) == [-1, 1, 1]
    is_missing = np.isnan(read_arrays("out/flow_dataset.h5")["density"])
    assert is_missing.all((2, 3)).tolist() == [[1, 1, 1], [0, 0, 1], [0, 0, 0]]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_restart_keeps_what_has_ended_and_gives_the_same_files(stop):
    config = write_config(with_members(150, left="1 + random()") | {"solver": {"end_time": 1}})
    whole = summary("-c", config, *sets("compute.threads=2"))
    Path("out").rename("whole")
    with start(BUILD / "flowinit", "-c", config, "--backend", "cpu", "-q") as process:
        table = Path("out/flow_ensemble.csv")
        while not (table.exists() and table.read_text().count("\n") > 3):
            time.sleep(0.005)
        process.send_signal(stop)
        process.communicate()
    assert process.returncode in (-stop, 128 + stop)
    assert np.isnan(read_arrays("out/flow_dataset.h5")["density"][-1]).all()
    assert (
        "another config"
        in flowinit("-c", config, "--restart", "latest", *sets("solver.cfl=0.5"), status=2).stderr
    )
    rest = summary("-c", config, "--restart", "latest")
    assert 0 < rest["steps"] < whole["steps"] and contents("out") == contents("whole")


def test_a_restart_mends_a_full_disk():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    for output in ({"snapshots": True}, FLOW["output"]):
        config = write_config(FLOW | {"output": output | {"keep": 0}})
        flowinit("-c", config)
        whole = contents("out")
        flowinit("-c", config, status=1, preexec_fn=limit)
        flowinit("-c", config, "--restart", "latest")
        assert contents("out") == whole


def test_max_seconds_is_the_whole_ensembles():
    config = write_config(with_members(100000, left="1 + random()") | {"output": {}})
    done = summary("-c", config, *sets("solver.max_seconds=0.05"))
    assert done["stopped_by"] == "max_seconds" and done["ended"] < 100000


@pytest.mark.parametrize(
    "groups, words",
    [
        (
            {"grid": {"nx": "22 + 4 * push"}},
            "ensemble.constants.push changes the grid's counts",
        ),
        ({"solver": {"end_time": "left"}}, "ensemble.constants.left changes the times"),
        ({"grid": {"x": [0, "left"]}}, "ensemble.constants.left changes the cells"),
        ({"ensemble": {"members": 500001}}, "limit of a million"),
        ({"ensemble": {"constants": {"push": []}}}, "empty list"),
        ({"ensemble": {"constants": {"lfet": [1]}}}, "no config defines or uses the constant lfet"),
        ({"ensemble": {"constants": {"left": "x"}}}, "cannot use x"),
        ({"ensemble": {"constants": {"left": "left + 1"}}}, "the very value"),
        ({"initial": {"seed": "2 * push"}}, "cannot use a constant of the ensemble"),
        ({"ensemble": {"constants": {"mass": [1]}}, "derived": {"a": "mass"}}, "would both write"),
        ({"derived": {"a": "member"}}, "unknown name member"),
    ],
)
def test_what_members_cannot_differ_in_is_refused(groups, words):
    assert words in refusal("-c", write_config(FLOW), "-c", write_config(groups, "more.cfg"))


def test_what_needs_one_flow_is_refused():
    config = write_config(FLOW)
    assert "numbered from 0 to 3" in refusal("-c", config, "--member", 4)
    assert "no ensemble" in refusal("-c", "sod", "--member", 0)
    assert "override ensemble.constants.left" in refusal("-c", config, *sets("constants.left=2"))
    with pytest.raises(Failure, match="no fields of its own"):
        Run(FLOW).initialize()


def test_the_export_to_the_well_has_the_members_that_ended_well():
    config = with_members(1, left=[1, -1, 2]) | {"boundary": {"left": "wall"}}
    flowinit("-c", write_config(config), status=1)
    export = [sys.executable, ROOT / "tools/flowinit_export.py", "well", "out/flow_dataset.h5"]
    export += ["--program", BUILD / "flowinit"]
    assert "left out 1" in call(*export).stderr and "exists" in call(*export, status=2).stderr
    own = read_arrays("out/flow_dataset.h5")
    with h5py.File("flow_dataset_well/flow.hdf5") as well:
        assert_same(well["t0_fields/density"][()], own["density"][::2].swapaxes(2, 3))
        assert_same(well["t1_fields/velocity"][..., 1], own["velocity_y"][::2].swapaxes(2, 3))
        assert list(well["scalars/left"]) == [1, 2] and well.attrs["n_trajectories"] == 2
        masks = {name: side["mask"][[0, -1]] for name, side in well["boundary_conditions"].items()}
    expected = {"x_wall": [1, 0], "x_open": [0, 1], "y_open": [1, 1]}
    assert {name: list(mask) for name, mask in masks.items()} == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, settings",
    [
        ("random_quadrants", ["ensemble.members=3", "grid.nx=32", "grid.ny=32"]),
        ("polar", ["grid.fine[0].size=0.06", "grid.growth=1.3", "solver.max_steps=0"]),
    ],
)
def test_the_shipped_ones_run(name, settings):
    done = summary("-c", name, *sets(*settings))
    assert done["ended"] == done["members"] > 1 and Path(done["picture"]).stat().st_size > 3000


def test_members_start_from_a_snapshot_that_their_run_sets_aside():
    flowinit("-c", write_config({key: FLOW[key] for key in FLOW if key != "ensemble"}))
    mass = summary("-c", "flow.cfg")["totals"]["final"]["mass"]
    initial = {"file": str(snapshots()[-1]), "regions": [{"velocity_y": "push"}]}
    groups = {"initial": initial, "boundary": sides("wall", "wall")}
    flowinit("-c", write_config(FLOW | groups))
    assert_close(column("mass"), np.full(4, mass), 1e-14)


def test_a_member_that_is_cut_short_is_marked_in_the_data_set():
    config = write_config(with_members(1, left=[0.5, 30]))
    done = summary("-c", config, *sets("solver.max_steps=12"))
    assert "member 1: it ended before" in done["warning"] and not column("status").any()
    assert list(read_arrays("out/flow_dataset.h5")["status"]) == [0, 3]


def test_coarsen_must_divide_the_grid_that_the_members_share():
    fine = [{"near": "b", "size": 0.05}]
    config = {
        "ensemble": {"constants": {"T": [0.2, 0.5]}},
        "grid": {"x": [-2, 2], "y": [-2, 2], "growth": 1.3, "fine": fine},
        "bodies": {"b": {"where": "hypot(x, y) < T"}},
        "output": {"dataset": {"coarsen": 2}},
    }
    assert "the 46 cells" in refusal("-c", write_config(config), *sets("output.dataset.coarsen=5"))
    flowinit("-c", "flow.cfg")
    assert read_arrays("out/flow_dataset.h5")["solid"].shape == (2, 1, 23, 23)


def test_a_later_ensemble_sets_the_earlier_members_aside():
    flowinit("-c", write_config(FLOW), *sets("output.snapshots=true"))
    earlier = contents("out/member_000003")
    flowinit("-c", "flow.cfg", *sets("ensemble.members=1"))
    assert not contents("out/member_000003") and contents("out/member_000003/previous") == earlier


def test_a_restart_refuses_a_changed_initial_file():
    config = write_config(FLOW | {"initial": {"file": "start.h5"}})
    for density, status in ((1, 0), (2, 2)):
        with h5py.File("start.h5", "w") as file:
            file["density"], file["pressure"] = np.full((2, 14, 22), density, float)
        flowinit("-c", config, "--restart", "latest", status=status)
