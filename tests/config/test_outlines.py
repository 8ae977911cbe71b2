"""Coordinate files as users download them, and bodies that make no sense."""

import json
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


def fortran(points):
    return "".join(f"{x:.7E} {y:.7e}\n" for x, y in points).replace("E", "D").replace("e", "d")


NOTES = "\n20 nov 2005\nThickness 12.5\n0.038 camber, not 0.05\n0.5 0.1 -> 0.5 0.11\n25/09/2007\n"
FILES = {
    "Selig": "NACA 0012 AIRFOILS\n" + lines(SELIG),
    "Lednicer": f"CLARK Y\n  21.  21.\n\n{lines(UPPER)}\n{lines(LOWER)}",
    "commas": "x,y\n" + lines(SELIG, ","),
    "tabs, from Windows": "\ufeff" + lines(SELIG, "\t", "\r\n"),
    "clockwise": lines(SELIG[::-1]),
    "open": lines(SELIG[:-1]).rstrip(),
    "repeated points": lines(UPPER[::-1] + LOWER + LOWER[-1:]),
    "notes": "WING\n" + lines(SELIG) + NOTES,
    "a note with no gap": lines(SELIG) + "8.5% thick\n",
    "a numeric title": "63 412\n" + lines(SELIG),
    "a title that starts with numbers": "63 412 modified\n" + lines(SELIG),
    "a numeric title, and counts": f"63 412\n21 21\n{lines(UPPER + LOWER)}",
    "a numeric title, and no counts": f"63 412\n{lines(UPPER + LOWER)}",
    "a count": "E 387\n41\n" + lines(SELIG),
    "MSES's bounds": "WING\n-2.0 3.0 -2.5 3.5\n" + lines(SELIG),
    "D exponents": fortran(SELIG),
    "signed brackets": lines(SELIG[:30]) + "".join(f"{x} ({y:+f})\n" for x, y in SELIG[30:]),
    "Lednicer, no counts": f"CLARK Y\n{lines(UPPER)}\n{lines(LOWER)}",
    "Lednicer, one nose": lines(UPPER + LOWER[1:]),
}


@pytest.mark.parametrize("layout", FILES)
def test_each_layout_gives_the_polygon(layout):
    Path("wing.dat").write_bytes(FILES[layout].encode())
    assert force(file="wing.dat") == force(points=SELIG)


def points_read_from(text):
    Path("wing.dat").write_bytes(text.encode())
    config = flowinit(*with_bodies(wing={"file": "wing.dat"}), "--print-config").stdout
    return [tuple(point) for point in json.loads(config)["bodies"]["wing"]["points"]]


def test_surfaces_with_no_counts_are_joined_though_the_chord_lies_outside_them():
    upper, lower = ([(x, round(y + 0.4 * x * (1 - x), 6)) for x, y in s] for s in (UPPER, LOWER))
    assert points_read_from(lines(upper + lower)) == upper[::-1] + lower
    blunt = [*upper[:-1], (1, 0.01)]
    lower[1] = (lower[1][0], 0.001)
    assert points_read_from(lines(blunt + lower[1:])) == blunt[::-1] + lower[1:]


@pytest.mark.parametrize(
    "corners",
    [
        [(63, 412), (0, 0), (20, 0)],
        [(2, 2), (0, 0), (9, 0), (3, 1), (4, 4)],
        [(0, 5), (0, 0), (99, 0), (99, 1), (1, 1), (1, 4), (100, 4), (100, 5)],
        [(round(1e4 * x), round(1e4 * y)) for x, y in SELIG],
        [(63, 412), *SELIG[1:-1], (63, 412)],
    ],
    ids=["a tall triangle", "as if counted", "a channel", "whole numbers", "a repeated spike"],
)
def test_whole_numbers_may_be_corners(corners):
    assert points_read_from("".join(f"{x} {y}\n" for x, y in corners)) == corners


def in_percent(points):
    return lines((100 * x, 100 * y) for x, y in points)


@pytest.mark.parametrize(
    "text, line, words",
    [
        (f"WING\n{lines(SELIG[:30])}0.5 (0.003)\n{lines(SELIG[31:])}", 32, "brackets"),
        (f"WING\n1.0 (0.003)\n{lines(SELIG[1:])}", 2, "brackets"),
        (f"{lines(UPPER)}lower surface\n{lines(LOWER)}", 22, "more points follow"),
        (f"{lines(UPPER)}lower surface\n0.1 -0.1 7\n0.5 -0.1 7\n", 23, "a note"),
        (f"WING\n21. 20.\n{lines(UPPER + LOWER)}", 2, "does not count"),
        (f"WING\n12. 11.\n{in_percent(UPPER + LOWER)}", 2, "does not count"),
        (f"WING\n21. 21.\n{lines(UPPER + LOWER[:12])}", 2, "does not count"),
        (f"0,1\n{lines(SELIG, ',')}", 1, "far off"),
        (f"64 12\n{in_percent(SELIG)}", 1, "far off"),
        (f"{lines(SELIG)}\n12 2005\n", 43, "far off"),
        (f"{lines(SELIG)}999.0 999.0\n{lines((x + 1.1, y) for x, y in SELIG)}", 42, "element"),
        (f"WING\n{lines(SELIG).replace('.', ',')}", 2, "decimal points"),
        (f"100 ......\n{in_percent(SELIG[1:])}", 1, "a title"),
    ],
    ids=lambda value: str(value)[:18],
)
def test_what_is_ambiguous_is_refused_by_line(text, line, words):
    Path("wing.dat").write_text(text)
    message = refusal(*with_bodies(wing={"file": "wing.dat"}))
    assert f"wing.dat:{line}: " in message and words in message


@pytest.mark.parametrize(
    "damaged",
    [
        "1.0 O.0",
        "l.0 0.0",
        "1.0 ......",
        "1.0 nan",
        "1.0 0.0 tail",
        "1.0-0.01",
        "1.0 \u22120.01",
        "1.0",
    ],
)
def test_a_damaged_end_point_is_no_title_or_note(damaged):
    for text, line in ((f"{damaged}\n{lines(SELIG[1:])}", 1), (lines(SELIG[:-1]) + damaged, 41)):
        Path("wing.dat").write_bytes(text.encode())
        assert f"wing.dat:{line}: " in refusal(*with_bodies(wing={"file": "wing.dat"}))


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
        ({"where": "x > 1", "points": SELIG}, "exactly one of where, points, file and line"),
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
