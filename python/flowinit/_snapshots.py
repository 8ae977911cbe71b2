"""Reads snapshots and data sets lazily. No file stays open, so a run may go on writing."""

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
DATA_SET = "flowinit dataset"
AXES = ("member", "time", "y", "x")
INDEX_SUFFIXES = (".xmf2", ".xmf")


def open_hdf5(path: Path) -> h5py.File:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name its NAME.xmf2, or a snapshot")
    try:
        return h5py.File(path, "r")
    except OSError as error:
        raise InputError(f"cannot read {path} as HDF5: {error}") from None


def format_of(file: h5py.File) -> str:
    kind = file.attrs.get("format", "")
    kind = kind.decode(errors="replace") if isinstance(kind, bytes) else str(kind)
    if kind not in ("flowinit", DATA_SET):
        raise InputError(f"{file.filename} is not a flowinit snapshot or data set")
    if (version := np.max(file.attrs["format_version"])) > NEWEST_FORMAT:
        raise InputError(
            f"{file.filename} has format version {version}, which needs a later flowinit"
        )
    return kind


def config_of(file: h5py.File) -> str:
    is_data_set = format_of(file) == DATA_SET
    return str(file.attrs["config"] if is_data_set else file["config"].asstr(errors="replace")[()])


def fingerprint(file: h5py.File) -> tuple[Identity, int]:
    """A new file may get a deleted one's inode, and within one tick of a coarse clock."""
    told = (float(file.attrs.get("time", 0)).hex() + config_of(file)).encode(errors="replace")
    return identity_of(file.id.get_vfd_handle()), zlib.crc32(told)


@dataclass
class StoredFile:
    path: Path  # where it was last seen
    fingerprint: tuple[Identity, int]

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


@dataclass
class Snapshot(StoredFile):
    time: float
    step: int
    types: dict[str, np.dtype[Any]]  # of its fields and other quantities


def describe(path: Path) -> Snapshot:
    with open_hdf5(path) as file:
        if format_of(file) == DATA_SET:
            raise InputError(f"{path} is not a snapshot")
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


class Stored(BackendArray):  # type: ignore[misc, unused-ignore]
    """One variable of a data set."""

    def __init__(self, file: StoredFile, data: h5py.Dataset) -> None:
        self.file, self.name, self.shape, self.dtype = file, data.name, data.shape, data.dtype

    def __getitem__(self, key: Any) -> Any:
        support = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, support, self.read)

    def read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        with self.file.open() as file:
            return np.asarray(file[self.name][key])


def open_data_set(path: Path) -> xarray.Dataset:
    with open_hdf5(path) as file:
        stored = StoredFile(path, fingerprint(file))
        variables = {}
        for name, data in file.items():
            if data.ndim == 1:
                variables[name] = xarray.Variable(name if name in AXES else AXES[0], data[()])
            else:
                lazy = indexing.LazilyIndexedArray(Stored(stored, data))
                variables[name] = xarray.Variable(AXES, lazy)
        return xarray.Dataset(variables, attrs={"config": config_of(file)})


def open_snapshots(path: Path) -> xarray.Dataset:
    paths = listed_in(path) if path.suffix in INDEX_SUFFIXES else [path]
    snapshots = [describe(each) for each in paths]
    if not all(is_at(each.path, each.fingerprint[0]) for each in snapshots):
        raise InputError(f"another run took the name of {path} while it was being opened")
    with snapshots[-1].open() as file:
        x, y = (
            (edges[1:] + edges[:-1]) / 2 for edges in (file["x_edges"][()], file["y_edges"][()])
        )
        facts = {"gamma": float(file.attrs["gamma"]), "config": config_of(file)}
    names = dict.fromkeys(name for snapshot in snapshots for name in snapshot.types)
    series = {name: Series(name, snapshots, (y.size, x.size)) for name in names}
    variables = {
        name: xarray.Variable(("time", "y", "x"), indexing.LazilyIndexedArray(values))
        for name, values in series.items()
    }
    coordinates = {"time": [s.time for s in snapshots], "y": y, "x": x}
    steps = {"step": ("time", [s.step for s in snapshots])} if "step" not in names else {}
    return xarray.Dataset(variables, {**coordinates, **steps}, facts)


def is_data_set(path: Path) -> bool:
    if path.suffix in INDEX_SUFFIXES:
        return False
    with open_hdf5(path) as file:
        return format_of(file) == DATA_SET


class Backend(BackendEntrypoint):  # type: ignore[misc, unused-ignore]
    description = "A flowinit run's index, one of its snapshots, or a data set"

    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Any = None) -> xarray.Dataset:
        given = filename_or_obj
        path = given.locate() if isinstance(given, RunPath) else Path(given).expanduser().resolve()
        whole = open_data_set(path) if is_data_set(path) else open_snapshots(path)
        return whole.drop_vars(drop_variables or [], errors="ignore")

    def guess_can_open(self, filename_or_obj: Any) -> bool:
        is_path = isinstance(filename_or_obj, (str, os.PathLike))
        return is_path and Path(filename_or_obj).suffix == INDEX_SUFFIXES[0]


def open_dataset(path: str | os.PathLike[str]) -> xarray.Dataset:
    return xarray.open_dataset(path.locate() if isinstance(path, RunPath) else path, engine=Backend)
