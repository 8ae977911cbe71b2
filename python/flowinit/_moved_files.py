"""Finds a run's files after later runs have moved them to previous/ or superseded_N/."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ._library import InputError

# What a rename keeps. The device is left out, since each machine numbers a shared disk its own way.
Identity = tuple[int, int, int]


def identity_of(file: Path | int) -> Identity:
    status = os.stat(file)
    return status.st_ino, status.st_size, status.st_mtime_ns


def is_at(path: Path, identity: Identity) -> bool:
    try:
        return identity_of(path) == identity
    except OSError:
        return False


def folders_after(folder: Path) -> Iterator[Path]:
    """In the order in which files move, so that none slips past a search."""
    yield folder
    yield folder / "previous"
    for output in (folder, folder.parent) if folder.name == "previous" else (folder,):
        yield from output.glob("superseded_*")


def places_of(path: Path, identity: Identity) -> Iterator[Path]:
    """Where the file that was at `path` is now."""
    places = (folder / path.name for folder in folders_after(path.parent))
    return (place for place in places if is_at(place, identity))


class RunPath(str):
    """A path in a summary, which remembers its run by that run's last snapshot."""

    last_snapshot: Path
    identity: Identity

    def locate(self) -> Path:
        for place in places_of(self.last_snapshot, self.identity):
            if (found := place.with_name(Path(self).name)).exists():
                return found
        raise InputError(f"the run that wrote {self} has been deleted, or cut back by a restart")


def tie_paths(summary: dict[str, Any]) -> dict[str, Any]:
    """Ties the paths to the summary's own run, for a sweep that opens them after its loop."""
    if summary.get("last_snapshot") is None:  # an ensemble has no such key
        return summary
    last_snapshot = Path(summary["last_snapshot"]).absolute()
    try:
        identity = identity_of(last_snapshot)
    except OSError:  # the caller has removed it, or changed directory
        return summary
    for key in ("index", "last_snapshot"):
        summary[key] = path = RunPath(summary[key])
        path.last_snapshot, path.identity = last_snapshot, identity
    return summary
