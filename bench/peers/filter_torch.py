"""The filter for torch.compile, which fuses the padding into one kernel."""

from typing import Any

import torch
from numpy.typing import NDArray

from spellings import NEIGHBORS, Spelling, Weights, mean_of_column_sums, mirrored, sum_of_views

VERSION = torch.__version__


def upload(values: NDArray[Any], backend: str) -> torch.Tensor:
    return torch.from_numpy(values).to(backend)


def download(field: torch.Tensor) -> Any:
    return field.cpu().numpy()


def wait(field: torch.Tensor) -> None:
    torch.get_device_module(field.device).synchronize()


# Untuned, the padded kernel runs at a tenth of its speed on an H100.
TUNING = {"coordinate_descent_tuning": True, "max_autotune_pointwise": True}


def spellings(weights: Weights) -> list[Spelling]:
    radius = len(weights) // 2

    def folded(length: int, device: torch.device) -> torch.Tensor:
        n = torch.arange(-radius, length + radius, device=device)
        return torch.minimum(torch.maximum(n, -1 - n), 2 * length - 1 - n)

    def padded(field: torch.Tensor) -> Any:
        if radius == 1:
            wide = torch.nn.functional.pad(field[None], (1, 1, 1, 1), mode="replicate")[0]
        else:  # pad() has no mirror that repeats the edge
            rows, columns = (folded(length, field.device) for length in field.shape)
            wide = field[rows[:, None], columns]
        return sum_of_views(wide, weights)

    def joined(field: torch.Tensor) -> Any:
        if weights == NEIGHBORS:
            return mean_of_column_sums(field, torch.cat)
        return sum_of_views(mirrored(field, radius, torch.cat), weights)

    return [
        torch.compile(spelling, dynamic=False, fullgraph=True, options=TUNING)
        for spelling in (padded, joined)
    ]
