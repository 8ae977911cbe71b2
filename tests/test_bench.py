"""flowinit-bench's reports. Nothing here depends on how fast a kernel is."""

import csv
import json
import os
import signal
from pathlib import Path

import pytest

from library import Run
from program import BUILD, FIELDS, call, flowinit, read_fields, sets, snapshots, start
from reference import assert_close, assert_same

VALUES_MOVED = {"fill": 1, "copy": 2, "add": 3, "swap": 4, "init": 8, "filter": 2, "step": 8}


def bench(*arguments, backend="cpu", size="333x77", **options):
    return call(
        BUILD / "flowinit-bench", "--backend", backend, "--size", size, *arguments, **options
    )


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
        (["--kernel", "triad"], "triad"),
        (["--size", "64"], "256x8"),
        (["--size", "9000000x9000000"], "free"),
        (["--passes", "0"], "--passes"),
        (["--json", "--csv"], "only one"),
        (["--save-tiles", "absent/best.cfg"], "absent/best.cfg"),
    ],
)
def test_bad_usage(arguments, cause):
    done = bench(*arguments, status=2)
    assert cause in done.stderr and not done.stdout
