"""The eight-neighbour filter for jax.jit."""

from typing import Any

import jax
from numpy.typing import NDArray

from spellings import mean_of_column_sums, mean_of_views

VERSION = jax.__version__


def upload(values: NDArray[Any], backend: str) -> Any:
    return jax.device_put(values, jax.devices(backend)[0])


def download(field: jax.Array) -> Any:
    return jax.device_get(field)


def wait(field: jax.Array) -> None:
    field.block_until_ready()


def padded(field: jax.Array) -> Any:
    return mean_of_views(jax.numpy.pad(field, 1, mode="edge"))


def by_columns(field: jax.Array) -> Any:
    return mean_of_column_sums(field, jax.numpy.concatenate)


SPELLINGS = [jax.jit(padded), jax.jit(by_columns)]
