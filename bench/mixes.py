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
]
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4}
WALLS = 'boundary = { bottom = "wall"; top = "wall"; };'
SETTINGS = {
    "weno5": 'solver = { scheme = "weno5"; };',
    "body": 'bodies = { disc = { where = "hypot(x - 0.5, y - 0.5) < 0.125"; }; };',
    "axis": WALLS + 'grid = { geometry = "axisymmetric"; };',
    "gravity": WALLS + "gravity = { y = -0.1; };",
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
    options, more = parser.parse_known_args()  # the rest are flowinit's own
    command = [options.program, "-q", "--json", "-c", Path(__file__).with_name("waves.cfg")]
    command += ["-c", "/dev/stdin", "-s", "output.snapshots=false", "-s", "solver.max_steps=100"]
    for mix in MIXES:
        with tempfile.TemporaryDirectory() as folder:
            text = subprocess.check_output(
                [*command, "-o", folder, *more], input=config_of(mix), text=True
            )
        summary = json.loads(text)
        rate, compiling = summary["cell_updates_per_second"], summary["seconds"]["compile"]
        print(f"{mix:26}{rate / 1e9:8.3f} Gcell/s, after {compiling:.1f} s of compiling")


if __name__ == "__main__":
    main()
