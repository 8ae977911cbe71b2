"""What a run that is advanced stage by stage records."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest

import flowinit
from library import BAD_INPUT, STOP, Failure, Run
from program import ROOT, call, contents, read_table

FLOW = {
    "name": "flow",
    "grid": {"nx": 40, "ny": 12},
    "bodies": {"rod": {"where": "hypot(x - 0.7, y - 0.15) < 0.08"}},
    "solver": {"end_time": 0.25},
}
WATCHERS = {
    "probes": {"a": {"at": [0.55, 0.1], "show": "pressure"}},
    "history": {"peak": {"max": "mach"}},
    "lines": {"along": {"from": [0, 0.02], "to": [1, 0.02], "show": "density", "frames": 7}},
    "movies": {"film": {"frames": 4, "width": 200}},
}


def recordings(folder):
    unnamed = (".vtkhdf", ".xmf2", "_surface.csv", ".lock")
    return {name: data for name, data in contents(folder).items() if not name.endswith(unnamed)}


@pytest.mark.parametrize("every", [1, 4])
def test_advancing_in_pieces_records_what_a_whole_run_does(backend, every):
    output = WATCHERS | {"history_every": every, "interval": 0.0625}
    Run(FLOW, output=output | {"directory": "whole"}, compute={"backend": backend}).execute()
    run = Run(FLOW, output=output, compute={"backend": backend}).initialize()
    for time in (0, 0.0625, 0.0625, 0.125, 0.1875, 0.25):
        run.advance(time)
        for table in ("probes", "history"):
            assert read_table(f"out/flow_{table}.csv")["time"][-1] == time
    assert recordings("out") == recordings("whole") and len(recordings("out")) >= 8
    assert not list(Path("out").glob("*.vtkhdf"))


@pytest.mark.parametrize("watcher", WATCHERS)
def test_only_what_is_named_is_recorded(watcher):
    Run(FLOW, output={watcher: WATCHERS[watcher]}).initialize().advance(0.1)
    start = {"lines": "flow_along", "movies": "flow_film"}.get(watcher, f"flow_{watcher}")
    record, *written = sorted(os.listdir("out"))
    assert record == ".flow.outputs"
    assert written and all(name.startswith(start) for name in written)


def test_bodies_alone_write_nothing_even_under_a_stored_config():
    Run(FLOW).initialize().advance(0.1)
    assert not os.listdir()
    flowinit.run(FLOW)
    before = contents("out")
    with flowinit.Simulation(restart="out/flow_000000.vtkhdf") as flow:
        flow.advance(0.1)
    assert contents("out") == before and os.listdir("out").count("previous") == 0


@pytest.mark.parametrize("watcher, key", [("lines", "lines.along"), ("movies", "movies.film")])
def test_frames_with_no_end_time_to_space_them_are_refused(watcher, key):
    run = Run(FLOW, solver={"end_time": 0}, output={watcher: WATCHERS[watcher]}).initialize()
    with pytest.raises(Failure, match=f"output.{key} .*solver.end_time") as error:
        run.advance(0.1)
    assert error.value.status == BAD_INPUT and not os.listdir()


@pytest.mark.parametrize("ending", ["flow.close()", "del flow", "pass"])
def test_a_recording_that_ends_early_gets_its_diagram(ending):
    config = FLOW | {"output": {"lines": WATCHERS["lines"]}}
    script = f"import flowinit; flow = flowinit.Simulation({config}); flow.advance(0.1); {ending}"
    own = {name: os.environ.get(name, "") for name in ("LD_PRELOAD", "ASAN_OPTIONS")}
    call(sys.executable, "-c", script, env=own | {"PYTHONPATH": ROOT / "python"})
    assert len(list(Path("out").glob("flow_along*.png"))) == 1


def test_a_stopped_call_leaves_its_rows_and_the_next_goes_on():
    Run(FLOW, output=WATCHERS | {"directory": "whole"}).execute()
    run = Run(FLOW, output=WATCHERS).initialize().observe(lambda progress: STOP)
    with pytest.raises(Failure, match="stopped"):
        run.advance(0.25)
    assert np.array_equal(read_table("out/flow_probes.csv")["step"], [0, 1])
    run.observe().advance(0.25)
    assert recordings("out") == recordings("whole")


def test_a_restart_goes_on_with_the_recording():
    output = WATCHERS | {"interval": 0.125}
    flowinit.run(FLOW | {"output": output | {"directory": "whole"}})
    with flowinit.Simulation(FLOW | {"output": output}) as flow:
        flow.advance(0.125)
        flow.write_snapshot()
        flow.advance(0.2)
    with flowinit.Simulation(restart="latest") as flow:
        flow.advance(0.25)
    assert recordings("out") == recordings("whole")
