"""Seeded random configs that combine all that a flow can have."""

import numpy as np

from bodies import SHAPES

STATE = {
    "density": "1 + 0.5 * sin(2 * pi * (x + y))",
    "velocity_x": "0.5 * cos(2 * pi * y)",
    "pressure": 1,
}
INLET = {"type": "inlet", "velocity_x": "0.3 + t", "velocity_y": -0.2, "temperature": 1.2}
SLOTS = [
    {"type": "wall"},
    INLET | {"where": "mod(x + y, 0.3) < 0.07"},
    {"type": "outlet", "pressure": 1.5, "where": "abs(x + y - 1.17) < 0.01"},
]
FAR = {"type": "open", "density": "1.1 + 0.1 * x", "pressure": 1.2}
OPEN_SIDES = [
    "outflow",
    "initial",
    "open",
    "open",
    FAR,
    {"type": "outlet", "pressure": 0.9},
    INLET,
    SLOTS,
]
GASES = {"a": (1.4, 1), "b": (5 / 3, 3), "c": (1.1, 0.4), "d": (1.3, 1.5)}
TRACERS = ["dye", "ink", "soot", "smoke"]
SUTHERLAND = {"reference_temperature": 1, "sutherland_temperature": 0.4}
VISCOSITY = "3e-4 * density * (x < 0.4 ? 2 : 1) * sqrt(temperature)"
FORCES = [
    {"momentum_x": "-momentum_x * (y < 0.37 ? 90 : 1)"},
    {"momentum_y": "sin(7 * x) * (abs(t - 0.025) < 1e-3) + (hypot(x - 5 * t, y - 0.3) < 0.3)"},
]
REACTION = {"dye": "-4 * density * dye * temperature", "ink": "4 * density * dye * temperature"}


def stretched(grid, random):
    """The unit square's grid, with about as many cells: stretched along either axis, or none."""
    grid = dict(grid)
    for axis in [[], [], [], ["x"], ["y"], ["x", "y"]][random.integers(6)]:
        start = random.choice([0, random.uniform(0, 0.8)])
        entry = {axis: [start, start + random.choice([0, 0.2])], "size": 0.6 / grid.pop(f"n{axis}")}
        entries = [*grid.get("fine", []), entry, {axis: [0, 1], "size": 3 * entry["size"]}]
        grid |= {"fine": entries, "growth": random.choice([1.05, 1.1, 1.3])}
    return grid


def combination(seed):
    """A config, and the totals that it must keep."""
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    viscosity, is_closed = any_of(0, 0.003), any_of(True, True, False)
    geometry, gravity = any_of("planar", "planar", "axisymmetric"), any_of(0, 0, -1, "-x * y")
    kinds = ["wall"] + ["no_slip"] * bool(viscosity) + OPEN_SIDES * (not is_closed)
    boundary = {side: any_of(*kinds) for side in ("left", "right", "bottom", "top")}
    boundary |= any_of({}, {"left": "periodic", "right": "periodic"})
    periodic = any_of({}, {"bottom": "periodic", "top": "periodic"})
    boundary |= {"bottom": "wall"} if geometry == "axisymmetric" else periodic

    gases = list(GASES)[: any_of(1, 1, 1, 2, 3, 4)]
    tracers = TRACERS[: any_of(0, 0, 0, 1, 2, 3, 4)]
    law = any_of({}, SUTHERLAND, {"viscosity": VISCOSITY}) if viscosity else {}
    regions = [STATE | dict.fromkeys(tracers, "x")]
    regions += [
        {"where": f"abs(y - {0.25 * n}) < 0.1", "gas": gas} for n, gas in enumerate(gases) if n
    ]
    regions += [{"where": "hypot(x - 0.1, y - 0.8) < 0.2", "pressure": any_of(2, 30)}]
    config = {
        "grid": {"nx": int(random.integers(30, 140)), "ny": 24, "y": [0, 1], "geometry": geometry},
        "gases": {
            gas: {
                "gamma": GASES[gas][0],
                "gas_constant": GASES[gas][1],
                "viscosity": viscosity / 10,
            }
            | law
            for gas in gases
        },
        "tracers": {name: {"diffusivity": any_of(0, 0.001)} for name in tracers},
        "bodies": any_of(
            {}, {}, {}, SHAPES["disc"], SHAPES["overlapping"], SHAPES["across a corner"]
        ),
        "gravity": {"y": gravity},
        "sources": any_of({}, {}, *FORCES) | (any_of({}, REACTION) if tracers[1:] else {}),
        "initial": {"regions": regions},
        "filter": {"passes": any_of(0, 2)},
        "boundary": boundary,
        "solver": {
            "scheme": any_of("muscl", "muscl", "weno5"),
            "flux": any_of("hybrid", "hybrid", "hybrid", "low_mach", "hllc", "hll"),
            "end_time": 0.04,
        },
        "output": {"interval": 0.02},
        "compute": {"precision": any_of("double", "single")},
    }
    config["grid"] = stretched(config["grid"], random)
    if config["solver"]["scheme"] == "muscl":
        config["solver"]["limiter"] = any_of("mc", "mc", "van_leer", "minmod", "first_order")
    kept = ["mass"] + [
        f"mass_{name}"
        for name in gases * (len(gases) > 1) + tracers
        if name not in config["sources"]
    ]
    return config, (kept + ["energy"] * (not gravity)) * is_closed
