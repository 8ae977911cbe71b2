"""What is written of a stretched grid, and read back."""

import sys

import h5py
import numpy as np
import pytest

import flowinit
from bodies import BOX, DISC
from grids import CORNERED, STILL, centres_of, edges_in, edges_of, flow
from library import Failure, Run
from pictures import Picture
from program import BUILD, ROOT, call, read_table, snapshots, write_config
from reference import assert_close, assert_same

RAMP = [{"density": "1 + 2 * x + 3 * y", "pressure": 1, "velocity_x": "0.3 * y", "velocity_y": "x"}]


@pytest.mark.parametrize("bodies", [{}, {"a": DISC}])
def test_probes_lines_and_derivatives_are_exact_for_a_ramp(backend, bodies):
    output = {
        "probes": {"p": {"at": [0.83, 0.77], "show": ["density", "vorticity"]}},
        "lines": {"l": {"from": [0.1, 0.1], "to": [0.9, 0.1], "show": ["density"], "frames": 2}},
        "fields": ["vorticity"],
    }
    groups = {"solver": {"end_time": 1e-9}, "compute": {"backend": backend}}
    flow(CORNERED, RAMP, bodies=bodies, output=output, **groups).execute()
    probe = read_table("out/flow_probes.csv")
    assert_close([probe["p_density"][0], probe["p_vorticity"][0]], [1 + 1.66 + 2.31, 0.7], 1e-12)
    line = np.loadtxt("out/flow_l_density.csv", delimiter=",", skiprows=1)[0, 1:]
    assert len(line) > 0.8 / 0.011
    assert_close(line, 1.3 + 2 * np.linspace(0.1, 0.9, len(line)), 1e-12)
    with h5py.File(snapshots()[0]) as file:
        is_gas = file["solid"][()] < 1 if bodies else ...
        assert_close(file["vorticity"][()][is_gas], 0.7, 1e-10)


def test_a_picture_shows_each_cell_where_it_lies(backend):
    x, y = edges_of(CORNERED)
    block = [STILL, {"where": f"x > {x[-4]} && y < {y[-4]}", "density": 2}]
    output = {"images": [{"show": "density", "colormap": "gray"}]}
    flow(CORNERED, block, output=output, compute={"backend": backend}).execute()
    plot = Picture("out/flow_density_000000.png").plot
    is_dense = (plot == plot[2, -3]).all(-1)
    assert_close([is_dense[2].mean(), is_dense[:, -3].mean()], [1 - x[-4], y[-4]], 0.005)


OTHER = {"y": [0, 1], "fine": [{"x": [0.9, 1], "y": [0.5, 0.5], "size": 0.02}], "growth": 1.1}


@pytest.mark.parametrize("geometry", ["planar", "axisymmetric"])
@pytest.mark.parametrize(
    "before, after",
    [(CORNERED, OTHER), (CORNERED, {"nx": 17, "ny": 23}), ({"nx": 40, "ny": 40}, OTHER)],
)
def test_a_file_is_resampled_by_where_its_cells_lie(backend, geometry, before, after):
    first = flow(before | {"geometry": geometry}, RAMP, BOX).execute()
    config = {"grid": after, "initial": {"file": str(snapshots()[0])}, "name": "later"}
    run = Run(config, output={"directory": "later"}, compute={"backend": backend}).execute()
    totals = [each.summary()["totals"]["initial"]["mass"] for each in (first, run)]
    assert_close(totals[1] / totals[0], 1, 1e-13)
    x, y = centres_of(edges_in(snapshots("later")[0]))
    assert_close(run.get("density"), 1 + 2 * x + 3 * y, 0.35)


def test_a_snapshot_lends_its_grid_and_a_plain_file_takes_the_configs():
    fine = {"y": [0, 1], "fine": [{"near": "a", "size": 0.03}]}
    first = flow(fine, RAMP, bodies={"a": DISC}).execute()
    again = Run({"initial": {"file": str(snapshots()[0])}, "bodies": {"a": DISC}}).initialize()
    assert_same(again.get("density"), first.get("density"))
    with h5py.File("plain.h5", "w") as file:
        for name in ("density", "pressure"):
            file[name] = first.get("density")
    plain = Run({"grid": fine, "initial": {"file": "plain.h5"}, "bodies": {"a": DISC}})
    assert_same(plain.initialize().get("density"), first.get("density"))


def test_a_restart_refuses_as_many_cells_of_other_sizes():
    def grid(place):
        return {"ny": 1, "y": [0, 1], "fine": [{"x": [place, place], "size": 0.01}]}

    flow(grid(0)).execute()
    with pytest.raises(Failure, match="of other sizes"):
        Run({"grid": grid(1), "initial": {"regions": [STILL]}}, snapshots()[0])


def test_the_export_refuses_it():
    flow(CORNERED).execute()
    tool = [
        sys.executable,
        ROOT / "tools/flowinit_export.py",
        "cholla",
        snapshots()[0],
        "-o",
        "x",
        "--program",
        BUILD / "flowinit",
    ]
    assert "grid.fine" in call(*tool, status=2).stderr


@pytest.mark.slow
def test_a_convergence_study_refines_sizes_and_growth():
    config = {
        "grid": {"ny": 1, "fine": [{"x": [0.3, 0.3], "size": 0.01}], "growth": 1.1},
        "initial": {"regions": [STILL | {"velocity_x": "0.1 * sin(2 * pi * x)"}]},
        "boundary": {"left": "periodic", "right": "periodic"},
        "solver": {"end_time": 0.1},
    }
    tool = [
        sys.executable,
        ROOT / "tools/flowinit_convergence.py",
        "-c",
        write_config(config),
        "--program",
        BUILD / "flowinit",
    ]
    rows = call(*tool, "--sizes", "128,256,512").stdout.splitlines()
    assert_close(float(rows[2].split()[2]), 2, 0.15)


@pytest.mark.parametrize("grid", [CORNERED, {"nx": 7, "ny": 3, "x": [-1, 2]}])
def test_a_simulation_knows_where_its_cells_are(grid):
    with flowinit.Simulation({"grid": grid, "initial": {"regions": RAMP}}) as live:
        live.write_snapshot()
        assert_close(live["density"], 1 + 2 * live.x + 3 * live.y[:, None], 1e-13)
    for own, stored in zip((live.x_edges, live.y_edges), edges_in(snapshots()[0]), strict=True):
        assert_same(own, stored)
