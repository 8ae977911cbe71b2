#!/usr/bin/env python3
"""The wing's figures of docs/verification.md: ours, a panel method's, and those of SU2."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import flowinit

STREAMS = {
    "transonic": {"mach": 0.8, "angle": 1.25},
    "subsonic": {"mach": 0.5, "angle": 1.25},
    "slow": {"mach": 0.15, "angle": 4},
    "laminar": {"mach": 0.5, "angle": 0, "reynolds": 5000},
}
EDGE = 1.008930411365


def section(panels: int) -> NDArray[np.complex128]:
    """From the trailing edge, over the top, and back to that edge."""
    turn = np.linspace(0, 2 * np.pi, panels + 1)
    x = EDGE * (1 + np.cos(turn)) / 2
    half = 0.6 * (0.2969 * x**0.5 - x * (0.126 + x * (0.3516 - x * (0.2843 - 0.1015 * x))))
    return np.asarray(x + 1j * np.sign(np.pi - turn) * half.round(10))


def ours(stream: dict[str, float], size: float) -> None:
    settings = {"stream": stream, "grid.fine": [{"near": "wing", "size": size}]}
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        summary = flowinit.run("naca0012", settings | {"output.directory": folder})
    print(f"{time.perf_counter() - start:.1f} s on {summary['device']}")
    for grid in summary["steady"]["grids"]:
        lift, drag, moment = (grid["forces"]["wing"][name] for name in ("lift", "drag", "moment"))
        cells = f"{grid['nx']} x {grid['ny']}, {grid['steps']} steps"
        print(f"  {cells}: lift {lift:.4f}, drag {drag:.5f}, moment {moment:.4f}")


def panel_lift(mach: float, degrees: float, panels: int = 2000) -> float:
    """Sources and one vortex sheet (Hess and Smith 1967), with Karman and Tsien's correction."""
    nodes, wind = section(panels), np.exp(1j * np.radians(degrees))
    sides, middles = np.diff(nodes), (nodes[1:, None] + nodes[:-1, None]) / 2
    tangents = sides / np.abs(sides)
    logarithms = np.log((middles - nodes[:-1]) / (middles - nodes[1:]))
    np.fill_diagonal(logarithms, 1j * np.pi)
    # The real part is the velocity along each panel, and the imaginary one that out of it.
    of_sources = tangents[:, None] * logarithms / (2 * np.pi * tangents)
    induced, free = np.c_[of_sources, 1j * of_sources.sum(axis=1)], tangents / wind
    strengths = np.linalg.solve(
        np.vstack([induced.imag, induced[0].real + induced[-1].real]),
        -np.append(free.imag, free[0].real + free[-1].real),
    )
    incompressible, beta = 1 - (induced @ strengths + free).real ** 2, (1 - mach**2) ** 0.5
    pressure = incompressible / (beta + mach**2 / (1 + beta) * incompressible / 2)
    return float((pressure @ sides / wind).real)


def o_grid(cells: int) -> NDArray[np.complex128]:
    """Rings of nearly square cells out to 150 chords, by Karman and Trefftz's map of the wing."""
    slope = 0.6 * (0.14845 / EDGE**0.5 - 0.126 - EDGE * (0.7032 - EDGE * (0.8529 - 0.406 * EDGE)))
    power, focus = 2 + 2 * np.arctan(slope) / np.pi, 0.0079337
    wall = section(cells)[1:-1]
    ratio = (wall - EDGE) / (wall - focus)
    opened = np.abs(ratio) ** (1 / power) * np.exp(1j * np.unwrap(np.angle(ratio)) / power)
    near_circle = np.append(1, (1 + opened) / (1 - opened))
    rings = np.exp(2 * np.pi * np.arange(cells + 1) / cells)[:, None]
    centre = (near_circle.real.min() + 1) / 2
    points = centre + rings * (near_circle - centre)
    closed = ((points - 1) / (points + 1)) ** power
    return np.asarray((EDGE - focus * closed) / (1 - closed))


def su2_mesh(cells: int) -> str:
    def node(ring: int, n: int) -> int:
        return ring * cells + n % cells

    points = o_grid(cells).ravel()
    lines = ["NDIME= 2", f"NELEM= {cells * cells}"]
    lines += [
        f"9 {node(j, i)} {node(j + 1, i)} {node(j + 1, i + 1)} {node(j, i + 1)}"
        for j in range(cells)
        for i in range(cells)
    ]
    lines += [f"NPOIN= {len(points)}", *(f"{z.real:.16e} {z.imag:.16e}" for z in points)]
    lines += ["NMARK= 2"]
    for tag, ring in (("wing", 0), ("far", cells)):
        lines += [f"MARKER_TAG= {tag}", f"MARKER_ELEMS= {cells}"]
        lines += [f"3 {node(ring, i)} {node(ring, i + 1)}" for i in range(cells)]
    return "\n".join(lines) + "\n"


def su2(program: str, stream: dict[str, float], cells: int) -> None:
    """It ends once its forces change by less than 1e-6 an iteration, over a hundred of them."""
    options = {
        "SOLVER": "EULER",
        "MACH_NUMBER": stream["mach"],
        "AOA": stream["angle"],
        "MESH_FILENAME": "wing.su2",
        "MARKER_EULER": "( wing )",
        "MARKER_FAR": "( far )",
        "MARKER_MONITORING": "( wing )",
        "CONV_NUM_METHOD_FLOW": "JST",
        "TIME_DISCRE_FLOW": "EULER_IMPLICIT",
        "CFL_NUMBER": 100,
        "LINEAR_SOLVER_PREC": "ILU",
        "MGLEVEL": 2,
        "ITER": 5000,
        "CONV_FIELD": "( LIFT, DRAG )",
        "CONV_CAUCHY_EPS": 1e-6,
        "HISTORY_OUTPUT": "( ITER, AERO_COEFF )",
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "wing.su2").write_text(su2_mesh(cells))
        Path(folder, "wing.cfg").write_text("".join(f"{k}= {v}\n" for k, v in options.items()))
        start = time.perf_counter()
        subprocess.run([program, "wing.cfg"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        rows = np.genfromtxt(Path(folder, "history.csv"), delimiter=",", names=True)
    print(f"SU2 on {cells}^2: {seconds:.1f} s, {len(rows)} iterations, ", end="")
    print(f"lift {rows['CL'][-1]:.4f}, drag {rows['CD'][-1]:.5f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=STREAMS)
    parser.add_argument("--size", type=float, default=0.002, help="of our cells at the wing")
    parser.add_argument("--su2", metavar="SU2_CFD", help="run this program in place of ours")
    parser.add_argument("--cells", type=int, default=128, help="each way in SU2's O-grid")
    arguments = parser.parse_args()
    if arguments.su2 and "laminar" in arguments.cases:
        parser.error("SU2 is set up for inviscid flow only")
    for name in arguments.cases:
        print(f"{name}: ", end="", flush=True)
        if arguments.su2:
            su2(arguments.su2, STREAMS[name], arguments.cells)
        else:
            ours(STREAMS[name], arguments.size)
        if name == "slow":
            print(f"  panels: lift {panel_lift(STREAMS[name]['mach'], STREAMS[name]['angle']):.4f}")
