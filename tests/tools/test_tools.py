"""The plotting and convergence scripts."""

import importlib
import json
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from matplotlib.image import imread

from program import (
    BUILD,
    CONSERVED,
    ROOT,
    call,
    read_fields,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import assert_close, assert_same, sides


def tool(name, *arguments, **options):
    return call(sys.executable, ROOT / "tools" / f"flowinit_{name}.py", *arguments, **options)


def convergence(*arguments, **options):
    return tool(
        "convergence", "--program", BUILD / "flowinit", "--backend", "cpu", *arguments, **options
    )


def is_coloured(picture):
    return (np.ptp(imread(picture)[..., :3], axis=2) > 0.2).sum() > 200


def test_profile_plot():
    tool("plot_profile", summary("-c", "lax.cfg")["profile"])
    assert is_coloured("out/lax_profile.png")


@pytest.mark.parametrize("kind", ["probes", "history"])
def test_history_plot(monkeypatch, kind):
    probes = 'output.probes={ a = { at = [0.6, 0.0]; show = ["pressure", "mach"]; }; }'
    history = 'output.history={ peak = { max = "mach"; }; }'
    summary("-c", "sod.cfg", *sets("grid.nx=64", "grid.ny=1", probes, history))
    table = Path(f"out/sod_{kind}.csv")
    tool("plot_history", table)
    assert is_coloured(table.with_suffix(".png"))

    monkeypatch.syspath_prepend(ROOT / "tools")
    plots = importlib.import_module("flowinit_plot_history")
    expected = np.genfromtxt(table, delimiter=",", names=True)
    panels = plots.draw(plots.read_table(table), None, False, False).axes
    assert tuple(panel.get_ylabel() for panel in panels) == expected.dtype.names[2:]
    for panel in panels:
        assert_same(panel.lines[0].get_data(), [expected["time"], expected[panel.get_ylabel()]])


def test_history_plot_of_chosen_columns_while_a_row_is_being_written(monkeypatch):
    Path("t.csv").write_text("step,time,a,b,c\n0,0,1,0,5\n1,0.5,2,0,6\n2,1,3,0,7e")
    monkeypatch.syspath_prepend(ROOT / "tools")
    plots = importlib.import_module("flowinit_plot_history")
    (panel,) = plots.draw(plots.read_table(Path("t.csv")), ["c", "a"], True, True).axes
    assert [list(line.get_ydata()) for line in panel.lines] == [[5, 6], [1, 2]]
    assert panel.get_yscale() == "log"
    assert "no column d" in tool("plot_history", "t.csv", "d", status=2).stderr
    assert "b has none" in tool("plot_history", "t.csv", "--log", "b", status=2).stderr


def test_bench_plots():
    options = ["--kernel", "filter", "--size", "64x8,64x16", "--tiles", "16x2,32x4", "--json"]
    Path("bench.json").write_text(
        call(BUILD / "flowinit-bench", "--backend", "cpu", *options).stdout
    )
    tool("plot_bench", "bench.json")
    assert is_coloured("bench_tiles.png") and is_coloured("bench_sizes.png")


def test_bench_plots_mark_the_cache_and_count_many_passes_in_cells(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    plots = importlib.import_module("flowinit_plot_bench")
    options = ["--kernel", "filter", "--size", "64x8,64x16", "--passes", "3", "--json"]
    options += ["--tiles", "16x2,32x4"]
    report = json.loads(call(BUILD / "flowinit-bench", "--backend", "cpu", *options).stdout)
    results = [result | {"fits_in_cache": True} for result in report["results"]]
    (panel,) = plots.sizes_figure(results, 100.0).axes
    drawn = {line.get_label(): list(line.get_ydata()) for line in panel.lines}
    assert set(drawn["fits in cache"]) == set(
        drawn["filter, 3 passes, tuned"] + drawn["filter, 3 passes, plain"]
    )
    assert max(drawn["fits in cache"]) == max(result["gcell_per_s"] for result in results)
    assert "nominal" not in drawn
    assert plots.tiles_figure(results).axes[0].get_title().endswith("(Gcell/s, in cache)")


def test_several_machines_share_a_figure_and_no_sweep_gives_no_map(monkeypatch):
    options = ["--kernel", "copy,filter,step_weno5", "--size", "64x64", "--passes", "6", "--json"]
    text = call(BUILD / "flowinit-bench", "--backend", "cpu", *options).stdout
    Path("here.json").write_text(text)
    tool("plot_bench", "here.json", ROOT / "tests/data/bench_1.0.json")
    assert {path.name for path in Path().glob("*.png")} == {"here_rates.png", "here_roofline.png"}
    monkeypatch.syspath_prepend(ROOT / "tools")
    report = json.loads(text)
    figure = importlib.import_module("flowinit_plot_bench").roofline_figure({"here": report})
    points = {line.get_gid(): line.get_xydata() for line in figure.axes[0].lines if line.get_gid()}
    assert set(points) == {"copy", "filter, 6 passes", "step_weno5"}
    expected = [8 * 6 / 16, 8 * report["results"][1]["gcell_per_s"]]
    assert list(points["filter, 6 passes"][0]) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["plot_profile", "plot_bench", "plot_history"])
def test_the_wrong_file_is_refused(name):
    assert "sod.cfg" in tool(name, ROOT / "configs" / "sod.cfg", "-o", "x.png", status=2).stderr


def test_convergence_prints_the_errors_and_their_order():
    table = convergence("-c", "toro3.cfg", "--sizes", "50,150").stdout.splitlines()
    errors = [
        summary("-c", "toro3.cfg", *sets(f"grid.nx={n}"))["error"]["density"]["l1"]
        for n in (50, 150)
    ]
    size, error, order = map(float, table[2].split()[:3])
    assert size == 150 and is_coloured("convergence.png")
    assert_close(error / errors[1], 1, 1e-3)
    assert_close(order, np.log(errors[0] / errors[1]) / np.log(3), 0.005)


@pytest.mark.parametrize("scheme, order", [("muscl", 2), ("weno5", 4)])
def test_convergence_without_an_exact_solution(scheme, order):
    wave = {"density": "1 + 0.2 * sin(2 * pi * x)", "velocity_x": 1, "pressure": 1}
    config = {"grid": {"nx": 8, "ny": 1}, "initial": {"regions": [wave]}}
    config |= {"boundary": sides("periodic", "periodic")}
    config |= {"solver": {"end_time": 0.3, "scheme": scheme, "cfl": 0.2}}
    table = convergence("-c", write_config(config), "--sizes", "32,64,128").stdout.splitlines()
    size, _, found = map(float, table[2].split()[:3])
    assert size == 64 and order - 0.3 < found < order + 1.3


@pytest.mark.parametrize(
    "config, key",
    [("helium_driver", "gases"), ("wedge", "bodies"), ("sedov_sphere", "grid.geometry")]
    + [("cavity", "viscosity"), ("rayleigh_taylor", "gravity")],
)
def test_export_names_what_it_cannot_hold(config, key):
    summary("-c", config, *sets("solver.end_time=0"))
    options = ["--program", BUILD / "flowinit"]
    assert f": {key}: " in tool("export", "athena", snapshots()[0], *options, status=2).stderr


def test_convergence_without_an_exact_solution_needs_three_sizes():
    assert "no exact solution" in convergence("-c", "quirk.cfg", "--sizes", "8,16", status=2).stderr


def test_a_real_snapshot_exports():
    summary("-c", "kelvin_helmholtz.cfg", *sets("grid.nx=12", "grid.ny=8", "solver.end_time=0"))
    tool("export", "athena", snapshots()[0], "-o", "athena", "--program", BUILD / "flowinit")
    fields = read_fields(snapshots()[0])
    with h5py.File("athena/initial.h5") as file:
        assert_same(file["cons"][[0, 1, 2, 4], 0, 0], [fields[name] for name in CONSERVED])
    assert "ix2_bc=periodic" in Path("athena/athinput.flowinit").read_text()
