"""The eight-neighbour filter for torch.compile, which fuses the padding into one kernel."""

from typing import Any

import torch
from numpy.typing import NDArray

VERSION = torch.__version__


def upload(values: NDArray[Any], backend: str) -> torch.Tensor:
    return torch.from_numpy(values).to(backend)


def download(field: torch.Tensor) -> Any:
    return field.cpu().numpy()


def wait(field: torch.Tensor) -> None:
    torch.get_device_module(field.device).synchronize()


def mean_of_neighbors(field: torch.Tensor) -> torch.Tensor:
    padded = torch.nn.functional.pad(field[None], (1, 1, 1, 1), mode="replicate")[0]
    ny, nx = field.shape
    views = [padded[j : j + ny, i : i + nx] for j in range(3) for i in range(3) if (j, i) != (1, 1)]
    return sum(views[1:], views[0]) * 0.125


# A second shape would otherwise get a slower kernel that handles any size.
one_pass = torch.compile(mean_of_neighbors, dynamic=False, fullgraph=True)
