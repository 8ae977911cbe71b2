"""2D compressible flows on a GPU or the CPU: a thin binding of flowinit.h."""

from ._dataset import open
from ._library import Error, InputError, RunError, has_cuda, shipped_configs, version
from ._progress import Progress
from ._simulation import Saved, Simulation, run
from ._views import DeviceView

__version__ = version()
__all__ = [
    "DeviceView",
    "Error",
    "InputError",
    "Progress",
    "RunError",
    "Saved",
    "Simulation",
    "has_cuda",
    "open",
    "run",
    "shipped_configs",
]
