"""A clean config as a person types it, and what the program makes of one."""

from pathlib import Path

from program import flowinit

CLEAN = """\
# A shear flow beside a wall.
grid = { nx = 20; ny = 10; x = [-1.0, 1.0]; };
gas = { gamma = 1.25; };
initial = {
  regions = ({ density = 3.0; pressure = 1.0; velocity_x = "tanh(y)"; });
};
boundary = { top = "wall"; };
solver = { end_time = 0.01; flux = "hll"; };
output = { fields = ["pressure", "density"]; };
"""


def saved(text, path="flow.cfg"):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def resolved(*arguments):
    return flowinit("--check", *arguments).stdout
