"""The manual's walk-throughs, followed to the letter but on small grids."""

import importlib.util
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from program import BUILD, ROOT, call, read_arrays, read_table
from reference import assert_close

pytestmark = pytest.mark.slow


def follow(page, edit):
    """Saves the page's files and runs its commands, each as `edit` has it. Returns their output."""
    text = (ROOT / "docs" / page).read_text()
    saved = r"Save\sthis\sas\s`(\S+)`:\n\n```\w*\n(.*?)^```"
    for name, body in re.findall(saved, text, re.S | re.M):
        Path(name).write_text(body)
    folders = f"{BUILD}:{ROOT / 'tools'}:{Path(sys.executable).parent}"
    commands = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.S | re.M)).splitlines()
    script = "\n".join([f'PATH="{folders}:$PATH"', *map(edit, commands)])
    return call("bash", "-e", "-c", script).stdout


def with_options(options):
    return lambda command: re.sub(r"^flowinit .*", rf"\g<0> --backend cpu {options}", command)


def printed(output, label):
    return float(re.search(rf"^{label} (\S+)$", output, re.M)[1])


def shock_tube_theory(driver_pressure, gamma, gas_constant):
    """Into air at the driver's temperature: the Mach number, and both shocks' pressure ratios."""
    mach = np.linspace(1, 2.6, 10000)
    ratio = (7 * mach**2 - 1) / 6
    sound = np.sqrt(1.4 * 287.05 / (gamma * gas_constant))
    fan = (1 - (gamma - 1) / 2.4 * sound * (mach - 1 / mach)) ** (2 * gamma / (gamma - 1))
    mach, ratio = (np.interp(driver_pressure, ratio / fan, values) for values in (mach, ratio))
    return mach, ratio, ratio * (8 * ratio - 1) / (ratio + 6)


def test_the_shock_tube_obeys_the_shock_tube_equation():
    output = follow("shock-tube.md", with_options("-s grid.nx=600 -s output.lines.axis.frames=20"))
    labels = ("Mach number", "incident shock, bar", "reflected shock, bar")
    found = np.array([printed(output, label) for label in labels])
    assert_close(found / shock_tube_theory(10, 5 / 3, 2077.1), np.ones(3), 0.005)
    for name, driver in (("strong", (20, 5 / 3, 2077.1)), ("all_air", (10, 1.4, 287.05))):
        probes = read_table(f"out/{name}_probes.csv")
        behind = probes["first_pressure"][np.argmax(probes["first_pressure"] > 2e5) + 40]
        assert_close(behind / 1e5 / shock_tube_theory(*driver)[1], 1, 0.005)
    for name in ("tube_probes", "tube_axis_density", "tube_axis_pressure", "early_profile"):
        assert Path(f"out/{name}.png").exists()


def test_the_wing_has_its_area_and_roughly_the_published_lift():
    options = "-s 'grid.fine[0].size=0.0625' -s grid.growth=1.25 -s solver.tolerance=0.03"
    output = follow("wing.md", with_options(options))
    assert_close(float(re.search(r"^  lift +(\S+)", output, re.M)[1]) / 0.352, 1, 0.15)
    wall = read_table("out/section_wing_surface.csv")
    x, y = wall["x"], wall["y"]  # by the shoelace formula, which needs them in order
    area = (x * np.roll(y, -1) - y * np.roll(x, -1)).sum() / 2
    assert_close(area / (0.681 * 0.12), 1, 0.1)
    for name in ("mach_000001", "wing_surface", "convergence"):
        assert Path(f"out/section_{name}.png").exists()


def on_small_grids(command):
    if "--compare" in command:  # a busy machine may well be slower the second time
        return f"{command} > ratios.txt || test $(($? % 2)) = 1"
    if command.startswith("flowinit-bench") and "--size" not in command:
        command += " --size 4096x4096"
    command = command.replace("1024x1024", "32x32").replace("4096x4096", "64x64")
    command = command.replace("--tiles all", "--tiles 16x8,32x16")
    command = command.replace("flowinit-bench", "flowinit-bench --backend cpu")
    return with_options("-s grid.ny=1")(command)


def test_the_benchmark_is_compared_plotted_and_wholly_described():
    output = follow("measuring-a-gpu.md", on_small_grids)
    old, new = (json.loads(Path(f"{name}.json").read_text()) for name in ("old", "new"))
    ratios = re.findall(r"([\d.]+) +[\d.]+%", Path("ratios.txt").read_text())
    pairs = zip(old["results"], new["results"], strict=True)
    expected = [a["seconds"]["median"] / b["seconds"]["median"] for a, b in pairs]
    assert list(map(float, ratios)) == pytest.approx(expected, abs=1e-3)
    figures = {f"{stem}_{kind}" for stem in ("both", "sweep") for kind in ("rates", "roofline")}
    assert {path.stem for path in Path().glob("*.png")} == figures | {"sweep_tiles", "sweep_sizes"}

    page = (ROOT / "docs/measuring-a-gpu.md").read_text()
    names = {*re.findall(r"^(\w+) +tuned ", output, re.M), *old["device"]}
    names.update(*old["results"])
    assert "step_weno5" in names and not [name for name in names if f"`{name}`" not in page]
    options = set(re.findall(r"--[a-z-]+", call(BUILD / "flowinit-bench", "--usage").stdout))
    assert {name for name in options if f"`{name}" not in page} == {
        "--help",
        "--usage",
        "--version",
    }


def test_the_training_set_has_its_frames():
    output = follow("training-set.md", with_options("-s ensemble.members=3"))
    assert "3 x 11 x 64 x 64" in output and Path("out/waves_ensemble.png").exists()
    frames = read_arrays("out/waves_dataset.h5")
    assert_close(frames["velocity_x"][:, 0].std((1, 2)) / frames["stir"], 1, 0.01)
    if importlib.util.find_spec("torch"):
        assert "(16, 4, 64, 64)" in call(sys.executable, "loader.py").stdout
