"""Two ways to write the filter with arrays. A compiler's speed can differ tenfold between them."""

from collections.abc import Callable
from typing import Any

Concatenate = Callable[[list[Any], int], Any]


def mean_of_views(padded: Any) -> Any:
    """For a field with its edge cells repeated once all round."""
    ny, nx = padded.shape[0] - 2, padded.shape[1] - 2
    views = [padded[j : j + ny, i : i + nx] for j in range(3) for i in range(3) if (j, i) != (1, 1)]
    return sum(views[1:], views[0]) * 0.125


def mean_of_column_sums(field: Any, concatenate: Concatenate) -> Any:
    two = concatenate([field[:1], field[:-1]], 0) + concatenate([field[1:], field[-1:]], 0)
    three = two + field
    west = concatenate([three[:, :1], three[:, :-1]], 1)
    east = concatenate([three[:, 1:], three[:, -1:]], 1)
    return (two + west + east) * 0.125
