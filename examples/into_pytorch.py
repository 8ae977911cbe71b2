"""Fields into PyTorch with no copy, on whichever device the flow is: a set of training frames."""

import torch

import flowinit

frames = []
with flowinit.Simulation("kelvin_helmholtz.cfg", {"grid.nx": 128, "grid.ny": 128}) as flow:
    for n in range(1, 9):
        flow.advance(0.05 * n)
        names = ("density", "velocity_x", "velocity_y", "pressure")
        fields = [torch.as_tensor(flow.view(name)) for name in names]
        frames.append(torch.stack(fields))  # a copy, since the next step changes the views
        torch.get_device_module(fields[0].device).synchronize()
    mass = flow.summary()["totals"]["final"]["mass"]

batch = torch.stack(frames)
print(f"{tuple(batch.shape)} on {batch.device}")
print(f"mass {mass:.12f}, and by PyTorch {batch[-1, 0].mean():.12f}")
