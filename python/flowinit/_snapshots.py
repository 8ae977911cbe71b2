"""Reads snapshots lazily. No file stays open, so a run may go on writing beside a reader."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import h5py
import numpy as np
import xarray
from numpy.typing import NDArray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing

from ._library import InputError
from ._moved_files import Identity, RunPath, identity_of, is_at, places_of

NEWEST_FORMAT = 3


def open_hdf5(path: Path) -> h5py.File:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name its NAME.xmf2, or a snapshot")
    try:
        return h5py.File(path, "r")
    except OSError as error:
        raise InputError(f"cannot read {path} as HDF5: {error}") from None


def fingerprint(file: h5py.File) -> tuple[Identity, int]:
    """A new file may get a deleted one's inode, and within one tick of a coarse clock."""
    told = float(file.attrs["time"]).hex().encode() + bytes(file["config"][()])
    return identity_of(file.id.get_vfd_handle()), zlib.crc32(told)


@dataclass
class Snapshot:
    path: Path  # where it was last seen
    fingerprint: tuple[Identity, int]
    time: float
    step: int
    types: dict[str, np.dtype[Any]]  # of its fields and other quantities

    def open(self) -> h5py.File:
        """The very file that was described, wherever later runs have moved it."""
        for place in places_of(self.path, self.fingerprint[0]):
            try:
                file = h5py.File(place, "r")
            except FileNotFoundError:  # it has just moved on
                continue
            except OSError as error:
                raise InputError(f"cannot read {place} as HDF5: {error}") from None
            if fingerprint(file) == self.fingerprint:
                self.path = place
                return file
            file.close()
        raise InputError(f"{self.path} has been deleted or changed since it was opened")


def describe(path: Path) -> Snapshot:
    with open_hdf5(path) as file:
        if file.attrs.get("format") not in ("flowinit", b"flowinit"):
            raise InputError(f"{path} is not a flowinit snapshot")
        if (version := file.attrs["format_version"]) > NEWEST_FORMAT:
            raise InputError(f"{path} has format version {version}, which needs a later flowinit")
        types = {name: data.dtype for name, data in file.items() if getattr(data, "ndim", 0) == 2}
        time, step = float(file.attrs["time"]), int(file.attrs["step"])
        return Snapshot(path, fingerprint(file), time, step, types)


def listed_in(index: Path) -> list[Path]:
    try:
        grids = ElementTree.parse(index).findall(".//Grid[Time]")
    except (OSError, ElementTree.ParseError) as error:
        raise InputError(f"cannot read the index {index}: {error}") from None
    items = [grid.findtext("Attribute/DataItem", "") for grid in grids]
    if not items:
        raise InputError(f"{index} lists no snapshot")
    return [index.parent / item.rpartition(":")[0].strip("\n") for item in items]


class Series(BackendArray):  # type: ignore[misc, unused-ignore]
    """One quantity in every snapshot; NaN in those that lack it."""

    def __init__(self, name: str, snapshots: list[Snapshot], grid: tuple[int, int]) -> None:
        self.name, self.snapshots = name, snapshots
        self.shape = (len(snapshots), *grid)
        self.dtype = np.result_type(*(s.types[name] for s in snapshots if name in s.types))

    def __getitem__(self, key: Any) -> Any:
        support = indexing.IndexingSupport.BASIC
        return indexing.explicit_indexing_adapter(key, self.shape, support, self.read)

    def read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        values = np.broadcast_to(np.array(np.nan, self.dtype), self.shape)[key].copy()
        for place, number in np.ndenumerate(np.arange(self.shape[0])[key[0]]):
            snapshot = self.snapshots[number]
            if self.name not in snapshot.types:
                continue
            with snapshot.open() as file:
                values = np.asarray(values)
                values[place] = file[self.name][key[1:]]
        return np.asarray(values)


class Backend(BackendEntrypoint):  # type: ignore[misc, unused-ignore]
    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Any = None) -> xarray.Dataset:
        path = Path(filename_or_obj)
        paths = listed_in(path) if path.suffix in (".xmf2", ".xmf") else [path]
        snapshots = [describe(each) for each in paths]
        if not all(is_at(each.path, each.fingerprint[0]) for each in snapshots):
            raise InputError(f"another run took the name of {path} while it was being opened")
        with snapshots[-1].open() as file:
            x, y = (
                (edges[1:] + edges[:-1]) / 2 for edges in (file["x_edges"][()], file["y_edges"][()])
            )
            facts = {"gamma": float(file.attrs["gamma"]), "config": file["config"].asstr()[()]}
        names = dict.fromkeys(name for snapshot in snapshots for name in snapshot.types)
        series = {name: Series(name, snapshots, (y.size, x.size)) for name in names}
        variables = {
            name: xarray.Variable(("time", "y", "x"), indexing.LazilyIndexedArray(values))
            for name, values in series.items()
        }
        coordinates = {"time": [s.time for s in snapshots], "y": y, "x": x}
        steps = {"step": ("time", [s.step for s in snapshots])} if "step" not in names else {}
        return xarray.Dataset(variables, {**coordinates, **steps}, facts)


def open_dataset(path: str | os.PathLike[str]) -> xarray.Dataset:
    found = path.locate() if isinstance(path, RunPath) else Path(path).expanduser().resolve()
    return xarray.open_dataset(found, engine=Backend)
