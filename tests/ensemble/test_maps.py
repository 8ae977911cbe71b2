"""output.maps, against every step's state."""

import numpy as np
import pytest

from library import Failure, Run
from program import CONSERVED, datasets, flowinit, read_table, snapshots, write_config
from reference import assert_close, assert_same
from stepping import FALLING

MAPS = {
    "peak": {"max": "pressure"},
    "lowest": {"min": "pressure", "from": 0.031},
    "impulse": {"integral": "pressure - 1"},
    "late": {"integral": "pressure", "from": 0.031},
    "usual": {"mean": "pressure", "from": 0.031},
    "swirl": {"max": "abs(vorticity)"},
}
BLAST = {
    "name": "flow",
    "grid": {"nx": 37, "ny": 21},
    "bodies": {"a": {"where": "hypot(x - 0.7, y - 0.3) < 0.1"}},
    "initial": {
        "regions": [{"density": 1, "pressure": "hypot(x - 0.3, y - 0.25) < 0.1 ? 10 : 1"}],
    },
    "solver": {"end_time": 0.1},
    "output": {"maps": MAPS},
}


def trapezoids(times, values, start):
    cut = np.apply_along_axis(lambda v: np.interp(start, times, v), 0, values)
    later = times > start
    times, values = np.append(start, times[later]), np.vstack([[cut], values[later]])
    return (np.diff(times)[:, None, None] * (values[1:] + values[:-1]) / 2).sum(0)


@pytest.mark.slow
def test_each_follows_every_step_and_changes_none(compute):
    run = Run(BLAST, compute=compute).execute()
    found, steps = datasets(snapshots()[-1]), run.summary()["steps"]
    times, pressures = [], []
    for step in range(steps + 1):
        plain = Run(BLAST | {"output": {}}, solver={"max_steps": step}, compute=compute)
        times.append(plain.initialize().advance(0.1).summary()["time"])
        pressures.append(plain.get("pressure"))
    times, pressures = np.array(times), np.array(pressures)
    assert_same(run.fields(CONSERVED), plain.fields(CONSERVED))
    rounding = 1e-6 if compute["precision"] == "single" else 1e-13
    assert_close(found["peak"], pressures.max(0), 2 * rounding)
    assert_close(found["lowest"], pressures[times >= 0.031].min(0), 0)
    assert_close(found["impulse"], trapezoids(times, pressures - 1, 0), rounding)
    assert_close(found["late"], trapezoids(times, pressures, 0.031), rounding)
    assert_close(found["usual"], trapezoids(times, pressures, 0.031) / 0.069, 10 * rounding)
    first = datasets(snapshots()[0])
    assert np.isnan(first["usual"]).all() and np.isnan(first["lowest"]).all()
    assert_close(first["late"], 0, 0)
    assert_close(first["peak"], pressures[0], 2 * rounding)


@pytest.mark.slow
@pytest.mark.parametrize("steps", [0, 3, 15])
def test_a_restart_goes_on_with_the_same_bits(compute, steps):
    Run(BLAST, compute=compute, output={"directory": "whole"}).execute()
    Run(BLAST, compute=compute, solver={"max_steps": steps}).execute()
    Run(BLAST, snapshots()[-1], compute=compute).execute()
    whole, joined = datasets(snapshots("whole")[-1]), datasets(snapshots()[-1])
    for name in MAPS:
        assert_same(joined[name], whole[name])


def test_a_step_that_is_taken_again_counts_once(backend):
    output = {"maps": {"clock": {"integral": "2 * t"}}}
    summary = Run(FALLING, output=output, compute={"backend": backend}).execute().summary()
    assert summary["recoveries"] > 0
    assert_close(datasets(snapshots()[-1])["clock"] / summary["time"] ** 2, 1, 1e-12)


def test_a_map_is_a_quantity(backend):
    output = {
        "probes": {"p": {"at": [0.5, 10.5 / 37], "show": ["pressure", "peak"]}},
        "history": {"most": {"max": "excess"}},
        "images": ["peak"],
    }
    groups = {"derived": {"excess": "peak - 1"}, "compute": {"backend": backend}}
    Run(BLAST, output=output, **groups).execute()
    probes = read_table("out/flow_probes.csv")
    assert_close(probes["p_peak"], np.maximum.accumulate(probes["p_pressure"]), 1e-12)
    peak = datasets(snapshots()[-1])["peak"]
    assert_close(read_table("out/flow_history.csv")["most"][-1], peak.max() - 1, 1e-12)


def test_a_stored_run_draws_its_maps_as_the_run_did():
    flowinit("-c", write_config(BLAST | {"output": {"maps": MAPS, "images": ["peak"]}}))
    with open("out/flow_peak_000001.png", "rb") as drawn:
        flowinit("--render", "out/flow.xmf2")
        with open("out/flow_peak_000001.png", "rb") as again:
            assert again.read() == drawn.read()


def test_a_restart_refuses_a_map_that_has_missed_its_start():
    time = Run(BLAST, solver={"max_steps": 5}).execute().summary()["time"]
    for name in ("peak", "new"):
        with pytest.raises(Failure, match=f"does not have this output.maps.{name}"):
            Run(BLAST, snapshots()[-1], output={"maps": {name: {"max": "density"}}})
    start = datasets(snapshots()[-1])["density"]
    Run(
        BLAST, snapshots()[-1], output={"maps": {"new": {"max": "density", "from": time}}}
    ).execute()
    assert (datasets(snapshots()[-1])["new"] >= start).all()


@pytest.mark.parametrize("start", [0.1, 0.15])
def test_a_changed_map_forgets_its_past(start):
    Run(BLAST).execute()
    maps = {"late": {"integral": "2", "from": start}, "usual": {"mean": "t", "from": start}}
    Run(BLAST, snapshots()[-1], output={"maps": maps}, solver={"end_time": 0.2}).execute()
    assert_close(datasets(snapshots()[-1])["late"], 2 * (0.2 - start), 1e-14)
    assert_close(datasets(snapshots()[-1])["usual"], (0.2 + start) / 2, 1e-14)


@pytest.mark.parametrize(
    "maps, words",
    [
        ({"a": {}}, "exactly one"),
        ({"a": {"max": "1", "mean": "1"}}, "exactly one"),
        ({"mach": {"max": "mach"}}, "another name"),
        ({"a": {"max": "peak"}}, "made from a map"),
        ({"a": {"max": "1", "from": 1}}, "after solver.end_time"),
        ({"config": {"max": "1"}}, "would both write"),
        ({f"m{n}": {"max": "1"} for n in range(17)}, "limit of 16"),
    ],
)
def test_bad_maps_are_refused(maps, words):
    with pytest.raises(Failure, match=words):
        Run(BLAST, output={"maps": maps})


def test_a_steady_run_refuses_them():
    with pytest.raises(Failure, match="output.maps needs real time"):
        Run(BLAST, solver={"steady": True})


@pytest.mark.parametrize(
    "more, is_lost",
    [({}, True), ({"dataset": {}}, True), ({"dataset": {"show": "peak"}}, False)],
)
def test_maps_that_are_saved_nowhere_get_a_warning(more, is_lost):
    run = Run(BLAST, output={"maps": MAPS, "snapshots": False} | more).execute()
    assert ("saved nowhere" in run.summary().get("warning", "")) == is_lost
