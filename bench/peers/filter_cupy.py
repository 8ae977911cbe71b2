"""The filter as one CuPy kernel; sums of slices would each go through memory."""

from typing import Any

import cupy
import numpy as np
from numpy.typing import NDArray

from spellings import Spelling, Weights

VERSION = cupy.__version__

FOLDING = """
    const int y = i / nx, x = i - (ptrdiff_t)y * nx;
    const T *level = &a[i];
    const auto fold = [](int n, int step, int length) {
        return step < 0 ? max(step, -1 - 2 * n - step) : min(step, 2 * (length - n) - 1 - step);
    };
    const auto row = [=](int step) { return step ? fold(y, step, ny) * nx : 0; };
    const auto column = [=](int step) { return step ? fold(x, step, nx) : 0; };
"""


def upload(values: NDArray[Any], backend: str) -> cupy.ndarray:
    if backend != "cuda":
        raise ValueError("CuPy runs only on a GPU")
    return cupy.asarray(values)


def download(field: cupy.ndarray) -> Any:
    return field.get()


def wait(field: cupy.ndarray) -> None:
    field.device.synchronize()


def spellings(weights: Weights) -> list[Spelling]:
    radius = len(weights) // 2
    terms = " + ".join(
        f"T({weight!r}) * level[row({b - radius}) + column({a - radius})]"
        for b, row in enumerate(weights)
        for a, weight in enumerate(row)
        if weight
    )
    kernel = cupy.ElementwiseKernel(
        "raw T a, int32 nx, int32 ny", "T sum", f"{FOLDING} sum = {terms};", "weighted_sum"
    )

    def one_pass(field: cupy.ndarray) -> cupy.ndarray:
        ny, nx = field.shape
        return kernel(field, np.int32(nx), np.int32(ny), cupy.empty_like(field))

    return [one_pass]
