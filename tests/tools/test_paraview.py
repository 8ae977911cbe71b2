"""Real ParaView reads the index, and tools/flowinit_paraview.py draws it."""

import json
import os
import shutil
from pathlib import Path

import h5py
import pytest
from matplotlib.image import imread

from program import ROOT, attribute, call, read_fields, sets, snapshots, summary, write_config
from reference import assert_close, assert_same

pytestmark = pytest.mark.paraview
PVPYTHON = ["timeout", "-s", "KILL", "120", os.environ.get("FLOWINIT_PVPYTHON", "pvpython")]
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


def probe(points, *files):
    script = Path(__file__).with_name("probe_paraview.py")
    return json.loads(call(*PVPYTHON, script, json.dumps(points), *files, env=SYSTEM_PYTHON).stdout)


def assert_is_cell(values, snapshot, i, j):
    cell = {name: field[j, i] for name, field in read_fields(snapshot).items()}
    for scalar in ("density", "pressure", "sound_speed", "total_energy"):
        assert_same(values[scalar], [cell[scalar]])
    for vector in ("velocity", "momentum"):
        assert_same(values[vector], [cell[f"{vector}_x"], cell[f"{vector}_y"], 0])


def assert_shows_the_flow(paths, *opened):
    cells = [(0, 1, 3), (1, 10, 0), (2, 7, 4)]
    points = [(0.01 * n, -1 + (i + 0.5) / 4, 3 + (j + 0.5) * 0.4) for n, i, j in cells]
    found = probe(points, *opened)
    assert found["times"] == [0, 0.01, 0.02]
    assert_close(found["bounds"][:4], [-1, 2, 3, 5], 1e-12)
    for (n, i, j), values in zip(cells, found["values"], strict=True):
        assert_is_cell(values, paths[n], i, j)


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
    assert_shows_the_flow(snapshots(name), index)


def test_a_stretched_grid_has_each_cell_in_its_place():
    fine = [{"x": [0, 0], "y": [4.5, 4.5], "size": 0.02}]
    grid = {"x": [-1, 2], "y": [3, 5], "fine": fine, "growth": 1.3}
    index = summary("-c", write_config(FLOW | {"grid": grid}))["index"]
    last = snapshots()[-1]
    with h5py.File(last) as file:
        x, y = file["x_edges"][()], file["y_edges"][()]
    cells = [(1, 3), (len(x) // 2, len(y) // 2), (len(x) - 3, 1)]
    found = probe([(0.02, x[i : i + 2].mean(), y[j : j + 2].mean()) for i, j in cells], index)
    assert_close(found["bounds"][:4], [-1, 2, 3, 5], 1e-12)
    for (i, j), values in zip(cells, found["values"], strict=True):
        assert_is_cell(values, last, i, j)


@pytest.mark.parametrize("compression", [0, 1])
def test_snapshots_opened_together_have_their_times(compression):
    if "version 5." in call(*PVPYTHON, "--version", env=SYSTEM_PYTHON).stdout:
        pytest.skip("needs ParaView 6; name its pvpython in FLOWINIT_PVPYTHON")
    summary("-c", write_config(FLOW), *sets(f"output.compression={compression}"))
    assert_shows_the_flow(snapshots(), *snapshots())


@pytest.mark.parametrize("stored", ["format1_000001.vtkhdf", "format2_000001.vtkhdf"])
def test_an_index_lists_stored_formats_beside_new_snapshots(stored):
    Path("out").mkdir()
    old = shutil.copy(ROOT / "tests" / "data" / stored, "out")
    later = f"solver.end_time={2 * attribute(old, 'time')}"
    index = summary("--restart", old, "-o", "out", *sets(later))["index"]
    with h5py.File(old) as file:
        x, y = file["x_edges"][()], file["y_edges"][()]
    times = [attribute(path, "time") for path in snapshots()]
    found = probe([(time, x[1:3].mean(), y[-2:].mean()) for time in times], index)
    assert found["times"] == times and len(times) > 1
    assert_same(found["bounds"][:4], [x[0], x[-1], y[0], y[-1]])
    for path, values in zip(snapshots(), found["values"], strict=True):
        assert_is_cell(values, path, 1, -1)


def test_the_tool_draws_bodies_grey_and_leaves_them_out_of_the_range():
    step = {"grid": FLOW["grid"] | {"ny": 8}, "bodies": {"step": {"where": "x > 0.5"}}}
    index = summary("-c", write_config(FLOW | step), *sets("solver.end_time=0"))["index"]
    call(*TOOL, index, "--frames", "frames", "--width", 400, env=SYSTEM_PYTHON)
    (frame,) = map(imread, Path("frames").iterdir())
    body, densest_gas, thin = frame[130, 300, :3], frame[35, 185], frame[245, 35]
    assert_close(body, [0.75] * 3, 0.01)
    assert densest_gas[0] > 0.9 > 0.3 > thin[0]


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
