"""The eight-neighbour filter for torch.compile, which fuses the padding into one kernel."""

from typing import Any

import torch
from numpy.typing import NDArray

from spellings import mean_of_column_sums, mean_of_views

VERSION = torch.__version__


def upload(values: NDArray[Any], backend: str) -> torch.Tensor:
    return torch.from_numpy(values).to(backend)


def download(field: torch.Tensor) -> Any:
    return field.cpu().numpy()


def wait(field: torch.Tensor) -> None:
    torch.get_device_module(field.device).synchronize()


def padded(field: torch.Tensor) -> Any:
    return mean_of_views(torch.nn.functional.pad(field[None], (1, 1, 1, 1), mode="replicate")[0])


def by_columns(field: torch.Tensor) -> Any:
    return mean_of_column_sums(field, torch.cat)


# Untuned, the padded kernel runs at a tenth of its speed on an H100.
TUNING = {"coordinate_descent_tuning": True, "max_autotune_pointwise": True}
SPELLINGS = [
    torch.compile(spelling, dynamic=False, fullgraph=True, options=TUNING)
    for spelling in (padded, by_columns)
]
