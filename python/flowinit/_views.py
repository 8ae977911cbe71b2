"""A field where it lies. A view keeps its run's memory alive."""

import ctypes as c
from types import SimpleNamespace
from typing import Any

import numpy as np

from ._handle import Handle
from ._library import View

DLPACK_CUDA = 2


class TensorHead(c.Structure):
    """How a DLPack capsule's tensor begins."""

    _fields_ = [("data", c.c_void_p), ("device_type", c.c_int32), ("device_id", c.c_int32)]


pointer_of_capsule = c.PYFUNCTYPE(c.POINTER(TensorHead), c.py_object, c.c_char_p)(
    ("PyCapsule_GetPointer", c.pythonapi)
)


def writable_alias(owner: object, interface: dict[str, Any]) -> Any:
    """DLPack had no way to say "read-only" before its version 1, so NumPy refuses such arrays."""
    writable = interface | {"data": (interface["data"][0], False)}
    return np.asarray(SimpleNamespace(owner=owner, __array_interface__=writable))


class HostArray(np.ndarray):  # type: ignore[type-arg, unused-ignore]
    def __dlpack__(self, **wishes: Any) -> Any:
        return writable_alias(self, self.__array_interface__).__dlpack__(**wishes)

    def __array_wrap__(self, result: Any, *_: object, **__: object) -> Any:
        return np.asarray(result)[()] if result.ndim == 0 else np.asarray(result)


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
    """For torch.from_dlpack and cupy.asarray, with no copy; and jax.numpy.asarray, with one."""

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self.view.cuda_device

    def __dlpack__(self, *, dl_device: Any = None, copy: bool | None = None, **_: object) -> Any:
        if copy or tuple(dl_device or self.__dlpack_device__()) != self.__dlpack_device__():
            raise BufferError("a view is never copied; simulation[name] gives a NumPy copy")
        # NumPy makes and frees the capsule. It takes the values for the host's, but reads none.
        capsule = writable_alias(self, self.interface(is_read_only=False)).__dlpack__()
        head = pointer_of_capsule(capsule, b"dltensor").contents
        head.device_type, head.device_id = self.__dlpack_device__()
        return capsule

    def __jax_array__(self) -> Any:
        import jax.numpy

        # JAX takes no pitch, so it gets the padding too. A ghost row follows the last of several.
        rows, nx = self.shape
        columns = nx if rows == 1 else self.view.pitch // self.dtype.itemsize
        padded = jax.numpy.asarray(GpuArray(self.owner, self.view, columns))
        return (padded.copy() if rows == 1 else padded[:, :nx]).block_until_ready()

    def __array__(self, *_: object, **__: object) -> Any:
        raise TypeError("this view is on the GPU; simulation[name] gives a NumPy copy")
