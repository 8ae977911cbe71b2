"""Real ParaView reads the index, and tools/flowinit_paraview.py draws it."""

import json
import os
from pathlib import Path

import pytest
from matplotlib.image import imread

from program import ROOT, call, read_fields, snapshots, summary, write_config
from reference import assert_close, assert_same

pytestmark = pytest.mark.paraview
PVPYTHON = ["timeout", "-s", "KILL", "120", "pvpython"]
# Two xvfb-runs that search from the same display number can both take it.
XVFB = ["xvfb-run", "-n", 100 + os.getpid() % 1000 * 5, "-a", "-s", "-noreset"]
TOOL = [*XVFB, *PVPYTHON, ROOT / "tools" / "flowinit_paraview.py"]
FLOW = {
    "grid": {"nx": 12, "ny": 5, "x": [-1, 2], "y": [3, 5]},
    "initial": {
        "regions": [{"density": "x + y", "velocity_x": "x", "velocity_y": "-y", "pressure": "y"}]
    },
    "solver": {"end_time": 0.02},
    "output": {"interval": 0.01},
}
SYSTEM_PYTHON = {"PATH": f"/usr/bin:{os.environ['PATH']}"}  # pvpython looks for its library there


@pytest.mark.parametrize(
    "name, more",
    [
        ("flow", {}),
        (" 50% #1|", {}),
        (
            "é <a> & \"b\" 'c'",
            {"compute": {"precision": "single"}, "output": {"interval": 0.01, "compression": 1}},
        ),
    ],
)
def test_bounds_times_and_values(name, more):
    index = summary("-c", write_config(FLOW | more | {"name": name}), "-o", name)["index"]
    cells = [(0, 1, 3), (1, 10, 0), (2, 7, 4)]
    points = [(0.01 * n, -1 + (i + 0.5) / 4, 3 + (j + 0.5) * 0.4) for n, i, j in cells]
    probe = ROOT / "tests" / "probe_paraview.py"
    found = json.loads(call(*PVPYTHON, probe, index, json.dumps(points), env=SYSTEM_PYTHON).stdout)
    assert found["times"] == [0, 0.01, 0.02]
    assert_close(found["bounds"][:4], [-1, 2, 3, 5], 1e-12)
    for (n, i, j), values in zip(cells, found["values"], strict=True):
        cell = {name: field[j, i] for name, field in read_fields(snapshots(name)[n]).items()}
        for scalar in ("density", "pressure", "sound_speed", "total_energy"):
            assert_same(values[scalar], [cell[scalar]])
        for vector in ("velocity", "momentum"):
            assert_same(values[vector], [cell[f"{vector}_x"], cell[f"{vector}_y"], 0])


def test_the_tool_renders_each_frame():
    index = summary("-c", write_config(FLOW))["index"]
    call(*TOOL, index, "--frames", "frames", "--width", 400, env=SYSTEM_PYTHON)
    first, _, last = map(imread, sorted(Path("frames").iterdir()))
    dense, thin = first[40, 360], first[230, 40]
    assert dense[1] > 0.8 > 0.3 > thin[1] and (first != last).any()


def test_the_tool_hands_paraview_a_coloured_state():
    Path("paraview").write_text('#!/bin/sh\ncp "${1#--state=}" opened.pvsm\n')
    Path("paraview").chmod(0o755)
    index = summary("-c", write_config(FLOW), "-s", "solver.end_time=0")["index"]
    call(*TOOL, index, "--field", "velocity", env={"PATH": f"{Path.cwd()}:{SYSTEM_PYTHON['PATH']}"})
    state = Path("opened.pvsm").read_text()
    assert str(Path(index).resolve()) in state and 'name="velocity.PVLookupTable' in state


def test_the_tool_draws_a_single_row_as_a_strip():
    row = {"grid": {"nx": 2000, "ny": 1, "x": [-1, 2], "y": [3, 3.0015]}, "solver": {"end_time": 0}}
    index = summary("-c", write_config(FLOW | row))["index"]
    call(*TOOL, index, "--frames", "frames", "--width", 400, env=SYSTEM_PYTHON)
    (frame,) = map(imread, Path("frames").iterdir())
    dense, thin = frame[25:60, 375], frame[25:60, 25]
    assert dense[:, 1].min() > 0.8 > 0.1 > thin[:, 1].max()
