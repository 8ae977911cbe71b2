"""Snapshots as an xarray Dataset."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import xarray


def open(path: str | os.PathLike[str]) -> xarray.Dataset:
    """A run's index (NAME.xmf2) or one snapshot, over (time, y, x); or a data set, by member too.

    Values are read when used. They stay this run's when a later one takes its name, or else
    reading them raises InputError.
    """
    from ._snapshots import open_dataset  # xarray takes a second to import

    return open_dataset(path)
