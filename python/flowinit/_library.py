"""Finds libflowinit, and declares what flowinit.h does."""

import ctypes as c
import os
from pathlib import Path

FILE, TEXT, OVERRIDE, RESTART, _, MEMBER = range(6)
GO_ON, SAVE, STOP = range(3)
OK, FAILED, BAD_INPUT, STOPPED = range(4)
SUMMARY_JSON, RESOLVED_CONFIG_JSON = 0, 4


class Error(Exception):
    """With the library's message."""


class InputError(Error, ValueError):
    """A config, a file or an argument is wrong; or there is too little memory."""


class RunError(Error, RuntimeError):
    """The device, the disk or the flow itself failed."""


class Source(c.Structure):
    _fields_ = [("kind", c.c_int), ("text", c.c_char_p)]


class View(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        *((name, c.c_size_t) for name in ("pitch", "value_size")),
        *((name, c.c_int) for name in ("nx", "ny", "first_row", "rows", "cuda_device")),
    ]


class Report(c.Structure):
    _fields_ = [
        *((name, c.c_char_p) for name in ("note", "stage")),
        *((name, c.c_double) for name in ("done", "time")),
        ("step", c.c_int64),
        ("cell_updates_per_second", c.c_double),
        ("detail", c.c_char_p),
    ]


Observer = c.CFUNCTYPE(c.c_int, c.POINTER(Report), c.c_void_p)


def locate() -> tuple[Path, Path]:
    """The library and the shipped configs: those that pip installed, or a build folder's."""
    if build := os.environ.get("FLOWINIT_BUILD"):
        return Path(build, "libflowinit.so.2").resolve(), Path(build, "shipped-configs").resolve()
    package = Path(__file__).resolve().parent
    return package / "lib" / "libflowinit.so.2", package / "share" / "flowinit"


LIBRARY_PATH, CONFIGS = locate()
# Never RTLD_GLOBAL: h5py may carry an HDF5 of its own. Every call releases the GIL.
library = c.CDLL(str(LIBRARY_PATH), mode=c.RTLD_LOCAL)
library.flowinit_version.restype = library.flowinit_message.restype = c.c_char_p
library.flowinit_destroy.restype = library.flowinit_observe.restype = None


def version() -> str:
    return str(library.flowinit_version().decode())


def has_cuda() -> bool:
    """True, since every build can use a GPU. A run's summary says what it ran on."""
    return bool(library.flowinit_has_cuda())


def shipped_configs() -> dict[str, Path]:
    return {path.name: path for path in sorted(CONFIGS.glob("*.cfg"))}
