"""The snapshot format, the index, and when snapshots fall."""

import re
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

from library import Run
from program import (
    BUILD,
    FIELDS,
    attribute,
    contents,
    flowinit,
    indexed,
    read_fields,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import assert_close, assert_same

FLOW = {
    "name": "flow",
    "grid": {"nx": 33, "ny": 17, "x": [-1, 2.3], "y": [4, 4.85]},
    "initial": {"shock_tube": {"angle": 25}},
    "solver": {"end_time": 0.1},
}


@pytest.mark.parametrize("compression", [0, 4])
def test_format(compute, compression):
    run = Run(FLOW, compute=compute, output={"compression": compression}).execute()
    with h5py.File("out/flow_000001.vtkhdf") as file:
        expected = {"format": "flowinit", "format_version": 3, "time": 0.1, "gamma": 1.4}
        assert dict(file.attrs) == expected | {"step": run.summary()["steps"], "number": 1}
        assert set(file) == {*FIELDS, "config", "x_edges", "y_edges", "open_margins", "VTKHDF"}
        assert_close(file["x_edges"][()], np.linspace(-1, 2.3, 34), 1e-15)
        assert_close(file["y_edges"][()], np.linspace(4, 4.85, 18), 1e-15)
        assert_same([file[name][()] for name in FIELDS], run.fields())
        assert file["density"].dtype == {"single": "f4", "double": "f8"}[compute["precision"]]
        assert file["density"].compression_opts == (compression or None)

        view, cells = file["VTKHDF"].attrs, file["VTKHDF/CellData"]
        assert view["Type"] == b"ImageData" and list(view["Version"]) == [2, 0]
        assert list(view["WholeExtent"]) == [0, 33, 0, 17, 0, 0]
        geometry = np.concatenate([view[name] for name in ("Origin", "Spacing", "Direction")])
        assert_close(geometry, [-1, 4, 0, 0.1, 0.05, 1, *np.eye(3).flat], 1e-15)
        for name in ("density", "pressure", "sound_speed", "total_energy"):
            assert cells[name].is_virtual
            assert_same(cells[name][()], [file[name][()]])
        for name in ("velocity", "momentum"):
            x, y = run.fields([f"{name}_x", f"{name}_y"])
            assert cells[name].is_virtual
            assert_same(cells[name][()], [np.dstack([x, y, 0 * x])])
        steps = file["VTKHDF/Steps"]
        assert steps.attrs["NSteps"] == 2 and list(steps["Values"]) == [0.1, 0.1]
        offsets = {name: list(pair) for name, pair in steps["CellDataOffsets"].items()}
        assert offsets == {name: [0, 0] for name in cells}


def test_only_the_chosen_fields_are_written(backend):
    chosen = ["pressure", "velocity_y"]
    run = Run(FLOW, output={"fields": chosen}, compute={"backend": backend}).execute()
    assert_same(read_fields(snapshots()[1]), dict(zip(chosen, run.fields(chosen), strict=True)))


def test_a_background_snapshot_holds_the_state_of_its_own_time(compute):
    Run(FLOW, output={"interval": 0.05}, compute=compute).execute()
    run = Run(FLOW, compute=compute).initialize()
    for path, time in zip(snapshots(), (0, 0.05, 0.1), strict=True):
        assert_same(list(read_fields(path).values()), run.advance(time).fields())


def test_with_no_memory_for_a_copy_the_same_bytes_are_written_in_the_foreground():
    """The fields take 41 MB. 79 MB holds them and the transfer buffers, but not two of them."""
    large = sets("grid.nx=1000", "grid.ny=640", "solver.max_steps=1")
    large += sets(*(f"boundary.{side}=wall" for side in ("left", "right", "bottom", "top")))
    arguments = ["-c", write_config(FLOW), *large]
    Path("meminfo").write_text("MemAvailable:   77000 kB\n")
    short = {"LD_PRELOAD": BUILD / "libshort_memory.so", "MEMINFO": "meminfo"}
    assert "s of waiting" in flowinit(*arguments).stdout
    assert re.search(r"output .* GB/s", flowinit(*arguments, env=short).stdout)
    assert len(snapshots()) == 2 and contents("out") == contents("out/previous")


@pytest.mark.slow
@pytest.mark.parametrize("nx, ny", [(1500, 1500), (2200000, 1)])
def test_fields_larger_than_one_transfer(backend, nx, ny):
    region = {"density": "1 + random()", "pressure": 1}
    config = {"grid": {"nx": nx, "ny": ny}, "initial": {"regions": [region]}}
    run = Run(config, output={"fields": ["density"]}, compute={"backend": backend}).execute()
    density = read_fields(snapshots()[0])["density"]
    assert_same(density, run.get("density"))
    assert len(np.unique(density)) > 0.999 * nx * ny


@pytest.mark.parametrize(
    "interval, end, times",
    [
        (0.1, 0.3, [0, 0.1, 0.2, 0.3]),
        (0.3, 0.9, [0, 0.3, 0.6, 0.9]),
        (0.2, 0.5, [0, 0.2, 0.4, 0.5]),
        ("1/3", 1, [0, 1 / 3, 2 / 3, 1]),
        (7, 0.5, [0, 0.5]),
        (0.1, 0, [0]),
    ],
)
def test_snapshots_fall_on_multiples_and_on_the_end(interval, end, times):
    Run(FLOW, solver={"end_time": end}, output={"interval": interval}).execute()
    assert [attribute(path, "time") for path in snapshots()] == times
    assert indexed("out/flow.xmf2") == list(zip(times, snapshots(), strict=True))


def test_max_steps_ends_with_a_snapshot(backend):
    Run(FLOW, solver={"end_time": 9, "max_steps": 7}, compute={"backend": backend}).execute()
    assert [attribute(path, "step") for path in snapshots()] == [0, 7]


def test_a_long_series_is_indexed_whole():
    Run(FLOW, output={"interval": 0.1 / 130, "fields": ["density"]}).execute()
    assert [path for _, path in indexed("out/flow.xmf2")] == snapshots() and len(snapshots()) == 131


def test_names_stay_text_in_the_index_the_json_and_the_stored_config():
    name = "é <a> & \"b\" 'c' %s"
    result = summary("-c", write_config(FLOW | {"name": name}), "-o", name)
    assert result["index"] == f"{name}/{name}.xmf2"
    assert [path for _, path in indexed(result["index"])] == snapshots(name)
    assert summary("--restart", snapshots(name)[0])["name"] == name


@pytest.mark.parametrize("seed", range(8))
def test_a_snapshots_config_reproduces_its_run(seed):
    random = np.random.default_rng(seed)
    nx, ny, passes, samples = random.integers(1, [40, 40, 20, 4]).tolist()
    a, b, c = random.uniform(0.1, 1, 3)
    inflow = {"where": "y < a + t", "density": a, "pressure": "1 + t"}
    config = {
        "name": "flow",
        "constants": {"a": a, "wave": "sin(x / a)"},
        "grid": {"nx": nx, "ny": ny, "x": [-b, c]},
        "gas": {"gamma": 1 + c},
        "initial": {"regions": [{"density": "2 + wave + random()", "pressure": b}]},
        "filter": {"passes": passes, "stencil": random.choice(["box", "binomial"])},
        "boundary": {"left": [{"type": "wall"}, inflow], "top": random.choice(["wall", "outflow"])},
        "solver": {"end_time": a / 10, "cfl": b, "limiter": random.choice(["mc", "minmod"])},
        "output": {"interval": c / 10},
        "compute": {"precision": random.choice(["single", "double"])},
    }
    config["initial"] |= {"samples": samples, "seed": seed} | {"shock_tube": {"angle": 99 * a}}
    flowinit("-c", write_config(config), *sets("gas.gamma=5/3") * (seed % 2))
    first = contents("out")
    with h5py.File(snapshots()[-1]) as file:
        Path("stored.cfg").write_bytes(file["config"][()])
    flowinit("-c", "stored.cfg")
    assert contents("out") == first


SWIRL = {
    "name": "flow",
    "grid": {"nx": 33, "ny": 17, "x": [0, 1], "y": [0, 1]},
    "initial": {
        "regions": [
            {"density": "2 + x", "velocity_x": "sin(4 * y)", "velocity_y": "x * x", "pressure": 1}
        ]
    },
    "solver": {"end_time": 0.02},
}
NOISE = {"regions": [{"density": "1 + random() * (x > 0.5)", "velocity_x": "y", "pressure": 1}]}


def arrays_in_index():
    """Each snapshot's arrays, and their bytes per value."""
    return [
        {a.get("Name"): int(a.find("DataItem").get("Precision")) for a in grid.findall("Attribute")}
        for grid in ElementTree.parse("out/flow.xmf2").findall(".//Grid[Time]")
    ]


@pytest.mark.parametrize("compression", [0, 1])
def test_quantities_are_datasets(backend, compression):
    others = ["vorticity", "mach", "mine"]
    output = {"fields": [*others, *FIELDS], "interval": 0.01, "compression": compression}
    derived = {"mine": "density * x + y * t"}
    Run(SWIRL, derived=derived, output=output, compute={"backend": backend}).execute()
    x, y = np.meshgrid((np.arange(33) + 0.5) / 33, (np.arange(17) + 0.5) / 17)
    for path, arrays in zip(snapshots(), arrays_in_index(), strict=True):
        with h5py.File(path) as file:
            density, u, v, p = (
                file[name][()] for name in ("density", "velocity_x", "velocity_y", "pressure")
            )
            curl = np.gradient(v, 1 / 33, axis=1) - np.gradient(u, 1 / 17, axis=0)
            assert_close(file["mach"][()], np.hypot(u, v) / np.sqrt(1.4 * p / density), 1e-13)
            assert_close(file["vorticity"][1:-1, 1:-1], curl[1:-1, 1:-1], 1e-12)
            assert_close(file["mine"][()], density * x + y * file.attrs["time"], 1e-14)
            for name in others:
                assert_same(file["VTKHDF/CellData"][name][0], file[name][()])
            assert set(arrays) == set(file["VTKHDF/CellData"])


def test_a_restart_indexes_each_kept_snapshot_with_its_own_datasets():
    conserved = ["density", "momentum_x", "momentum_y", "total_energy"]
    output = {"fields": [*conserved, "speed", "mach"], "precision": "single"}
    flowinit("-c", write_config(SWIRL | {"output": output}))
    before = arrays_in_index()
    assert (
        before == [dict.fromkeys(["density", "momentum", "total_energy", "mach", "speed"], 4)] * 2
    )
    changes = sets('output.fields=["vorticity"]', "output.precision=double", "solver.end_time=0.03")
    flowinit("--restart", snapshots()[-1], *changes)
    assert arrays_in_index() == [*before, {"vorticity": 8}]


@pytest.mark.parametrize("run, stored", [("double", "single"), ("single", "double")])
def test_a_snapshot_in_the_other_precision_restarts_and_imports(backend, run, stored):
    compute = {"backend": backend, "precision": run}
    flow = Run(SWIRL, output={"precision": stored}, compute=compute).execute()
    last, kind = snapshots()[-1], {"single": "f4", "double": "f8"}[stored]
    assert read_fields(last)["density"].dtype == kind
    assert_same(list(read_fields(last).values()), np.array(flow.fields()).astype(kind))
    imported = Run(SWIRL | {"initial": {"file": str(last)}}).initialize()
    assert_close(imported.fields(), flow.fields(), 2e-6)
    done = flowinit("--restart", last, "-o", "later", *sets("solver.end_time=0.03"))
    assert ("rounded values" in done.stdout + done.stderr) == (stored == "single")


def test_a_cold_fast_flow_keeps_its_pressure_in_a_single_snapshot():
    cold = {"regions": [{"density": 1, "velocity_x": "1000 + x", "pressure": 1e-4}]}
    Run(SWIRL | {"initial": cold}, solver={"end_time": 0}, output={"precision": "single"}).execute()
    imported = Run(SWIRL | {"initial": {"file": str(snapshots()[0])}}).initialize()
    assert_close(imported.get("pressure") / 1e-4, np.ones((17, 33)), 1e-5)


@pytest.mark.parametrize("density", [1e60, 1e-60])
def test_values_that_single_precision_cannot_hold_are_an_error(density):
    initial = {"regions": [{"density": density, "pressure": density}]}
    config = write_config(SWIRL | {"initial": initial, "output": {"precision": "single"}})
    message = flowinit("-c", config, status=1).stderr
    assert f"density is {density:g} in cell (0, 0)" in message and "output.precision" in message
    assert not snapshots()


def test_a_snapshot_to_resume_from_is_in_the_runs_precision():
    config = write_config(SWIRL | {"output": {"precision": "single"}})
    flowinit("-c", config, *sets("solver.end_time=1e9", "solver.max_seconds=1e-9"))
    assert read_fields(snapshots()[-1])["density"].dtype == "f8"


@pytest.mark.parametrize("nx, ny, level", [(301, 457, 1), (301, 457, 3), (70001, 33, 1)])
def test_compression_keeps_the_values_and_any_threads_give_the_same_chunks(nx, ny, level):
    config = {"grid": {"nx": nx, "ny": ny, "x": [0, 1], "y": [0, 1]}, "initial": NOISE}
    output = {"fields": ["density", "velocity_x"], "compression": level}
    chunks = []
    for threads in (1, 3):
        run = Run(config, output=output, compute={"backend": "cpu", "threads": threads}).execute()
        with h5py.File(snapshots()[0]) as file:
            assert_same([file[name][()] for name in output["fields"]], run.fields(output["fields"]))
            data = file["density"].id
            starts = [data.get_chunk_info(n).chunk_offset for n in range(data.get_num_chunks())]
            chunks.append([data.read_direct_chunk(start) for start in starts])
        del run  # which holds the folder
    assert chunks[0] == chunks[1] and len(chunks[0]) > 3


@pytest.mark.parametrize("nx", [1, 2, 3, 5])
def test_a_chunk_of_a_few_bytes_is_compressed(precision, nx):
    config = {"grid": {"nx": nx, "ny": 1, "x": [0, 1], "y": [0, 1]}, "initial": NOISE}
    compute = {"backend": "cpu", "precision": precision}
    run = Run(config, output={"compression": 1}, compute=compute).execute()
    with h5py.File(snapshots()[0]) as file:
        assert_same(file["density"][()], run.get("density"))


def test_higher_levels_compress_better():
    sizes = []
    for level in (1, 2, 9):
        Run(SWIRL, grid={"nx": 100, "ny": 100}, output={"compression": level}).execute()
        sizes.append(snapshots()[-1].stat().st_size)
    assert sizes[0] > sizes[1] > sizes[2]


def test_without_snapshots_no_disk_is_needed():
    arguments = ["-c", write_config(FLOW), *sets("output.snapshots=false")]
    assert "for 0 snapshots" in flowinit("--check", *arguments).stdout
