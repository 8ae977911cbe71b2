"""tools/flowinit_export.py, run as a user runs it, on a grid that is not square."""

from __future__ import annotations

import configparser
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from program import BUILD, ROOT, environment, flowinit, sets, snapshots

TOOL = ROOT / "tools" / "flowinit_export.py"
GAMMA = 5 / 3
CONSERVED = ("density", "momentum_x", "momentum_y", "total_energy")
PRIMITIVE = ("density", "velocity_x", "velocity_y", "pressure")

DENSITY, U, V, PRESSURE = np.random.default_rng(1).uniform(0.5, 2, (4, 5, 12))
FIELDS = {
    "density": DENSITY,
    "velocity_x": U,
    "velocity_y": V,
    "pressure": PRESSURE,
    "sound_speed": np.sqrt(GAMMA * PRESSURE / DENSITY),
    "momentum_x": DENSITY * U,
    "momentum_y": DENSITY * V,
    "total_energy": PRESSURE / (GAMMA - 1) + DENSITY * (U**2 + V**2) / 2,
}
EXPECTED = np.stack([DENSITY, DENSITY * U, DENSITY * V, 0 * U, FIELDS["total_energy"]])

CONFIG = """\
grid = {{ nx = 12; ny = 5; }};
initial = {{ file = "/a/file/that/is/gone.h5"; }};
boundary = {{ right = {right}; bottom = "periodic"; top = "periodic"; }};
solver = {{ end_time = "9 / 10"; }};
"""


def segments(*groups: list[str]) -> str:
    return "(" + ", ".join("{" + "; ".join(group) + "}" for group in groups) + ")"


def snapshot(
    directory: Path, fields: Iterable[str] = FIELDS, dtype: str = "f8", right: str = '"wall"'
) -> Path:
    path = directory / "flow_000001.vtkhdf"
    with h5py.File(path, "w") as file:
        file.attrs.update(format=np.bytes_("flowinit"), format_version=1, time=0.3, gamma=GAMMA)
        text = CONFIG.format(right=right).encode()
        file["config"] = np.array(text, h5py.string_dtype("utf-8", len(text)))
        file["x_edges"] = np.linspace(-1, 2, 13)
        file["y_edges"] = np.linspace(0.5, 1, 6)
        for name in fields:
            file[name] = FIELDS[name].astype(dtype)
    return path


def run(code: str, path: Path, *options: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, str(TOOL), code, str(path), f"--program={BUILD}/flowinit", *options]
    return subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, env=environment()
    )


def export(code: str, path: Path, *options: str) -> Path:
    result = run(code, path, "-o", "exported", *options)
    assert result.returncode == 0, result.stderr
    return path.parent / "exported"


def assert_refused(path: Path, reason: str, *options: str) -> None:
    result = run("cholla", path, "-o", "exported", *options)
    assert result.returncode == 2
    assert reason in result.stderr
    assert result.stderr.count("\n") == 1
    assert not (path.parent / "exported").exists()


def cholla_parameters(directory: Path) -> dict[str, str]:
    return dict(line.split("=") for line in (directory / "cholla.txt").read_text().splitlines())


def athena_state(directory: Path) -> Any:
    with h5py.File(directory / "initial.h5") as file:
        assert file["cons"].shape == (5, 1, 1, 5, 12)
        assert file["cons"].dtype == np.float64
        return file["cons"][:, 0, 0]


@pytest.mark.parametrize("name", ["0.h5", "0.h5.0"])
def test_cholla_state_is_transposed_exactly(tmp_path: Path, name: str) -> None:
    with h5py.File(export("cholla", snapshot(tmp_path)) / name) as file:
        names = ("density", "momentum_x", "momentum_y", "momentum_z", "Energy")
        assert_array_equal([file[name][()] for name in names], EXPECTED.transpose(0, 2, 1))
        assert [file.attrs[key].item() for key in ("gamma", "t", "n_step")] == [GAMMA, 0.3, 0]


def test_cholla_parameters(tmp_path: Path) -> None:
    values = cholla_parameters(export("cholla", snapshot(tmp_path)))
    assert [values[key] for key in ("init", "indir", "nfile")] == ["Read_Grid", "./", "0"]
    assert [values[key] for key in ("nx", "ny", "nz")] == ["12", "5", "1"]
    assert [float(values[key]) for key in ("xmin", "xlen", "ymin", "ylen")] == [-1, 3, 0.5, 0.5]
    assert [values[f"{side}_bcnd"] for side in ("xl", "xu", "yl", "yu")] == ["3", "2", "1", "1"]
    assert float(values["gamma"]) == GAMMA
    # 0.3 + (0.9 - 0.3) is not 0.9, and Cholla would miss its last output.
    assert float(values["tout"]) == 0.3 + float(values["outstep"]) == pytest.approx(0.9, rel=1e-15)


def test_athena_state_and_parameters(tmp_path: Path) -> None:
    directory = export("athena", snapshot(tmp_path))
    assert_array_equal(athena_state(directory), EXPECTED)
    blocks = configparser.ConfigParser()
    text = (directory / "athinput.flowinit").read_text()
    blocks.read_string(text.replace("<", "[").replace(">", "]"))
    mesh = blocks["mesh"]
    assert [mesh[f"nx{axis}"] for axis in "123"] == ["12", "5", "1"]
    assert [float(mesh[key]) for key in ("x1min", "x1max", "x2min", "x2max")] == [-1, 2, 0.5, 1]
    sides = [mesh[f"{side}_bc"] for side in ("ix1", "ox1", "ix2", "ox2")]
    assert sides == ["outflow", "reflecting", "periodic", "periodic"]
    assert [float(blocks["time"][key]) for key in ("start_time", "tlim")] == [0.3, 0.9]
    assert float(blocks["hydro"]["gamma"]) == GAMMA
    assert blocks["problem"]["index_etot"] == "4"
    assert blocks["output1"]["data_format"] == "f64"


@pytest.mark.parametrize(("dtype", "tolerance"), [("f8", 1e-15), ("f4", 3e-7)])
@pytest.mark.parametrize(
    "fields", [CONSERVED, PRIMITIVE, ("density", "momentum_x", "velocity_y", "sound_speed")]
)
def test_any_sufficient_fields(
    tmp_path: Path, fields: tuple[str, ...], dtype: str, tolerance: float
) -> None:
    directory = export("athena", snapshot(tmp_path, fields, dtype))
    assert_allclose(athena_state(directory), EXPECTED, rtol=tolerance)


@pytest.mark.parametrize(
    "right",
    [
        segments(['type = "wall"']),
        segments(['where = "y < 1"', "density = 8", "pressure = 1"], ['type = "wall"']),
        segments(['type = "wall"'], ['where = "y < 1"', 'type = "wall"']),
    ],
)
def test_segments_that_amount_to_a_wall(tmp_path: Path, right: str) -> None:
    assert cholla_parameters(export("cholla", snapshot(tmp_path, right=right)))["xu_bcnd"] == "2"


@pytest.mark.parametrize(
    "right",
    [
        "{ density = 8; pressure = 1; }",
        '"initial"',
        '{ type = "open"; density = 8; pressure = 1; }',
        '{ type = "outlet"; pressure = 1; }',
        '{ type = "inlet"; velocity_x = 1; temperature = 1; }',
        '{ type = "reservoir"; density = 8; pressure = 1; }',
        segments(['where = "y < 0.7"', 'type = "wall"']),
        segments(['type = "wall"'], ['where = "y < 0.7"', 'type = "open"']),
        segments(['type = "wall"'], ['where = "y < 1"', "density = 8", "pressure = 1"]),
    ],
)
def test_other_sides_need_a_named_replacement(tmp_path: Path, right: str) -> None:
    path = snapshot(tmp_path, right=right)
    assert_refused(path, "--side right=TYPE")
    assert_refused(path, "boundary.right", "--side", "left=wall")
    for kind, code in (("wall", "2"), ("outflow", "3")):
        assert cholla_parameters(export("cholla", path, f"--side=right={kind}"))["xu_bcnd"] == code


@pytest.mark.parametrize(
    "right", ['"open"', '{ type = "open"; }', segments(['where = "y < 0.7"', 'type = "open"'])]
)
def test_a_plain_open_side_becomes_an_outflow_with_a_note(tmp_path: Path, right: str) -> None:
    done = run("cholla", snapshot(tmp_path, right=right))
    assert done.returncode == 0
    assert "note: boundary.right is open, and becomes an outflow" in done.stderr
    assert cholla_parameters(tmp_path / "flow_000001_cholla")["xu_bcnd"] == "3"


def test_replacements_must_make_sense(tmp_path: Path) -> None:
    path = snapshot(tmp_path)
    assert_refused(path, "left and right must both be periodic", "--side", "left=periodic")
    assert_refused(path, "bottom and top must both be periodic", "--side", "top=wall")
    for wrong in ("left", "left=open", "front=wall"):
        done = run("cholla", path, "--side", wrong)
        assert done.returncode == 2 and f"--side: {wrong}: expected" in done.stderr


def real_snapshot(*assignments: str) -> Path:
    flowinit("-c", "sod.cfg", *sets("grid.nx=8", "grid.ny=4", "solver.end_time=0", *assignments))
    return snapshots()[0].resolve()


def test_sides_along_a_single_row_do_not_matter() -> None:
    export("athena", real_snapshot("grid.ny=1", "boundary.top=initial"))


def test_settings_that_are_left_behind_are_named() -> None:
    notes = run("athena", real_snapshot()).stderr
    assert "solver.flux" in notes and "-h5double" in notes
    assert "max_dt" not in notes and "point values" not in notes
    notes = run("athena", real_snapshot("solver.scheme=weno5", "solver.max_dt=0.001")).stderr
    assert "solver.max_dt" in notes and "point values" in notes


def test_gas_that_enters_by_chollas_outflow_is_noted(tmp_path: Path) -> None:
    notes = run("cholla", snapshot(tmp_path, right='"outflow"')).stderr
    assert "gas enters at boundary.left" in notes and "boundary.right" not in notes


def test_athenas_floors_lie_below_a_thin_gas() -> None:
    thin = [
        f"initial.shock_tube.{side}.{name}={value}"
        for side in ("left", "right")
        for name, value in (("density", 1e-24), ("pressure", 1e-20))
    ]
    text = (export("athena", real_snapshot(*thin)) / "athinput.flowinit").read_text()
    values = dict(line.split("=") for line in text.splitlines() if "=" in line)
    assert_allclose([float(values["dfloor"]), float(values["pfloor"])], [1e-34, 1e-30], rtol=1e-12)


def test_a_program_that_is_missing(tmp_path: Path) -> None:
    assert_refused(snapshot(tmp_path), "name it with --program", "--program", "./absent")


def test_end_time_option(tmp_path: Path) -> None:
    path = snapshot(tmp_path)
    assert_refused(path, "--end-time", "--end-time", "0.1")
    assert_refused(path, "--end-time", "--end-time", "nan")
    assert cholla_parameters(export("cholla", path, "--end-time", "0.5"))["tout"] == "0.5"


def test_default_directory_can_be_written_twice(tmp_path: Path) -> None:
    path = snapshot(tmp_path)
    assert [run("cholla", path).returncode for _ in range(2)] == [0, 0]
    assert (tmp_path / "flow_000001_cholla" / "0.h5.0").is_file()


def test_missing_field(tmp_path: Path) -> None:
    assert_refused(snapshot(tmp_path, PRIMITIVE[:2]), "no momentum_y or velocity_y field")


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [("density", DENSITY.T, "shape (12, 5)"), ("y_edges", [0.0, 0.5, 1.0], "12x2")],
)
def test_unusable_shapes(tmp_path: Path, name: str, values: Any, reason: str) -> None:
    path = snapshot(tmp_path)
    with h5py.File(path, "r+") as file:
        del file[name]
        file[name] = values
    assert_refused(path, reason)


def test_missing_and_foreign_files(tmp_path: Path) -> None:
    path = tmp_path / "other.h5"
    assert_refused(path, "no such file")
    path.write_text("grid = { nx = 4; };")
    assert_refused(path, "not an HDF5 file")
    h5py.File(path, "w").close()
    assert_refused(path, "not a flowinit snapshot")
    with h5py.File(path, "w") as file:
        file.attrs.update(format="flowinit", format_version=4)
    assert_refused(path, "format version 4")
    path.write_bytes(snapshot(tmp_path).read_bytes()[:2000])
    assert_refused(path, "truncated")
