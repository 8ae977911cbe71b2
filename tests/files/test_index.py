"""The index's mesh, as any reader of XDMF takes it."""

from xml.etree import ElementTree

import h5py
import numpy as np

from program import snapshots, summary, write_config
from reference import assert_close


def test_the_mesh_is_each_snapshots_own_edges():
    """An origin and a spacing would be z, y, x to ParaView, but x, y, z to VisIt."""
    flow = {"grid": {"nx": 12, "ny": 5, "x": [-1, 2], "y": [3, 5]}, "solver": {"end_time": 0.01}}
    grids = ElementTree.parse(summary("-c", write_config(flow))["index"]).findall(".//Grid[Time]")
    for grid, path in zip(grids, snapshots(), strict=True):
        assert grid.find("Topology").attrib == {
            "TopologyType": "3DRectMesh",
            "Dimensions": "2 6 13",
        }
        assert grid.find("Geometry").get("GeometryType") == "VXVYVZ"
        x, y, z = grid.find("Geometry")
        for item, edges in ((x, np.linspace(-1, 2, 13)), (y, np.linspace(3, 5, 6))):
            name, dataset = item.text.split(":")
            assert name == path.name and int(item.get("Dimensions")) == len(edges)
            with h5py.File(path) as file:
                assert_close(file[dataset][()], edges, 1e-15)
        assert z.text == "-0.125 0.125"
