#!/usr/bin/env python3
"""Turn NAME_dataset.h5 into the layout of The Well (Ohana and others 2024)."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

# Python leaves this folder off its path in isolated mode.
sys.path.append(str(Path(__file__).resolve().parent))
from flowinit_export import add_program_option, resolved_config, types_along

try:
    import h5py
    import numpy as np
except ImportError:  # which flowinit_export has reported, unless help was asked for
    pass

VECTORS = ("velocity", "momentum")
OWN_ARRAYS = ("member", "time", "y", "x", "seed", "status")


def put_names(owner: Any, key: str, names: list[str]) -> None:
    owner.attrs[key] = np.array(names, dtype=h5py.string_dtype())


def mark(item: Any, *, by_sample: bool = False, by_time: bool = False) -> Any:
    item.attrs.update(sample_varying=by_sample, time_varying=by_time)
    return item


def whole_members(source: Any, shown: list[str]) -> list[int]:
    """A member that failed or has not ended has NaN in its last frame."""
    if "status" in source:
        return [int(n) for n in np.flatnonzero(source["status"][()] == 0)]
    return [0] if not np.isnan(source[shown[0]][0, [0, -1]]).all((1, 2)).any() else []


def put_fields(target: Any, source: Any, shown: list[str], members: list[int]) -> None:
    """The Well's axes go x and then y, and a vector's components come last."""
    vectors = {name: [f"{name}_x", f"{name}_y"] for name in VECTORS}
    vectors = {name: parts for name, parts in vectors.items() if set(parts) <= set(shown)}
    components = {part for parts in vectors.values() for part in parts}
    scalars = {name: [name] for name in shown if name not in components}
    frames, ny, nx = source[shown[0]].shape[1:]
    for order, fields in enumerate((scalars, vectors, dict[str, list[str]]())):
        group = target.create_group(f"t{order}_fields")
        put_names(group, "field_names", list(fields))
        for name, parts in fields.items():
            array = group.create_dataset(name, (len(members), frames, nx, ny) + (2,) * order, "f4")
            mark(array, by_sample=True, by_time=True).attrs["dim_varying"] = [True, True]
            for row, member in enumerate(members):
                for frame in range(frames):
                    values = np.stack([source[part][member, frame].T for part in parts], -1)
                    array[row, frame] = values if order else values[..., 0]


def type_of_side(given: Any) -> str:
    types = types_along(given)
    return (
        "periodic" if types == {"periodic"} else "wall" if types <= {"wall", "no_slip"} else "open"
    )


def put_sides(target: Any, config: Any) -> None:
    group = target.create_group("boundary_conditions")
    for axis, ends in (("x", ("left", "right")), ("y", ("bottom", "top"))):
        kinds = [type_of_side(config["boundary"][end]) for end in ends]
        for kind in sorted(set(kinds)):
            side = mark(group.create_group(f"{axis}_{kind}"))
            side.attrs["bc_type"] = kind.upper()
            put_names(side, "associated_dims", [axis])
            put_names(side, "associated_fields", [])
            mask = np.zeros(len(target["dimensions"][axis]), bool)
            mask[[end for end, own in zip((0, -1), kinds, strict=True) if own == kind]] = True
            side["mask"] = mask


def export(source: Any, path: Path, program: str) -> int:
    """Returns how many members it left out."""
    if "member" not in source:
        raise ValueError("it is no data set of flowinit; see output.dataset")
    config = resolved_config(source.attrs["config"].encode(), program)
    shown = config["output"]["dataset"]["show"]
    constants = [name for name in source if name not in (*OWN_ARRAYS, *shown)]
    members = whole_members(source, shown)
    if not members:
        raise ValueError("no member has all its frames")
    path.parent.mkdir(parents=True, exist_ok=True)
    with h5py.File(path, "x") as target:
        geometry = "cartesian" if config["grid"]["geometry"] == "planar" else "cylindrical"
        target.attrs.update(dataset_name=config["name"], grid_type=geometry)
        target.attrs.update(n_spatial_dims=2, n_trajectories=len(members))
        put_names(target, "simulation_parameters", constants)
        dimensions, scalars = target.create_group("dimensions"), target.create_group("scalars")
        put_names(dimensions, "spatial_dims", ["x", "y"])
        for name in ("time", "x", "y"):
            mark(
                dimensions.create_dataset(name, data=source[name][()], dtype="f4"),
                by_time=name == "time",
            )
        put_names(scalars, "field_names", constants)
        for name in constants:
            values = source[name][()][members]
            mark(scalars.create_dataset(name, data=values, dtype="f4"), by_sample=True)
            target.attrs[name] = [values.min(), values.max()]
        put_sides(target, config)
        put_fields(target, source, shown, members)
    return len(source["member"]) - len(members)


def main(words: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="a NAME_dataset.h5 written by flowinit")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="default: DATASET_well")
    add_program_option(parser)
    args = parser.parse_args(words)
    stem = args.dataset.stem
    path = (args.output or Path(f"{stem}_well")) / f"{stem.removesuffix('_dataset')}.hdf5"
    if path.exists():
        parser.exit(2, f"{parser.prog}: {path} exists; remove it, or choose another folder\n")
    try:
        with h5py.File(args.dataset) as source:
            left_out = export(source, path, args.program)
    except (OSError, KeyError, ValueError, RuntimeError) as error:
        status = 1 if path.exists() else 2
        path.unlink(missing_ok=True)
        parser.exit(status, f"{parser.prog}: {args.dataset}: {error}\n")
    if left_out:
        print(f"{parser.prog}: note: left out {left_out} that did not end well", file=sys.stderr)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main(sys.argv[1:])
