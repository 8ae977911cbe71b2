"""flowinit-bench's reports. Nothing here depends on how fast a kernel is."""

import csv
import json
import os
import signal
from pathlib import Path

import pytest

from library import Run
from program import BUILD, FIELDS, ROOT, call, flowinit, read_fields, sets, snapshots, start
from reference import assert_close, assert_same

VALUES_MOVED = {"fill": 1, "copy": 2, "add": 3, "swap": 4, "init": 8, "filter": 2, "step": 8}
VALUES_MOVED |= {
    f"step_{k}": 8 for k in ["hybrid", "low_mach", "body", "axis", "gravity", "viscosity"]
}
VALUES_MOVED |= {"triad": 3, "dot": 2, "step_tracer": 10, "step_gases": 12, "step_weno5": 32}


def bench(*arguments, backend="cpu", size="333x77", **options):
    return call(
        BUILD / "flowinit-bench", "--backend", backend, "--size", size, *arguments, **options
    )


@pytest.mark.parametrize("name", ["cylinder", "shock_bubble", "sod"])
def test_the_step_of_any_config(backend, name):
    config = ["--json", "--config", ROOT / "configs" / f"{name}.cfg"]
    (result,) = json.loads(bench(*config, backend=backend).stdout)["results"]
    assert result.items() >= {"kernel": "step_config", "nx": 333, "verified": True}.items()


@pytest.mark.slow
def test_every_mix_of_the_script_runs():
    small = ["--program", BUILD / "flowinit", "--backend", "cpu", *sets("grid.nx=32", "grid.ny=32")]
    lines = call(ROOT / "bench/mixes.py", *small, *sets("solver.max_steps=2")).stdout.splitlines()
    assert len(lines) == 21 and all("Gcell/s" in line for line in lines)


def test_a_config_gives_its_grid_and_precision():
    text = (
        'grid = { nx = 50; ny = 20; }; tracers = { a = {}; }; compute = { precision = "single"; };'
    )
    Path("flow.cfg").write_text(text)
    done = call(BUILD / "flowinit-bench", "--backend", "cpu", "--json", "--config", "flow.cfg")
    (result,) = json.loads(done.stdout)["results"]
    assert result.items() >= {"nx": 50, "ny": 20, "precision": "single", "bytes": 40000}.items()
    assert "absent.cfg" in bench("--config", "absent.cfg", status=2).stderr


def test_json_of_every_kernel(backend, precision):
    report = json.loads(
        bench("--json", "--passes", 7, "--precision", precision, backend=backend).stdout
    )
    assert all(report["device"][key] for key in ("name", "driver", "compiler", "version"))
    results = {(result["kernel"], result["variant"]): result for result in report["results"]}
    assert set(results) == {(k, "tuned") for k in VALUES_MOVED} | {
        ("init", "plain"),
        ("filter", "plain"),
    }
    assert results["init", "plain"]["tile"] == [32, 16]
    for (kernel, _), result in results.items():
        seconds, passes = result["seconds"], 7 if kernel == "filter" else 1
        size = VALUES_MOVED[kernel] * 333 * 77 * {"single": 4, "double": 8}[precision]
        expected = {"nx": 333, "ny": 77, "passes": passes, "bytes": size, "precision": precision}
        assert result.items() >= (expected | {"verified": True, "fits_in_cache": True}).items()
        assert 0 < seconds["min"] <= seconds["q1"] <= seconds["median"] <= seconds["q3"]
        assert_close(result["gb_per_s"] * 1e9 * seconds["median"], size, 1e-6)
        assert_close(result["gcell_per_s"] * 1e9 * seconds["median"], 333 * 77 * passes, 1e-6)
        share = result["gb_per_s"] / results["copy", "tuned"]["gb_per_s"]
        assert_close(result["fraction_of_copy"], share, 1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("stencil", ["binomial", range(9), range(-1, 24), range(49)])
def test_any_stencil_is_checked_and_recorded(backend, precision, stencil):
    text = stencil if isinstance(stencil, str) else ",".join(map(str, stencil))
    options = ["--kernel", "filter", "--stencil", text, "--passes", 17, "--precision", precision]
    for result in json.loads(bench(*options, "--json", backend=backend).stdout)["results"]:
        assert result["verified"]
        assert result["stencil"] == (
            text if stencil is text else [w / sum(stencil) for w in stencil]
        )


def test_weights_that_overflow_are_refused():
    options = ["--kernel", "filter", "--stencil", "0,-1,0,-1,5,-1,0,-1,0", "--passes"]
    assert "grow past" in bench(*options, 48, status=2).stderr
    assert "WRONG" not in bench(*options, 8, "--precision", "single").stdout


@pytest.mark.parametrize("option", [["--passes", 3], ["--stencil", "box"], ["--device", 0]])
def test_an_option_with_no_effect_gets_a_warning(option):
    assert f"{option[0]} has no effect" in bench("--kernel", "add", *option).stderr


@pytest.mark.slow
def test_a_step_that_does_not_suit_the_grid_is_left_out_unless_it_is_named():
    assert "leaving out step_body" in bench(size="1x1").stderr
    assert "cylinder" in bench("--kernel", "step_body", size="1x1", status=2).stderr


def compared(old, new, status):
    for name, report in (("old.json", old), ("new.json", new)):
        Path(name).write_text(json.dumps(report))
    done = call(BUILD / "flowinit-bench", "--compare", "old.json", "new.json", status=status)
    return done.stdout + done.stderr


def test_comparing_pairs_like_with_like_and_reads_the_first_release():
    old = json.loads((ROOT / "tests/data/bench_1.0.json").read_text())
    new = json.loads(bench("--json", "--kernel", "copy,filter,step_hybrid").stdout)
    for result in old["results"] + new["results"]:
        result.update(gcell_per_s=2.0, seconds={"median": 1, "q1": 0.99, "q3": 1.02})
    paired, only_old, only_new = compared(old, new, 0).split("Only in ")
    assert paired.count(" 1.000 ") == 3 and "filter neighbors x1 plain" in paired
    assert "add tuned" in only_old and "step_hybrid" in only_new

    new["results"][0] |= {"gcell_per_s": 2 * 0.95, "tile": [4, 4]}
    assert " 0.950 " in compared(old, new, 0)
    new["results"][0]["gcell_per_s"] = 2 * 0.93
    assert "SLOWER" in compared(old, new, 1)
    steady, new["results"][0]["seconds"] = result["seconds"], {"median": 1, "q1": 0.5, "q3": 5}
    assert "NO VERDICT" in compared(old, new, 3)
    new["results"][0] |= {"default_tile": False, "seconds": steady}
    new["results"][1]["stencil"] = "box"
    assert compared(old, new, 0).split("Only in ")[0].count(" 1.000 ") == 1
    assert "no kernel" in compared(old, new | {"results": new["results"][-1:]}, 2)
    assert "new.json is not the output" in compared(old, {"results": 3}, 2)


@pytest.mark.parametrize("tile", ["4x1", "12x5", "700x3"])
def test_both_precisions_in_one_run(backend, tile):
    options = ["--kernel", "triad,dot", "--precision", "both", "--tiles", tile, "--csv"]
    rows = csv.DictReader(bench(*options, backend=backend).stdout.splitlines())
    assert [(row["precision"], int(row["bytes"]) / 333 / 77, row["verified"]) for row in rows] == [
        (name, values * size, "true")
        for name, size in (("double", 8), ("single", 4))
        for values in (3, 2)
    ]


def test_threads_can_be_chosen():
    report = json.loads(bench("--kernel", "dot", "--threads", 3, "--json").stdout)
    assert report["device"]["threads"] == 3 and report["results"][0]["verified"]


def test_a_config_keeps_its_stretched_grid():
    Path("flow.cfg").write_text("grid = { ny = 8; fine = { x = [0.4, 0.5]; size = 0.01; }; };")
    done = call(BUILD / "flowinit-bench", "--backend", "cpu", "--json", "--config", "flow.cfg")
    assert json.loads(done.stdout)["results"][0]["verified"]


def test_table_and_csv():
    table = bench("--kernel", "add", size="64x8,32x4").stdout.splitlines()
    assert [line.split()[2] for line in table if line.endswith("in cache")] == ["64x8", "32x4"]
    (row,) = csv.DictReader(
        bench("--kernel", "swap", "--tiles", "16x3", "--csv").stdout.splitlines()
    )
    assert row.items() >= {"kernel": "swap", "tile_height": "3", "verified": "true"}.items()


@pytest.mark.slow
def test_a_sweep_saves_winners_that_change_no_bit(backend):
    sweep = ["--kernel", "init,filter,step", "--tiles", "all", "--save-tiles", "best.cfg", "--json"]
    done = bench(*sweep, backend=backend, size="100x20")
    assert "tile 5 of" in done.stderr
    flow = ["-c", "sod.cfg", "-c", "best.cfg", "--backend", backend, *sets("solver.max_steps=3")]
    resolved = flowinit(*flow, "--check").stdout
    for kernel in ("init", "filter", "step"):
        results = json.loads(done.stdout)["results"]
        rates = {
            tuple(r["tile"]): r["gb_per_s"]
            for r in results
            if (r["kernel"], r["variant"]) == (kernel, "tuned")
        }
        assert len({(min(width, 100), min(height, 20)) for width, height in rates}) >= 12
        is_saved = f"no {kernel} tile beats the default" not in done.stderr
        assert (f" {kernel} = [" in resolved) == is_saved
        tuned = [r for r in results if (r["kernel"], r["variant"]) == (kernel, "tuned")]
        best = max(tuned, key=lambda r: r["gb_per_s"])
        assert (f"{kernel} = {best['tile']};" in resolved) == is_saved
    flowinit(*flow)
    untuned = Run("sod.cfg", solver={"max_steps": 3}).initialize().filter().advance(0.02)
    assert_same(read_fields(snapshots()[-1]), dict(zip(FIELDS, untuned.fields(), strict=True)))


def test_which_tiles_are_saved_and_how():
    call(BUILD / "test_saved_tiles")


def test_saving_measures_the_default_and_keeps_the_file():
    text = "# mine\ngamma = 1.3;\ncompute = { tiles = { step = [64, 2]; }; };\n"
    Path("mine.cfg").write_text(text)
    Path("mine.cfg").chmod(0o640)
    Path("best.cfg").symlink_to("mine.cfg")
    done = bench("--kernel", "init", "--tiles", "8x1", "--save-tiles", "best.cfg", "--json")
    assert [r["variant"] for r in json.loads(done.stdout)["results"]].count("tuned") == 2
    saved = Path("mine.cfg").read_text()
    assert saved.startswith("# mine\ngamma = 1.3;\n") and "step = [64, 2];" in saved
    assert Path("best.cfg").is_symlink() and Path("mine.cfg").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("text", ["compute = {", "compute = 3;", "a = 1;\0b = 2;"])
def test_a_file_that_cannot_be_kept_is_refused_before_the_sweep(text):
    Path("best.cfg").write_text(text)
    done = bench("--save-tiles", "best.cfg", status=2)
    assert "best.cfg" in done.stderr and not done.stdout
    assert Path("best.cfg").read_text() == text


def test_an_interrupted_sweep_leaves_no_file():
    options = ["--backend", "cpu", "--size", "64x64", "--save-tiles", "best.cfg"]
    with start(BUILD / "flowinit-bench", *options) as sweep:
        assert "tile 1 of" in sweep.stderr.readline()
        sweep.terminate()
    assert sweep.returncode == -signal.SIGTERM and not os.listdir()


def test_the_tile_offered_for_an_impossible_one_runs(backend):
    message = bench("--kernel", "step", "--tiles", "5001x7", backend=backend, status=2).stderr
    nearest = message.split("the nearest is ")[1].strip()
    assert nearest in bench("--kernel", "step", "--tiles", nearest, backend=backend).stdout


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--kernel", "scale"], "scale"),
        (["--threads", "0"], "--threads"),
        (["--precision", "half"], "single, double or both"),
        (["--precision", "both", "--save-tiles", "best.cfg"], "one precision"),
        (["--size", "64"], "256x8"),
        (["--size", "9000000x9000000"], "free"),
        (["--passes", "0"], "--passes"),
        (["--stencil", "1,2,3"], "9, 25 or 49"),
        (["--stencil", "1,x"], "'x' is not a number"),
        (["--stencil", "1,1,1,1,-8,1,1,1,1"], "sum to zero"),
        (["--stencil", "1,1,1,1,nan,1,1,1,1"], "finite"),
        (["--stencil", "gauss"], "gauss"),
        (["--device", "-1"], "--device"),
        (["--compare", "one.json"], "two"),
        (["--kernel", "step,step_weno5", "--save-tiles", "best.cfg"], "one kind of step"),
        (["--json", "--csv"], "only one"),
        (["--save-tiles", "absent/best.cfg"], "absent/best.cfg"),
    ],
)
def test_bad_usage(arguments, cause):
    done = bench(*arguments, status=2)
    assert cause in done.stderr and not done.stdout
