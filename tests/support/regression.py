"""Where each shipped config ends, on a coarse grid. After a deliberate change to the numerics or
the configs, renew the table with

    python3 tests/support/regression.py
"""

import csv
import json
import tempfile

import numpy as np

from library import Run
from program import CONSERVED, ROOT, flowinit
from reference import centres

SHIPPED = {path.name: path.read_text() for path in sorted((ROOT / "configs").glob("*.cfg"))}
NAMES = [name for name, text in SHIPPED.items() if "ensemble =" not in text]
STEADY = [name for name in NAMES if "steady = true" in SHIPPED[name]]
TABLE = ROOT / "tests" / "data" / "regression.csv"
MOST_CELLS = 4096


def grid_of(name, nx, ny):
    """A stretched one is made about six times as coarse, and a steady one far more."""
    config = json.loads(flowinit("-c", name, "--print-config").stdout)
    grid, factor = config["grid"], 20 if name in STEADY else 6
    fine = [entry | {"size": factor * entry["size"]} for entry in grid.get("fine", [])]
    return {"fine": fine, "growth": grid["growth"] ** 6} if fine else {"nx": nx, "ny": ny}


def measured(name, nx, ny, **groups):
    """The steps to the end time, and each conserved field's root mean square, in which a lopsided
    weight makes a shift or a reflection count."""
    with tempfile.TemporaryDirectory() as folder:
        output = {"directory": folder, "images": [], "fields": ["density"]}
        run = Run(name, grid=grid_of(name, nx, ny), output=output, **groups).execute()
    fields = run.fields(CONSERVED)
    x, y = centres(*fields.shape[:0:-1])
    return [run.summary()["steps"], *np.sqrt(((x + 2 * y) * fields**2).mean((1, 2))).tolist()]


def recorded():
    _, *rows = csv.reader(TABLE.read_text().splitlines())
    return {name: [*map(int, values[:3]), *map(float, values[3:])] for name, *values in rows}


def coarse_grid(name):
    view = Run(name).initialize().view("density")
    nx, ny = view.nx, view.ny
    while nx * ny > MOST_CELLS or nx > 500:
        nx, ny = nx // 2, max(1, ny // 2)
    return nx, ny


def renew():
    rows = [["config", "nx", "ny", "steps", *CONSERVED]]
    for name in NAMES:
        nx, ny = coarse_grid(name)
        rows.append([name, nx, ny, *(f"{value:.13g}" for value in measured(name, nx, ny))])
    TABLE.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))


if __name__ == "__main__":
    renew()
