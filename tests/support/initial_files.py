"""A small `initial.file`, and a config that reads it."""

import h5py
import numpy as np

from program import PRIMITIVE

STATE = np.random.default_rng(0).integers(1, 5, (4, 7, 12)).astype(float)
GRID = {"nx": 12, "ny": 7}
FLOW = {"grid": GRID, "initial": {"file": "start.h5"}}


def save(values=STATE, names=PRIMITIVE, path="start.h5", **options):
    with h5py.File(path, "w") as file:
        for name, field in zip(names, values, strict=False):
            file.create_dataset(name, data=field, **options)
