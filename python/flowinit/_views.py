"""A field where it lies. A view keeps its run's memory alive."""

from typing import Any

import numpy as np

from ._handle import Handle
from ._library import View


class PitchedArray:
    def __init__(self, owner: Handle, view: View, columns: int) -> None:
        self.owner, self.view = owner, view
        owner.views.add(self)
        self.shape = (view.rows, columns)
        self.dtype = np.dtype(f"f{view.value_size}")

    def interface(self, is_read_only: bool) -> dict[str, Any]:
        is_packed = self.shape[0] == 1 or self.shape[1] * self.dtype.itemsize == self.view.pitch
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "strides": None if is_packed else (self.view.pitch, self.dtype.itemsize),
            "data": (self.view.data, is_read_only),
        }


class HostView(PitchedArray):
    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self.interface(is_read_only=True)


class GpuArray(PitchedArray):
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        # PyTorch refuses a read-only array. All work on it is finished, so it names no stream.
        return self.interface(is_read_only=False) | {"stream": None}


class DeviceView(GpuArray):
    """For torch.as_tensor and cupy.asarray, with no copy; and for jax.numpy.asarray, with one."""

    def __jax_array__(self) -> Any:
        import jax.numpy

        # JAX takes no pitch, so it gets the padding too. A ghost row follows the last of several.
        rows, nx = self.shape
        columns = nx if rows == 1 else self.view.pitch // self.dtype.itemsize
        padded = jax.numpy.asarray(GpuArray(self.owner, self.view, columns))
        return (padded.copy() if rows == 1 else padded[:, :nx]).block_until_ready()

    def __array__(self, *_: object, **__: object) -> Any:
        raise TypeError("this view is on the GPU; simulation[name] gives a NumPy copy")
