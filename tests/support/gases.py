"""Flows of several gases and tracers."""

from reference import sides

AIR, HELIUM = 287.05, 2077.1
TWO = {"air": {}, "helium": {}}
FOUR = TWO | {"sf6": {}, "mine": {"gamma": 1.2, "gas_constant": 100}}
PERIODIC = sides("periodic", "periodic")


def box(regions, n=32, **groups):
    return {
        "grid": {"nx": n, "ny": n},
        "initial": {"regions": regions},
        "boundary": PERIODIC,
    } | groups


def stirred(gases=FOUR, tracers=("dye", "ink"), **groups):
    """Discs of every gas and tracer, hit by a blast."""
    regions = [
        {
            "pressure": 1e5,
            "temperature": 300,
            "velocity_x": "200 * sin(2 * pi * y)",
            "velocity_y": 90,
        }
    ]
    for n, name in enumerate([*list(gases)[1:], *tracers]):
        inside = {"gas": name} if name in gases else {name: 1}
        regions.append(
            {"where": f"hypot(x - 0.3 - 0.1 * {n}, y - 0.35 - 0.07 * {n}) < 0.2"} | inside
        )
    regions.append({"where": "hypot(x - 0.8, y - 0.2) < 0.1", "pressure": 2e6})
    return box(regions, gases=gases, tracers={name: {} for name in tracers}) | groups


def carried(config):
    return [f"fraction_{name}" for name in config["gases"] if len(config["gases"]) > 1] + list(
        config["tracers"]
    )
