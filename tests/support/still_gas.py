"""Seeded random configs of gas at rest, with every feature, flux, scheme and shape of cell."""

import numpy as np

from bodies import SHAPES
from combinations import GASES, SUTHERLAND, TRACERS, stretched
from library import Run

NOISE = 1e-6
SOURCES = [
    {"momentum_x": "-0.01 * momentum_x"},
    {"momentum_y": "-50 * momentum_y * (hypot(x - 0.3, y - 0.4) < 0.2) * (1 + sin(t))"},
]


def still_gas(seed):
    """A config whose constant `noise` sets the size of a random disturbance."""
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    viscosity, gravity = any_of(0, 1e-7, 1e-4), any_of(0, 0, 0, -0.5)
    bodies = any_of({}, {}, SHAPES["disc"], SHAPES["overlapping"], SHAPES["across a corner"])
    # Cut cells balance only a uniform density, which is top-heavy and would conduct heat.
    if gravity and bodies:
        viscosity, gravity, bodies = 0, -0.005, SHAPES["disc"]
    geometry = any_of("planar", "planar", "axisymmetric")
    kinds = ["wall"] * 4 + ["no_slip"] * 4 * bool(viscosity) + ["initial", "open"] * (not gravity)
    if not gravity:
        kinds += [
            {"type": "outlet", "pressure": 1},
            {"type": "reservoir", "pressure": 1, "density": 1},
        ]
    boundary = {side: any_of(*kinds) for side in ("left", "right", "bottom", "top")}
    boundary |= any_of({}, {"left": "periodic", "right": "periodic"})
    if geometry == "axisymmetric":
        boundary |= {"bottom": "wall"}
    elif not gravity:
        boundary |= any_of({}, {"bottom": "periodic", "top": "periodic"})

    # One temperature throughout, so that nothing is conducted; under gravity, one gas too.
    gases = list(GASES)[: 1 if gravity else any_of(1, 1, 2, 4)]
    tracers = TRACERS[: any_of(0, 0, 1, 3)]
    base = f"((1 + {gravity} * dy / 2) / (1 - {gravity} * dy / 2))^(y / dy)"
    # Not in the edge cells: a side that held their noise would drive a steady wind.
    noise = "noise * (random() - 0.5) * (abs(x - 0.5) < 0.5 - dx) * (abs(y - 0.5) < 0.5 - dy)"
    shaken = {"pressure": f"{base} * (1 + {noise})", "temperature": 1}
    if gravity and bodies:
        shaken = {"pressure": f"(1 + {gravity} * y) * (1 + {noise})", "density": 1}
    shaken |= {"velocity_x": noise, "velocity_y": noise}
    regions = [shaken | dict.fromkeys(tracers, "x")]
    regions += [
        {"where": f"hypot(x - {0.25 * n}, y - 0.6) < 0.2", "gas": gas}
        for n, gas in enumerate(gases)
        if n
    ]
    law = {"viscosity": viscosity} | (
        any_of({}, SUTHERLAND, {"viscosity": f"{viscosity} * density * (1 + x)"})
        if viscosity
        else {}
    )
    nx, ny = any_of((19, 19), (24, 17), (13, 50), (52, 13), (10, 80), (81, 10))
    solver = {"flux": any_of("hybrid", "hybrid", "hybrid", "low_mach", "low_mach", "hllc", "hll")}
    solver |= any_of(
        {"scheme": "weno5"}, {}, {}, {"limiter": any_of("van_leer", "minmod", "first_order")}
    )
    if (gravity or gases[1:]) and (
        solver["flux"] == "hll" or solver.get("limiter") == "first_order"
    ):
        solver = {}  # those two diffuse the density's own gradient
    grid = {"nx": nx, "ny": ny, "y": [0, 1], "geometry": geometry}
    if not gravity and "initial" not in boundary.values():  # whose formulas above take even cells
        grid = stretched(grid, random)
    return {
        "constants": {"noise": NOISE},
        "grid": grid,
        "gases": {g: {"gamma": GASES[g][0], "gas_constant": GASES[g][1]} | law for g in gases},
        "tracers": {name: {"diffusivity": any_of(0, 1e-4)} for name in tracers},
        "bodies": bodies,
        "gravity": {"y": gravity},
        "sources": any_of({}, {}, {}, *SOURCES)
        | {name: f"-density * {name}^2" for name in tracers[1:2]},
        "initial": {"regions": regions},
        "boundary": boundary,
        "solver": solver,
    }


def noise_levels(config, steps, backend="cpu"):
    """The rms departure of the velocity and the pressure from rest, at the start and after each
    quarter of about that many steps."""
    names, compute = ["velocity_x", "velocity_y", "pressure"], {"backend": backend}
    rest = Run(config, constants={"noise": 0}, compute=compute).initialize()
    # The scheme itself stirs these faintly, with or without noise.
    is_stirred = config["gravity"]["y"] or len(config["gases"]) > 1
    run = Run(config, compute=compute).initialize()
    is_shaken = run.get("velocity_x") != 0  # and so not solid
    dt = (
        2
        * Run(config, solver={"max_steps": 1}, compute=compute)
        .initialize()
        .advance()
        .summary()["time"]
    )
    departures = [
        run.advance(t).fields(names) - (rest.advance(t) if is_stirred else rest).fields(names)
        for t in np.linspace(0, steps * dt, 5)
    ]
    return np.sqrt((np.array(departures)[..., is_shaken] ** 2).mean((1, 2)))
