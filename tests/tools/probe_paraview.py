"""Run by pvpython: prints, as JSON, what ParaView finds in an index, or in several snapshots,
at the points given."""

import json
import sys

from paraview import servermanager, simple

reader = simple.OpenDataFile(sys.argv[2:])
scene = simple.GetAnimationScene()
scene.UpdateAnimationUsingDataTimeSteps()
found = {"times": list(scene.TimeKeeper.TimestepValues), "values": []}
probe = simple.ProbeLocation(Input=reader, ProbeType="Fixed Radius Point Source")
for time, x, y in json.loads(sys.argv[1]):
    probe.ProbeType.Center = [x, y, 0]
    probe.UpdatePipeline(time)
    data = servermanager.Fetch(probe).GetPointData()
    names = reader.CellData.keys()
    found["values"].append({name: data.GetArray(name).GetTuple(0) for name in names})
found["bounds"] = reader.GetDataInformation().GetBounds()
print(json.dumps(found))
