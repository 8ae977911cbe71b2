"""The eight-neighbour filter as one CuPy kernel; sums of slices would each go through memory."""

from typing import Any

import cupy
import numpy as np
from numpy.typing import NDArray

VERSION = cupy.__version__

KERNEL = cupy.ElementwiseKernel(
    "raw T a, int32 nx, int32 ny",
    "T mean",
    """
    const int y = i / nx, x = i - (ptrdiff_t)y * nx;
    const int west = -(x > 0), east = x < nx - 1;
    const T *level = &a[i];
    const T *below = y > 0 ? level - nx : level, *above = y < ny - 1 ? level + nx : level;
    mean = (below[west] + below[0] + below[east] + level[west] + level[east]
            + above[west] + above[0] + above[east]) * T(0.125);
    """,
    "mean_of_neighbors",
)


def upload(values: NDArray[Any], backend: str) -> cupy.ndarray:
    if backend != "cuda":
        raise ValueError("CuPy runs only on a GPU")
    return cupy.asarray(values)


def download(field: cupy.ndarray) -> Any:
    return field.get()


def wait(field: cupy.ndarray) -> None:
    field.device.synchronize()


def one_pass(field: cupy.ndarray) -> cupy.ndarray:
    ny, nx = field.shape
    return KERNEL(field, np.int32(nx), np.int32(ny), cupy.empty_like(field))


SPELLINGS = [one_pass]
