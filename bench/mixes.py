#!/usr/bin/env python3
"""Times whole steps of waves.cfg with several features at once."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

MIXES = [
    "two tracers",
    "four tracers",
    "three gases",
    "two gases, one tracer",
    "four gases, four tracers",
    "weno5, one tracer",
    "weno5, two gases",
    "viscosity, body",
    "Sutherland's law, body",
    "axis, body",
    "viscosity, gravity",
    "two gases, axis",
    "two gases, viscosity",
    "viscosity, one tracer",
    "nothing",
    "constant force",
    "linear drag",
    "cooling",
    "reaction, one tracer",
    "sixteen modes",
    "moving heater",
]
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4}
WALLS = 'boundary = { bottom = "wall"; top = "wall"; };'


def force(size: float) -> str:
    return "+".join(
        f"{size} * sin(2 * pi * ({1 + n // 4} * x + {1 + n % 4} * y) + {n}) * cos({n + 1} * t)"
        for n in range(16)
    )


SETTINGS = {
    "weno5": 'solver = { scheme = "weno5"; };',
    "body": 'bodies = { disc = { where = "hypot(x - 0.5, y - 0.5) < 0.125"; }; };',
    "axis": WALLS + 'grid = { geometry = "axisymmetric"; };',
    "gravity": WALLS + "gravity = { y = -0.1; };",
    "constant force": "sources = { momentum_x = 0.1; };",
    "linear drag": 'sources = { momentum_x = "-momentum_x"; momentum_y = "-momentum_y"; };',
    "cooling": 'sources = { total_energy = "-0.1 * density^2 * exp(-1 / temperature)"; };',
    "reaction": 'derived = { rate = "36 * density * t0 * exp(-5 / temperature)"; };'
    'sources = { t0 = "-rate"; total_energy = "5 * rate"; };',
    "sixteen modes": f'sources = {{ momentum_x = "{force(0.02)}";'
    f'momentum_y = "{force(-0.01)}"; }};',
    "moving heater": 'sources = { total_energy = "hypot(x - 0.3 - t, y - 0.5) < 0.1"; };',
}
LAWS = {
    "viscosity": "viscosity = 1e-6;",
    "Sutherland's law": "viscosity = 1e-6;reference_temperature = 1; sutherland_temperature = 0.4;",
}
WAVES = """density = "1 + 0.3 * sin(a)"; pressure = "1 + 0.2 * cos(b)";
velocity_x = "0.5 * sin(b)"; velocity_y = "0.4 * cos(a)";"""


def config_of(mix: str) -> str:
    features = mix.split(", ")
    gases = range(max(COUNTS.get(feature.removesuffix(" gases"), 1) for feature in features))
    tracers = range(max(COUNTS.get(feature.split(" tracer")[0], 0) for feature in features))
    law = "".join(LAWS.get(feature, "") for feature in features)
    each_gas = (
        f"g{n} = {{ gamma = {1.4 + n / 16}; gas_constant = {1 + n}; {law} }};" for n in gases
    )
    values = [f"fraction_g{n}" for n in gases[1:]] + [f"t{n}" for n in tracers]
    state = (f'{name} = "0.16 + 0.12 * sin(a + {n + 1} * b)";' for n, name in enumerate(values))
    return (
        f"gases = {{ {''.join(each_gas)} }};"
        f"tracers = {{ {''.join(f't{n} = {{}};' for n in tracers)} }};"
        f"initial = {{ regions = ({{ {WAVES} {''.join(state)} }}); }};"
    ) + "".join(SETTINGS.get(feature, "") for feature in features)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/flowinit")
    parser.add_argument("--only", nargs="+", choices=MIXES, default=MIXES, metavar="MIX")
    options, more = parser.parse_known_args()  # the rest are flowinit's own
    command = [options.program, "-q", "--json", "-c", Path(__file__).with_name("waves.cfg")]
    command += ["-c", "/dev/stdin", "-s", "output.snapshots=false", "-s", "solver.max_steps=100"]
    for mix in options.only:
        with tempfile.TemporaryDirectory() as folder:
            text = subprocess.check_output(
                [*command, "-o", folder, *more], input=config_of(mix), text=True
            )
        summary = json.loads(text)
        rate, compiling = summary["cell_updates_per_second"], summary["seconds"]["compile"]
        print(f"{mix:26}{rate / 1e9:8.4f} Gcell/s, after {compiling:.1f} s of compiling")


if __name__ == "__main__":
    main()
