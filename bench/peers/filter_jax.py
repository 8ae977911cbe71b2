"""The filter for jax.jit."""

from typing import Any

import jax
from numpy.typing import NDArray

from spellings import NEIGHBORS, Spelling, Weights, mean_of_column_sums, mirrored, sum_of_views

VERSION = jax.__version__


def upload(values: NDArray[Any], backend: str) -> Any:
    return jax.device_put(values, jax.devices(backend)[0])


def download(field: jax.Array) -> Any:
    return jax.device_get(field)


def wait(field: jax.Array) -> None:
    field.block_until_ready()


def spellings(weights: Weights) -> list[Spelling]:
    radius, concatenate = len(weights) // 2, jax.numpy.concatenate

    def padded(field: jax.Array) -> Any:
        return sum_of_views(jax.numpy.pad(field, radius, mode="symmetric"), weights)

    def by_columns(field: jax.Array) -> Any:
        return mean_of_column_sums(field, concatenate)

    def convolved(field: jax.Array) -> Any:
        kernel = jax.numpy.array(weights, field.dtype)[None, None]
        wide = mirrored(field, radius, concatenate)[None, None]
        return jax.lax.conv(wide, kernel, (1, 1), "VALID", precision="highest")[0, 0]

    return [jax.jit(padded), jax.jit(by_columns if weights == NEIGHBORS else convolved)]
