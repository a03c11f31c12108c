"""Reads our EXR with the OpenEXR library, and compares it with the 16-bit heights.

    exr.py GODOT_FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
import OpenEXR

GODOT = Path(sys.argv[1])

figures = json.loads((GODOT / "terrain.json").read_text("utf-8"))
values = np.fromfile(GODOT / figures["tiles"][0]["height"], "<u2").reshape(-1, figures["width"])
step = (figures["max_m"] - figures["min_m"]) / 65535
with OpenEXR.File(str(GODOT / "height.exr")) as exr:
    metres = exr.channels()["RGB"].pixels
    assert metres.dtype == np.float32 and metres.shape == (*values.shape, 3)
    assert np.abs(metres - (figures["min_m"] + values * step)[..., None]).max() < step
print("OpenEXR reads the heights")
