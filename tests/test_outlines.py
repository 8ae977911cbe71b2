"""Coordinate files as users download them, and bodies that make no sense."""

from pathlib import Path

import numpy as np
import pytest

from program import flowinit, refusal, sets, snapshots, summary, write_config
from reference import assert_close

X = np.round((1 - np.cos(np.linspace(0, np.pi, 21))) / 2, 6)
UPPER = [(x, round(0.5 * x**0.5 * (1 - x), 6)) for x in X]
LOWER = [(x, round(-0.3 * x**0.5 * (1 - x), 6)) for x in X]
SELIG = UPPER[::-1] + LOWER[1:]
FLOW = {"grid": {"nx": 40, "ny": 30, "x": [-0.5, 1.5], "y": [-0.75, 0.75]}}
FLOW |= {"initial": {"regions": [{"density": 1, "velocity_x": 1, "pressure": 1}]}}


def lines(points, gap=" ", end="\n"):
    return "".join(f"  {x:.6f}{gap}{y:.6f}{end}" for x, y in points)


def with_bodies(**bodies):
    return [
        "-c",
        write_config(FLOW | {"bodies": bodies, "solver": {"max_steps": 4, "end_time": 1}}),
    ]


def force(**body):
    return list(summary(*with_bodies(wing=body))["forces"]["wing"].values())


FILES = {
    "Selig": "NACA 0012 AIRFOILS\n" + lines(SELIG),
    "Lednicer": f"CLARK Y\n  21.  21.\n\n{lines(UPPER)}\n{lines(LOWER)}",
    "commas": "x,y\n" + lines(SELIG, ","),
    "tabs, from Windows": "\ufeff" + lines(SELIG, "\t", "\r\n"),
    "clockwise": lines(SELIG[::-1]),
    "open": lines(SELIG[:-1]).rstrip(),
    "repeated points": lines(UPPER[::-1] + LOWER + LOWER[-1:]),
}


@pytest.mark.parametrize("layout", FILES)
def test_each_layout_gives_the_polygon(layout):
    Path("wing.dat").write_bytes(FILES[layout].encode())
    assert force(file="wing.dat") == force(points=SELIG)


def test_points_are_scaled_turned_and_moved():
    placed = (
        0.8 * np.exp(1j * np.radians(20)) * np.array([x + 1j * y for x, y in SELIG]) + 0.1 - 0.2j
    )
    expected = force(points=[[z.real, z.imag] for z in placed.tolist()])
    assert_close(force(points=SELIG, scale=0.8, angle=20, at=[0.1, -0.2]), expected, 1e-10)


def test_a_restart_needs_no_coordinate_file():
    Path("wing.dat").write_text(FILES["Selig"])
    flowinit(*with_bodies(wing={"file": "wing.dat"}))
    Path("wing.dat").unlink()
    assert (
        summary("--restart", snapshots()[-1], *sets("solver.max_steps=6"))["forces"]["wing"]["x"]
        > 0
    )


@pytest.mark.parametrize(
    "body, words",
    [
        (
            {"points": [[0, 0], [1, 0.5], [1, 0], [0, 0.5]]},
            "bodies.wing: its outline crosses itself",
        ),
        ({"points": [[0, 0], [1, 0], [2, 0]]}, "bodies.wing: its points enclose no area"),
        ({"where": "x > 7"}, "bodies.wing lies outside the domain"),
        ({"where": "x < 7"}, "no gas is left: the domain is filled by bodies.wing"),
        ({"where": "x > 1", "points": SELIG}, "exactly one of where, points and file"),
        ({"where": "x > 1", "angle": 3}, "move points, not a formula"),
        ({"where": "x > 1", "wall": "no_slip"}, "no_slip needs a viscosity"),
        ({"where": "x > t"}, "bodies.wing.where"),
        ({"file": "absent.dat"}, "absent.dat"),
        ({"file": "commas.dat"}, "decimal points"),
        ({"file": "broken.dat"}, "broken.dat:3"),
    ],
)
def test_bad_bodies_are_named(body, words):
    Path("commas.dat").write_text(lines(SELIG).replace(".", ","))
    Path("broken.dat").write_text("0 0\n1 0\n1 O.5\n0 0.5\n")
    assert words in refusal(*with_bodies(wing=body))


def test_there_may_be_64_bodies():
    discs = {
        f"b{n}": {"where": f"hypot(x - {n % 9 * 0.2 - 0.3}, y - {n // 9 * 0.18 - 0.63}) < 0.04"}
        for n in range(65)
    }
    assert "limit of 64" in refusal(*with_bodies(**discs))
    del discs["b64"]
    assert list(
        summary(*with_bodies(**discs), *sets("grid.nx=120", "grid.ny=90"))["forces"]
    ) == list(discs)
