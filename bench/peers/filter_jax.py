"""The eight-neighbour filter for jax.jit."""

from typing import Any

import jax
from numpy.typing import NDArray

VERSION = jax.__version__


def upload(values: NDArray[Any], backend: str) -> Any:
    return jax.device_put(values, jax.devices(backend)[0])


def download(field: jax.Array) -> Any:
    return jax.device_get(field)


def wait(field: jax.Array) -> None:
    field.block_until_ready()


def mean_of_neighbors(field: jax.Array) -> jax.Array:
    padded = jax.numpy.pad(field, 1, mode="edge")
    ny, nx = field.shape
    views = [padded[j : j + ny, i : i + nx] for j in range(3) for i in range(3) if (j, i) != (1, 1)]
    return sum(views[1:], views[0]) * 0.125


one_pass = jax.jit(mean_of_neighbors)
