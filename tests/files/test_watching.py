"""Quantities, probes, lines, histories and movies, against NumPy on the fields themselves."""

import itertools
import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest

from library import Run
from program import (
    BUILD,
    PRIMITIVE,
    contents,
    flowinit,
    read_fields,
    read_table,
    refusal,
    sets,
    snapshots,
    summary,
    write_config,
)
from reference import EPSILON, assert_close, assert_same, centres, conserved

NX, NY, HEIGHT = 37, 23, 0.7
WAVES = {
    "density": "1 + 0.3 * sin(6 * x + 3 * y)",
    "velocity_x": "0.4 * cos(5 * y)",
    "velocity_y": "0.3 * x",
    "pressure": "1 + x * y",
}
FLOW = {
    "grid": {"nx": NX, "ny": NY, "y": [0, HEIGHT]},
    "derived": {"heavy": "(density > 1) * energy + t * x", "energy": "0.5 * density * speed^2"},
    "initial": {"regions": [WAVES]},
    "boundary": {"left": "wall"},
    "solver": {"end_time": 0.2},
}
PROBES = {
    "inside": {"at": [0.31, 0.42], "show": ["pressure", "vorticity"]},
    "corner": {"at": [1, 0], "show": ["heavy"]},
}
LINE = {"from": [0.1, 0.1], "to": [0.9, 0.6], "show": ["mach", "density"], "frames": 6, "points": 9}
WATCHERS = {
    "probes": PROBES,
    "lines": {"slant": LINE},
    "history": {"a": {"integral": "heavy * y"}, "b": {"max": "schlieren"}, "c": {"min": "entropy"}},
    "history_every": 4,
    "movies": {"film": {"show": "vorticity", "frames": 7, "width": 200}},
}
WATCHED = FLOW | {"output": WATCHERS | {"interval": 0.07}}
NO_FFMPEG = {"PATH": "/nowhere"}


def quantities(w, time):
    density, u, v, pressure = w
    x, y = centres(NX, NY, y=(0, HEIGHT))
    (density_y, density_x), (u_y, u_x), (v_y, v_x) = (
        np.gradient(values, HEIGHT / NY, 1 / NX) for values in w[:3]
    )
    speed = np.hypot(u, v)
    return dict(zip(PRIMITIVE, w, strict=True)) | {
        "speed": speed,
        "mach": speed / np.sqrt(1.4 * pressure / density),
        "temperature": pressure / density,
        "entropy": np.log(pressure / density**1.4),
        "vorticity": v_x - u_y,
        "divergence": u_x + v_y,
        "schlieren": np.hypot(density_x, density_y),
        "heavy": (density > 1) * 0.5 * density * speed**2 + time * x,
        "y": y,
    }


def bilinear(values, x, y):
    columns, rows = centres(NX, NY, y=(0, HEIGHT))
    return np.interp(y, rows[:, 0], [np.interp(x, columns[0], row) for row in values])


def every_state(compute):
    """The time and quantities after each step, from runs that nothing watches."""
    for steps in itertools.count():
        run = Run(FLOW, compute=compute, solver={"max_steps": steps}).initialize().advance(0.2)
        time = run.summary()["time"]
        yield time, quantities(run.fields(PRIMITIVE), time)
        if time == 0.2:
            return


def test_every_table_holds_what_numpy_finds(compute):
    Run(FLOW, name="flow", output=WATCHERS, compute=compute).execute()
    times, states = zip(*every_state(compute), strict=True)
    rounding = 20 * EPSILON[compute["precision"]]

    probes = read_table("out/flow_probes.csv")
    assert list(probes) == ["step", "time", "inside_pressure", "inside_vorticity", "corner_heavy"]
    assert_same(probes["step"], range(len(times)))
    assert_same(probes["time"], times)
    for name, probe in PROBES.items():
        for shown in probe["show"]:
            expected = [bilinear(state[shown], *probe["at"]) for state in states]
            assert_close(probes[f"{name}_{shown}"], expected, rounding * 10)

    history = read_table("out/flow_history.csv")
    steps = sorted({*range(0, len(times), 4), len(times) - 1})
    assert list(history)[:7] == ["step", "time", "dt", "mass", "momentum_x", "momentum_y", "energy"]
    assert_same(history["step"], steps)
    assert_same(history["dt"], [times[n] - times[max(n - 1, 0)] for n in steps])
    for row, state in enumerate(states[n] for n in steps):
        cells = [*conserved([state[name] for name in PRIMITIVE]), state["heavy"] * state["y"]]
        expected = [*np.mean(cells, axis=(1, 2)) * HEIGHT, state["schlieren"].max()]
        found = [column[row] for column in list(history.values())[3:]]
        assert_close(found, [*expected, state["entropy"].min()], rounding * 10)

    frames = np.searchsorted(times, np.linspace(0, 0.2, 6))
    points = np.linspace(LINE["from"], LINE["to"], 9)
    for shown in LINE["show"]:
        line = read_table(f"out/flow_slant_{shown}.csv")
        assert_same(line.pop("time"), np.take(times, frames))
        assert_close(list(map(float, line)), np.linspace(0, np.hypot(0.8, 0.5), 9), 1e-15)
        expected = [[bilinear(states[n][shown], *point) for n in frames] for point in points]
        assert_close(list(line.values()), expected, rounding)
        assert Path(f"out/flow_slant_{shown}.png").exists()


def test_every_built_in_as_a_dataset(compute):
    names = [
        "speed",
        "mach",
        "temperature",
        "entropy",
        "vorticity",
        "divergence",
        "schlieren",
        "heavy",
    ]
    run = Run(FLOW, output={"fields": names}, compute=compute).execute()
    expected = quantities(run.fields(PRIMITIVE), 0.2)
    with h5py.File(snapshots()[-1]) as file:
        for name in names:
            assert_close(file[name][()], expected[name], 100 * EPSILON[compute["precision"]])


def test_a_probe_reaches_across_a_periodic_side(backend):
    periodic = {"left": "periodic", "right": "periodic"}
    probes = {"edge": {"at": [0, HEIGHT / 2], "show": "density"}}
    run = Run(
        FLOW, name="a", boundary=periodic, output={"probes": probes}, compute={"backend": backend}
    )
    row = run.execute().get("density")[NY // 2]
    assert_close(read_table("out/a_probes.csv")["edge_density"][-1], (row[0] + row[-1]) / 2, 1e-14)


def test_watching_changes_no_bit_and_no_tile_changes_a_file(compute):
    plain = Run(FLOW, output={"interval": 0.07, "directory": "plain"}, compute=compute).execute()
    unsaved = {"snapshots": False}
    watched = Run(WATCHED, output=unsaved, compute=compute).execute()
    assert_same(watched.fields(), plain.fields())
    assert not snapshots() and watched.summary()["snapshots"] == 0
    other = compute | {"backend": "cpu", "threads": 3, "tiles": {"step": [8, 5]}}
    Run(WATCHED, output=unsaved | {"directory": "other"}, compute=other).execute()
    assert files("other") == files("out")


def test_long_batches_and_retaken_steps_keep_every_row(backend):
    output = {
        "probes": {"p": {"at": [0.5, 0], "show": "density"}},
        "history": {},
        "history_every": 1,
    }
    tube = {"left": {"velocity_x": -300}, "right": {"density": 1, "velocity_x": 300}}
    config = {"name": "a", "grid": {"nx": 900, "ny": 1}, "initial": {"shock_tube": tube}}
    walls = {"left": "wall", "right": "wall"}
    run = Run(
        config,
        boundary=walls,
        solver={"end_time": 0.003},
        output=output,
        compute={"backend": backend},
    )
    result = run.execute().summary()
    probes, history = read_table("out/a_probes.csv"), read_table("out/a_history.csv")
    assert result["steps"] > 600
    assert_same(probes["step"], range(result["steps"] + 1))
    assert_same(history["time"], probes["time"])
    assert_close(probes["p_density"][-1] / run.get("density")[0, 449:451].mean(), 1, 1e-12)
    assert {name: history[name][-1] for name in result["totals"]["final"]} == result["totals"][
        "final"
    ]


def files(folder="out"):
    return {name: data for name, data in contents(folder).items() if not name.startswith(".")}


@pytest.mark.slow
def test_a_kill_at_any_write_and_a_restart_give_an_unbroken_runs_files():
    arguments = [
        "-q",
        "-c",
        write_config(WATCHED),
        *sets("output.fields=density,momentum_x,momentum_y,total_energy"),
    ]
    flowinit(*arguments, env=NO_FFMPEG)
    whole = files()
    for kill in itertools.count(1, 3):
        shutil.rmtree("out")
        faults = {"LD_PRELOAD": BUILD / "libfaulty_disk.so", "KILL_AT": kill}
        if flowinit(*arguments, env=NO_FFMPEG | faults, status=None).returncode != -signal.SIGKILL:
            break
        flowinit(*arguments, *["--restart", "latest"] * bool(snapshots()), env=NO_FFMPEG)
        assert files() == whole, kill
    assert kill > 30


def test_a_full_disk_leaves_whole_frames_and_rows():
    arguments = ["-q", "-c", write_config(WATCHED), *sets("output.snapshots=false")]
    flowinit(*arguments, env=NO_FFMPEG)
    whole = files()
    for full in itertools.count(1):
        shutil.rmtree("out", ignore_errors=True)
        faults = {"LD_PRELOAD": BUILD / "libfaulty_disk.so", "FULL_AT": full}
        done = flowinit(*arguments, env=NO_FFMPEG | faults, status=None)
        if done.returncode == 0:
            break
        assert done.returncode == 1 and "No space left" in done.stderr
        for name, data in files().items() if Path("out").exists() else []:
            is_table = name.endswith(".csv")
            assert (
                whole[name].startswith(data) and data.endswith(b"\n")
                if is_table
                else data == whole[name]
            )
    assert full > 14 and files() == whole


def test_a_restart_sets_later_frames_and_whole_tables_aside():
    arguments = ["-c", write_config(WATCHED)]
    flowinit(*arguments, env=NO_FFMPEG)
    whole = files()
    flowinit(*arguments, "--restart", snapshots()[1], *sets("solver.end_time=0.11"), env=NO_FFMPEG)
    aside = files("out/superseded_1")
    assert all(data == whole[name] for name, data in aside.items())
    assert {name for name in whole if name.endswith(".csv")} <= set(aside)
    assert [name[-6:-4] for name in sorted(aside) if "film" in name] == ["03", "04", "05", "06"]
    assert len(list(Path("out").glob("*film*.png"))) == 4
    assert read_table("out/flow_probes.csv")["time"][-1] == 0.11


def test_a_longer_run_keeps_the_first_spacing():
    arguments = ["-c", write_config(WATCHED)]
    flowinit(*arguments, env=NO_FFMPEG)
    flowinit(*arguments, "--restart", "latest", *sets("solver.end_time=0.4"), env=NO_FFMPEG)
    times = read_table("out/flow_probes.csv")["time"]
    due = np.arange(11) * 0.04 * (1 - 1e-15)
    assert_same(read_table("out/flow_slant_mach.csv")["time"], times[np.searchsorted(times, due)])
    assert len(list(Path("out").glob("flow_film_*.png"))) == 13


def test_a_fresh_run_moves_all_of_it_even_if_it_watches_nothing():
    flowinit("-c", write_config(WATCHED))
    whole = files()
    flowinit("-c", write_config(FLOW))
    assert files("out/previous") == whole
    assert len(files()) == 3


def test_without_snapshots_a_stop_still_saves_one():
    arguments = ["-c", write_config(WATCHED), *sets("output.snapshots=false")]
    flowinit(*arguments, "-o", "whole", env=NO_FFMPEG)
    assert summary(*arguments, *sets("solver.max_seconds=1e-9"), env=NO_FFMPEG)["snapshots"] == 1
    assert len(read_fields(snapshots()[0])) == 8
    flowinit(*arguments, "--restart", "latest", env=NO_FFMPEG)
    assert files("whole").items() <= files().items()


def test_a_log_scale_of_nothing_positive_names_its_key():
    movies = {"m": {"show": "speed", "scale": "log", "frames": 2}}
    config = {"grid": {"nx": 8, "ny": 8}, "output": {"movies": movies}}
    assert "output.movies.m" in flowinit("-q", "-c", write_config(config), status=2).stderr


@pytest.mark.parametrize(
    "mistake, named",
    [
        ("output.probes.inside.at=[1.1, 0]", ["output.probes.inside.at", "outside the domain"]),
        ("output.lines.slant.to=[0.5, -1]", ["output.lines.slant.to", "outside the domain"]),
        ("output.lines.slant.to=[0.1, 0.1]", ["output.lines.slant", "no length"]),
        ("output.movies.film.show=vortcity", ["output.movies.film.show", "vorticity"]),
        ("output.movies.film.frames=1", ["output.movies.film.frames"]),
        ("output.movies.film.window=[2, 3, 0, 1]", ["output.movies.film.window"]),
        ("output.history.a.min=density", ["output.history.a", "exactly one"]),
        ("output.history.mass.max=density", ["output.history.mass"]),
        ("output.history.b.max=presure", ["output.history.b.max", "pressure"]),
        ("derived.energy=2 * heavy", ["derived.", "heavy", "energy"]),
        ("derived.mach=1", ["derived.mach"]),
    ],
)
def test_mistakes_name_their_key(mistake, named):
    message = refusal("-c", write_config(WATCHED), "-s", mistake)
    assert all(words in message for words in named), message


@pytest.mark.parametrize(
    "output, named",
    [
        ({"images": ["mach"], "movies": {"mach": {}}}, ["output.images", "output.movies.mach"]),
        (
            {
                "probes": {
                    "a": {"at": [0, 0], "show": "total_energy"},
                    "a_total": {"at": [0, 0], "show": "energy"},
                }
            },
            ["output.probes.a", "output.probes.a_total"],
        ),
    ],
)
def test_two_outputs_never_share_a_name(output, named):
    message = refusal("-c", write_config(FLOW | {"output": output}))
    assert all(words in message for words in named), message


def test_a_constant_wins_in_a_formula_and_the_quantity_in_show():
    output = {"probes": {"p": {"at": [0, 0], "show": "mach"}}, "history": {"m": {"max": "mach"}}}
    config = {"constants": {"mach": 7}, "grid": {"nx": 4, "ny": 1}, "output": output}
    flowinit("-c", write_config(config))
    assert read_table("out/flow_probes.csv")["p_mach"] == [0]
    assert read_table("out/flow_history.csv")["m"] == [7]
