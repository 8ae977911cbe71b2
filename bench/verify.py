#!/usr/bin/env python3
"""Our values for the cases of docs/verification.md that need more than a summary."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import flowinit

Array = NDArray[np.float64]
UNWATCHED: dict[str, Any] = {"output.snapshots": False, "output.images": [], "output.movies": {}}


def ended(
    config: str | dict[str, Any], settings: dict[str, Any] | None = None
) -> flowinit.Simulation:
    flow = flowinit.Simulation(config, settings)
    flow.advance(flow.config["solver"]["end_time"])
    return flow


def first_crossing(places: Array, values: Array, level: float) -> float:
    n = int(np.argmax((values > level) != (values[0] > level)))
    share = (level - values[n - 1]) / (values[n] - values[n - 1])
    return float(places[n - 1] + share * (places[n] - places[n - 1]))


def table(config: str, name: str, settings: dict[str, Any] | None = None) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        flowinit.run(config, UNWATCHED | {"output.directory": folder} | (settings or {}))
        return np.genfromtxt(Path(folder, f"{config}_{name}.csv"), delimiter=",", names=True)


def box(x: tuple[float, float], y: tuple[float, float], cells_per_unit: int) -> dict[str, Any]:
    nx, ny = (round((high - low) * cells_per_unit) for low, high in (x, y))
    return {"grid": {"nx": nx, "ny": ny, "x": x, "y": y}}


def straight_shock(config: str) -> None:
    surface, flow = table(config, f"{config}_surface"), ended(config)
    pressures = surface["pressure"][surface["x"] > 0.4]
    x, y, pressure = flow.x, flow.y, flow["pressure"]
    rows = np.flatnonzero((y > 0.4) & (y < 0.85))
    fronts = [first_crossing(x, pressure[j], 1.3) for j in rows]
    angle = np.degrees(np.arctan2(1, np.polyfit(y[rows], fronts, 1)[0]))
    print(f"pressure {pressures.min():.4f} to {pressures.max():.4f}, shock at {angle:.2f} degrees")


def bow_shock() -> None:
    flow = ended("cylinder")
    front = first_crossing(flow.x, flow["pressure"][0], (1 + 41.83) / 2)
    stagnation = table("cylinder", "cylinder_surface")["pressure"].max()
    print(f"stagnation pressure {stagnation:.2f}, stand-off {-1 - front:.4f}")


def nozzle() -> None:
    flow = ended("nozzle")
    y = flow.y
    rings = 2 * np.pi * y * (y[1] - y[0]) * (1 - flow["solid"][:, 160])
    choked = np.pi * 0.3**2 * 1.4**0.5 * (2 / 2.4) ** 3
    print(f"mass flow {rings @ flow['momentum_x'][:, 160]:.4f}; in one dimension {choked:.4f}")


def sedov_sphere() -> None:
    flow = ended("sedov_sphere")
    density, x, y = flow["density"], flow.x, flow.y
    rays = [(x, density[0]), (y, density[:, 200]), (y * 2**0.5, np.diag(density, 200))]
    radii = [first_crossing(places[::-1], ray[::-1], 2.5) for places, ray in rays]
    exact = 1.033 * (flow.summary()["totals"]["final"]["energy"] * flow.time**2) ** 0.2
    print(f"radius on the axis, across it and between: {np.round(radii, 4)}; exact {exact:.4f}")


def stretched(config: str, grid: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """A shipped config, with this grid in place of its own."""
    with flowinit.Simulation(config, UNWATCHED | settings) as flow:
        return flow.config | {"grid": grid}


def round_cylinder() -> dict[str, Any]:
    fine = [{"near": "cylinder", "size": 1 / 32}, {"x": [0, 6], "y": [0, 0], "size": 1 / 16}]
    return {"x": [-8, 16], "y": [-8, 8], "fine": fine}


def cylinder_re40() -> None:
    config = {
        "bodies": {"cylinder": {"where": "hypot(x, y) < 0.5"}},
        "stream": {"mach": 0.2, "reynolds": 40},
        "grid": round_cylinder(),
        "solver": {"steady": True},
    }
    with tempfile.TemporaryDirectory() as folder:
        settings = {"output.directory": folder}
        drag = flowinit.run(config, settings)["forces"]["cylinder"]["drag"]
        flow = flowinit.Simulation(config, settings, restart="latest")
    x, axis = flow.x, flow["velocity_x"][np.argmin(np.abs(flow.y))]
    print(f"drag {drag:.3f}, wake {first_crossing(x[x > 0.6], axis[x > 0.6], 0) - 0.5:.2f}")


def cylinder_re100() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"solver.end_time": 480, "output.directory": folder}
        flowinit.run(stretched("vortex_street", round_cylinder(), settings))
        path = Path(folder, "vortex_street_history.csv")
        history = np.genfromtxt(path, delimiter=",", names=True)
    late = history[history["time"] > 340]
    time, (drag, lift) = late["time"], (late[f"cylinder_force_{a}"] / (0.25**2 / 2) for a in "xy")
    rising = np.flatnonzero((lift[:-1] < 0) & (lift[1:] >= 0))
    starts = [first_crossing(time[n:], lift[n:], 0) for n in rising]
    strouhal, mean = 1 / (0.25 * np.diff(starts).mean()), drag[rising[0] : rising[-1]].mean()
    print(f"Strouhal {strouhal:.4f}, mean drag {mean:.3f}, lift amplitude {np.ptp(lift) / 2:.3f}")


def cavity() -> None:
    flow = ended("cavity")
    middle = flow["velocity_x"][:, 31:33].mean(axis=1) / 0.1
    print(
        "u / U at y = 0.1719, 0.4531, 0.8516:",
        np.interp([0.1719, 0.4531, 0.8516], flow.y, middle),
    )


def viscous_shock_tube() -> None:
    flow = ended("viscous_shock_tube", {"grid.nx": 1500, "grid.ny": 750})
    density = flow["density"]
    floor = 1.5 * density[0] - 0.5 * density[1]
    print(
        "density on the floor:",
        np.interp([0.523, 0.6577, 0.7317, 0.8617], flow.x, floor),
    )


def density_current() -> None:
    flow = ended("density_current", {"grid.nx": 1024, "grid.ny": 256})
    cooling = flow["cooling"]
    front = first_crossing(flow.x[::-1], cooling[0, ::-1], -1)
    print(f"front at {front:.0f} m, least potential temperature {cooling.min():.2f} K")


def znd_wave(x: Array) -> dict[str, Array]:
    """The exact stable detonation of Henrick and others, with its shock at x = 0."""
    speed = 12.2**0.5 + 11**0.5

    def steady(fuel: Array) -> tuple[Array, Array]:
        pressure = (1 + speed**2 + (speed**2 - 1.2) * fuel**0.5) / 2.2
        return 1 - (pressure - 1) / speed**2, pressure

    burnt = np.linspace(0, 60, 60001)  # -log(fuel)
    volume, pressure = steady(np.exp(-(burnt[1:] + burnt[:-1]) / 2))
    lengths = np.diff(burnt) * speed * volume / (35.9556 * np.exp(-25 / (pressure * volume)))
    fuel = np.exp(-np.interp(-x, np.append(0, np.cumsum(lengths)), burnt))
    volume, pressure = np.where(x < 0, steady(fuel), 1)
    velocity = speed * (1 - volume)
    return {"density": 1 / volume, "velocity_x": velocity, "pressure": pressure, "fuel": fuel}


def znd_run(end: int, settings: dict[str, Any]) -> Array:
    """Its speed into gas at rest, and the mean pressures at its peak and 15 lengths behind."""
    tube = box((-20, 7 * end), (0, 0.05), 20) | {"boundary.right": "outflow", "output.lines": {}}
    stable = {"constants.activation": 25, "constants.frequency": 35.9556}
    flow = flowinit.Simulation("detonation", tube | stable | settings)
    x, times, rows = flow.x, np.arange(1, 10 * end + 1) / 10, []
    flow.set_state(**znd_wave(x))
    for time in times:
        flow.advance(time)
        pressure = flow["pressure"][0]
        front = first_crossing(x[::-1], pressure[::-1], 20)
        rows.append([front, pressure.max(), np.interp(front - 15, x, pressure)])
    fronts, peaks, ends = np.transpose(rows)
    return np.array([np.polyfit(times, fronts, 1)[0], peaks.mean(), ends.mean()])


def znd() -> None:
    for scheme in ("muscl", "weno5"):
        speed, peak, end = znd_run(48, {"solver.scheme": scheme})
        print(f"{scheme}: speed {speed:.4f}, pressure {peak:.2f} at the peak, {end:.3f} at the end")


def spectral_entropy(reynolds: float, end: int, nx: int = 48) -> float:
    """The dye's, by Fourier collocation of Lecoanet's equations with a density jump of 1."""
    ny, nu, steps = 4 * nx, 2 / reynolds, 14 * nx
    x, y = np.meshgrid(np.arange(nx) / nx, 2 * np.arange(ny) / ny)
    kx, ky = 2j * np.pi * np.arange(nx // 2 + 1), 1j * np.pi * np.arange(ny // 2 + 1)[:, None]

    def d_dx(values: Any) -> Array:
        return np.fft.irfft(kx * np.fft.rfft(values))

    def d_dy(values: Any) -> Array:
        return np.fft.irfft(ky * np.fft.rfft(values, axis=1), axis=1)

    def change(state: Array) -> Array:
        density, (u, v, energy, dye) = state[0], state[1:] / state[0]
        temperature = (energy - (u * u + v * v) / 2) / 1.5
        (ux, vx, heat_x, dye_x), (uy, vy, heat_y, dye_y) = (
            nu * density * d([u, v, temperature, dye]) for d in (d_dx, d_dy)
        )
        squeeze = density * temperature + 2 / 3 * (ux + vy)
        xx, xy, yy = 2 * ux - squeeze, uy + vx, 2 * vy - squeeze
        along_x = np.stack([0 * u, xx, xy, u * xx + v * xy + heat_x, dye_x]) - u * state
        along_y = np.stack([0 * u, xy, yy, u * xy + v * yy + heat_y, dye_y]) - v * state
        return d_dx(along_x) + d_dy(along_y)

    band = (np.tanh((y - 0.5) / 0.05) - np.tanh((y - 1.5) / 0.05)) / 2
    density, u = 1 + band, 2 * band - 1
    v = 0.01 * np.sin(2 * np.pi * x) * sum(np.exp(-(((y - at) / 0.2) ** 2)) for at in (0.5, 1.5))
    state = density * np.stack([u**0, u, v, 15 / density + (u * u + v * v) / 2, 1 - band])
    for _ in range(end * steps):
        start = state
        for divisor in (4, 3, 2, 1):
            state = start + change(state) / (steps * divisor)
    dye = state[4] / state[0]
    return float(-2 * np.mean(state[4] * np.log(np.where(dye > 0, dye, 1))))


def dye_entropy(reynolds: float, end: int, nx: int, settings: dict[str, Any]) -> float:
    case = {"constants.reynolds": reynolds, "constants.jump": 1, "solver.end_time": end}
    history = table("lecoanet", "history", box((0, 1), (0, 2), nx) | case | settings)
    return float(history["dye_entropy"][-1])


def lecoanet() -> None:
    for reynolds, end, grids in (
        (300, 2, {"muscl": (32, 64, 128)}),
        (1000, 4, {"muscl": (32, 64, 128, 256), "weno5": (32, 64, 128)}),
    ):
        exact = spectral_entropy(reynolds, end)
        print(f"Re {reynolds}, t = {end}: spectral {exact:.8f}")
        for scheme, sizes in grids.items():
            found = [dye_entropy(reynolds, end, nx, {"solver.scheme": scheme}) for nx in sizes]
            errors = np.array(found) - exact
            orders = -np.diff(np.log2(np.abs(errors)))
            print(f"  {scheme}, nx = {sizes}: errors {errors}, orders {orders.round(2)}")


def error_against_time() -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4), layout="constrained")
    panel = figure.add_subplot(xscale="log", yscale="log", xlabel="seconds of stepping")
    panel.set_ylabel("L1 error of the vortex's density")
    for scheme, sizes in (
        ("muscl", 2 ** np.arange(7, 13)),
        ("weno5", [64, 128, 256, 352, 512, 1024]),
    ):
        points = []
        for size in sizes:
            settings = {"grid.nx": size, "grid.ny": size, "solver.scheme": scheme}
            summary = ended("vortex", settings).summary()
            points.append((summary["seconds"]["stepping"], summary["error"]["density"]["l1"]))
            panel.annotate(f"  {size}²", points[-1], fontsize="small")
            print(f"{scheme} at {size}^2: {points[-1][0]:.4f} s, L1 error {points[-1][1]:.3g}")
        panel.plot(*np.transpose(points), "o-", label=scheme)
    panel.legend(title=summary["device"])
    panel.margins(x=0.12)
    figure.savefig("error_against_time.png")


CASES: dict[str, Callable[[], None]] = {
    "wedge": lambda: straight_shock("wedge"),
    "cone": lambda: straight_shock("cone"),
    **{
        case.__name__: case
        for case in (bow_shock, nozzle, sedov_sphere, cylinder_re40, cylinder_re100)
        + (cavity, viscous_shock_tube, density_current, znd, lecoanet, error_against_time)
    },
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", choices=CASES)
    for name in parser.parse_args().cases:
        print(f"{name}: ", end="", flush=True)
        CASES[name]()
