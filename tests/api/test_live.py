"""Steering a run between its steps: its constants, its steps, and flows saved to go back to."""

import gc
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

import flowinit
from program import ROOT, call, contents, read_table

FIELDS = ("density", "momentum_x", "momentum_y", "total_energy", "velocity_x", "pressure")
STILL = {"density": 1, "pressure": 1}
FLOW = {
    "name": "flow",
    "constants": {"jet": 0, "width": 0.1, "twice": "2 * jet"},
    "grid": {"nx": 37, "ny": 23, "x": [0, 1], "y": [-0.3, 0.3]},
    "initial": {"regions": [STILL | {"velocity_y": "0.05 * sin(9 * x + y)"}]},
}
ROD = {"bodies": {"rod": {"line": [[0.5, -0.11], [0.62, 0.13]]}}}


def side(*segments):
    return {"boundary": {"left": [{"type": "wall"}, *segments]}}


def slot(**state):
    return {"where": "abs(y) < width"} | STILL | state


USES = {
    "slot": side(slot(velocity_x="jet")),
    "profile": side(slot(velocity_x="twice * exp(-(y / 0.01)^2)")),
    "pulse": side(slot(velocity_x="t < 0.01 + jet ? jet : 0")),
    "equal jumps": side(slot(density="y < 0 ? 1 : 2", velocity_x="y < jet / 10 ? 0.2 : 0.1")),
    "beyond": {"boundary": {"left": {"type": "open", "velocity_x": "jet"} | STILL}},
    "force": {"sources": {"momentum_y": "twice * exp(-50 * ((x - 0.3)^2 + y^2))"}},
    "disc": {"sources": {"total_energy": "hypot(x - 0.3, y) < width ? jet : 0"}},
    "switch": {"sources": {"total_energy": "jet > 0 ? sin(9 * x) * cos(5 * t) : 0"}},
    "drag": {"derived": {"drag": "-jet * momentum_y"}, "sources": {"momentum_y": "drag"}} | ROD,
    "all": side(slot(velocity_x="jet"))
    | ROD
    | {
        "gas": {"viscosity": 1e-3},
        "tracers": {"dye": {}},
        "sources": {"dye": "jet * (x < 0.2)"},
        "solver": {"scheme": "weno5"},
    },
}


def start(use, compute=None, **more):
    return flowinit.Simulation(FLOW | USES[use] | {"compute": compute or {}} | more)


def bits(flow):
    return flow.time, flow.step, b"".join(flow[name].tobytes() for name in FIELDS)


@pytest.mark.parametrize("use", USES)
def test_constants_set_before_a_step_give_the_run_of_such_a_config(use, compute):
    flow, untouched = start(use, compute), start(use, compute)
    flow.set_constants(jet=0.3, WIDTH=np.float32(0.125))
    wanted = start(use, compute, constants=FLOW["constants"] | {"jet": 0.3, "width": 0.125})
    for each in (flow, untouched, wanted):
        each.advance(steps=12)
    assert bits(flow) == bits(wanted) != bits(untouched) and flow.step == 12


@pytest.mark.parametrize("use", USES)
def test_a_constant_set_to_its_own_value_changes_no_bit(use, backend):
    constants = FLOW["constants"] | {"jet": 0.2}
    flow, wanted = (start(use, {"backend": backend}, constants=constants) for _ in range(2))
    for _ in range(3):
        flow.set_constants(jet=0.2, width=0.1)
        flow.advance(steps=5)
    wanted.advance(steps=15)
    assert bits(flow) == bits(wanted)


@pytest.mark.parametrize("use", USES)
def test_a_restored_flow_and_a_restart_repeat_the_bits(use, compute):
    flow = start(use, compute)
    at_start, first = flow.save(), bits(flow)
    flow.advance(steps=3)
    flow.set_constants(jet=0.2)
    flow.write_snapshot()
    saved, then = flow.save(), bits(flow)
    flow.advance(steps=8)
    wanted = bits(flow)
    flow.set_constants(jet=0.4, width=0.2)
    flow.set_state(pressure=2)
    flow.advance(steps=3)
    flow.restore(saved)
    assert bits(flow) == then and flow.config["constants"]["jet"] == 0.2
    flow.advance(steps=8)
    assert bits(flow) == wanted
    restarted = flowinit.Simulation(restart="out/flow_000000.vtkhdf")
    restarted.advance(steps=8)
    assert bits(restarted) == wanted
    flow.restore(at_start)
    assert bits(flow) == first and flow.config["constants"]["jet"] == 0


def test_a_force_gives_the_impulse_of_its_values_in_turn(backend):
    flow = flowinit.Simulation(
        FLOW
        | {
            "boundary": dict.fromkeys(("left", "right", "bottom", "top"), "periodic"),
            "sources": {"momentum_x": "twice"},
            "output": {"maps": {"impulse": {"integral": "twice"}}},
            "compute": {"backend": backend},
        }
    )
    for jet, time in ((0.5, 0.1), (0, 0.15), (-0.125, 0.35)):
        flow.set_constants(jet=jet)
        flow.advance(time)
    assert flow["momentum_x"].mean() == pytest.approx(0.1 - 0.05, rel=1e-12)
    assert flow["impulse"] == pytest.approx(0.1 - 0.05, rel=1e-12)


def test_outputs_and_snapshots_have_the_constants_in_force():
    flow = start("force", derived={"raised": "pressure + jet"})
    flow.set_constants(jet=3)
    assert np.array_equal(flow["raised"], flow["pressure"] + 3)
    flow.write_snapshot()
    with h5py.File("out/flow_000000.vtkhdf") as file:
        assert "jet = 3" in file["config"].asstr()[()]


@pytest.mark.parametrize(
    "more, constants, message",
    [
        ({}, {"jets": 1}, 'no constant "jets"; did you mean jet'),
        ({}, {"jet": float("nan")}, "jet cannot be nan"),
        ({}, {"jet": "1"}, "jet must be one real number"),
        ({"gas": {"viscosity": "width / 100"}}, {"width": 1}, "width .* gas.viscosity uses it"),
        ({"gravity": {"y": "twice"}}, {"jet": 1}, "jet cannot be set, since gravity.y uses it"),
        ({"solver": {"end_time": "width"}}, {"width": 1}, "width .* solver.end_time uses it"),
        ({"bodies": {"b": {"where": "x > 1 - width"}}}, {"width": 1}, "width .* bodies.b.where"),
        (
            {"derived": {"more": "jet"}, "initial": {"regions": [STILL, {"velocity_x": "more"}]}},
            {"jet": 1},
            r"jet .* initial.regions\[1\].velocity_x",
        ),
        (
            {"constants": {"jet": 0, "twice": "t", "width": 1}},
            {"twice": 1},
            "twice cannot be set, since it varies",
        ),
        (
            {"gas": {"viscosity": 0.01}} | side({"type": "no_slip", "velocity_x": "jet"}),
            {"jet": 1},
            "moves only along itself",
        ),
    ],
)
def test_a_constant_that_cannot_change_is_refused_and_none_does(more, constants, message):
    flow = start("force", **more)
    before = flow.config
    with pytest.raises(flowinit.InputError, match=message):
        flow.set_constants(**{"jet": 0.5} | constants)
    assert flow.config == before


def test_a_constant_of_an_output_leaves_the_exact_solution():
    config = {
        "constants": {"level": 0},
        "derived": {"excess": "pressure - level"},
        "grid": {"nx": 64, "ny": 1},
        "boundary": {"left": {"density": 1, "pressure": 1}},
        "exact": {"density": 1},
    }
    flow = flowinit.Simulation(config)
    flow.advance(steps=2)
    flow.set_constants(level=1)
    flow.write_snapshot()
    with h5py.File("out/flowinit_000000.vtkhdf") as file:
        assert not file.attrs.get("origin")


def test_a_refusal_quotes_a_config_that_its_caller_has_freed():
    flow = start("force", gas={"viscosity": 0.01}, **side({"type": "no_slip", "velocity_x": "jet"}))
    litter = [b"?" * size for size in range(200, 1000) for _ in range(4)]
    with pytest.raises(flowinit.InputError, match="left = ") as error:
        flow.set_constants(jet=1)
    assert litter and "?" not in str(error.value)


def test_a_restart_warns_if_its_config_takes_a_constant_back():
    with start("force") as flow:
        flow.advance(steps=2)
        flow.set_constants(jet=0.5)
        flow.write_snapshot()
    with pytest.warns(RuntimeWarning, match="jet is 0.5 in the snapshot"):
        flowinit.Simulation(FLOW | USES["force"], restart="latest")


def test_setting_a_constant_reads_no_file():
    Path("wedge.dat").write_text("0.5 0\n0.8 0.1\n0.8 -0.1\n")
    flow = start("force", bodies={"wedge": {"file": "wedge.dat"}})
    Path("wedge.dat").unlink()
    flow.set_constants(jet=1)
    flow.advance(steps=1)
    assert flow.step == 1


@pytest.mark.parametrize("arguments", [{}, {"time": 1, "steps": 1}, {"steps": -1}, {"steps": 1.5}])
def test_advancing_takes_a_time_or_a_count(arguments):
    with pytest.raises(flowinit.InputError, match="steps"):
        start("force").advance(**arguments)


def test_a_saved_flow_is_its_own_simulations_and_goes_with_its_object():
    flow, other = start("force"), start("force")
    saved = flow.save()
    with pytest.raises(flowinit.InputError, match="this simulation"):
        other.restore(saved)
    number = saved._number
    del saved
    gc.collect()
    kept = flow.save()
    kept._number = number
    with pytest.raises(flowinit.InputError, match="no such saved flow"):
        flow.restore(kept)


WATCHERS = {
    "probes": {"a": {"at": [0.3, 0.1], "show": "velocity_y"}},
    "history": {"peak": {"max": "mach"}},
    "history_every": 4,
    "lines": {"along": {"from": [0, 0], "to": [1, 0], "show": "velocity_y", "frames": 7}},
    "maps": {"mean_v": {"mean": "velocity_y"}},
    "dataset": {"frames": 4},
}
MOVIE = {"movies": {"film": {"frames": 4, "width": 200, "show": "velocity_y"}}}


@pytest.mark.filterwarnings("ignore:boundary.bottom is")
@pytest.mark.parametrize("steps", [0, 7])
def test_a_detour_leaves_no_trace_in_the_output(backend, steps):
    def run(folder, takes_detour):
        output = WATCHERS | MOVIE | {"directory": folder}
        with start("force", {"backend": backend}, solver={"end_time": 0.3}, output=output) as flow:
            if steps:
                flow.advance(steps=steps)
            saved = flow.save()
            flow.write_snapshot()
            if takes_detour:
                flow.set_constants(jet=3)
                flow.set_state(pressure=1.5)
                flow.write_snapshot()
                for time in (0.2, 0.25):
                    flow.advance(time)
                    flow.write_snapshot()
                flow.restore(saved)
                assert read_table(f"{folder}/flow_probes.csv")["step"].max() == steps
            flow.set_state(density=1.25)
            flow.advance(0.3)
            flow.write_snapshot()
            totals = flow.summary()["totals"]
            data = flowinit.open(f"{folder}/flow_dataset.h5")["velocity_y"].values
        files = contents(folder)
        same = {name: data for name, data in files.items() if name.endswith((".csv", ".png"))}
        return sorted(files), same, totals, data.tobytes(), flowinit.open(f"{folder}/flow.xmf2")

    *straight, snapshots = run("straight", False)
    *detour, others = run("detour", True)
    assert detour == straight and snapshots.equals(others)
    assert len(list(Path("detour/superseded_1").glob("*.vtkhdf"))) == 3


def test_going_forward_to_another_branch_keeps_no_row_of_this_one():
    flow = start("force", output={"probes": WATCHERS["probes"]})
    flow.advance(steps=2)
    early = flow.save()
    flow.advance(steps=3)
    late = flow.save()
    flow.restore(early)
    flow.set_constants(jet=1)
    flow.advance(steps=9)
    flow.restore(late)
    flow.advance(steps=1)
    assert list(read_table("out/flow_probes.csv")["step"]) == [0, 1, 2, 5, 6]


@pytest.mark.parametrize("output", [MOVIE, {"dataset": {}}])
def test_going_forward_is_refused_where_frames_would_be_missing(output):
    flow = start("force", solver={"end_time": 0.3}, output=output)
    early = flow.save()
    flow.advance(0.2)
    late = flow.save()
    flow.restore(early)
    with pytest.raises(flowinit.InputError, match="has lost the frames"):
        flow.restore(late)


def test_a_view_goes_through_dlpack_with_no_copy(precision):
    flow = start("force", {"backend": "cpu", "precision": precision})
    view = flow.view("velocity_y")
    taken = np.from_dlpack(view)
    assert np.shares_memory(taken, view) and np.array_equal(taken, flow["velocity_y"])
    assert not view.flags.writeable and type(view + 1) is np.ndarray and np.isscalar(view.sum())


@pytest.mark.gpu
@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_a_view_on_a_gpu_goes_through_dlpack_with_no_copy(library, precision):
    flow = start("force", {"backend": "cuda", "precision": precision})
    view, wanted = flow.view("velocity_y"), flow["velocity_y"]
    taken = pytest.importorskip(library).from_dlpack(view)
    assert taken.__cuda_array_interface__["data"][0] == view.__cuda_array_interface__["data"][0]
    flow.close()
    del flow, view
    gc.collect()
    assert np.array_equal(taken.tolist(), wanted)


@pytest.mark.slow
def test_the_example_calms_the_wake():
    lines = call(
        sys.executable, ROOT / "examples/calm_wake.py", "6", env={"PYTHONPATH": ROOT / "python"}
    ).stdout.splitlines()
    free, calmed = (float(line.split()[-1]) for line in lines)
    assert free > 0.05 and calmed < free / 10
