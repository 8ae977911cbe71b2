"""Ways to write the filter with arrays. A compiler's speed can differ tenfold between them."""

from collections.abc import Callable
from typing import Any

Concatenate = Callable[[list[Any], int], Any]
Spelling = Callable[[Any], Any]  # one pass
Weights = list[list[float]]  # row by row from the lowest, and summing to 1

NEIGHBORS = [[0.125, 0.125, 0.125], [0.125, 0.0, 0.125], [0.125, 0.125, 0.125]]


def mirrored(field: Any, radius: int, concatenate: Concatenate) -> Any:
    """For a field at least `radius` cells each way."""
    inward, outward = range(radius - 1, -1, -1), range(1, radius + 1)
    ny, nx = field.shape
    rows = [field[n : n + 1] for n in inward], [field[ny - n : ny - n + 1] for n in outward]
    field = concatenate([*rows[0], field, *rows[1]], 0)
    west = [field[:, n : n + 1] for n in inward]
    return concatenate([*west, field, *(field[:, nx - n : nx - n + 1] for n in outward)], 1)


def sum_of_views(padded: Any, weights: Weights) -> Any:
    ny, nx = (length - len(weights) + 1 for length in padded.shape)
    views = [
        (weight, padded[j : j + ny, i : i + nx])
        for j, row in enumerate(weights)
        for i, weight in enumerate(row)
        if weight
    ]
    if len({weight for weight, _ in views}) == 1:
        return sum((view for _, view in views[1:]), views[0][1]) * views[0][0]
    return sum((weight * view for weight, view in views[1:]), views[0][0] * views[0][1])


def mean_of_column_sums(field: Any, concatenate: Concatenate) -> Any:
    """Only for NEIGHBORS."""
    two = concatenate([field[:1], field[:-1]], 0) + concatenate([field[1:], field[-1:]], 0)
    three = two + field
    west = concatenate([three[:, :1], three[:, :-1]], 1)
    east = concatenate([three[:, 1:], three[:, -1:]], 1)
    return (two + west + east) * 0.125
