"""Compares what Tiled drew of an area with the area's own file.

    tiled_area.py AREA PICTURE
"""

import json
import sys
from pathlib import Path

from PIL import Image

SIDE = 16

locations = json.loads(Path(sys.argv[1], "area.json").read_text("utf-8"))["locations"]
west = min(place["at"][0] for place in locations)
north = max(place["at"][1] for place in locations)
picture = Image.open(sys.argv[2]).convert("RGBA")
for place in (place for place in locations if place["at"][2] == 0):
    left, top = SIDE * (place["at"][0] - west), SIDE * (north - place["at"][1])
    tile = picture.crop((left, top, left + SIDE, top + SIDE))
    assert tile.getextrema()[3][0] == 255, f"Tiled left a hole at {place['at']}"
    middle = tile.crop((3, 3, SIDE - 3, SIDE - 3))
    blue = sum(count for count, (r, g, b, _) in middle.getcolors() if b > r + 60 and b > g + 20)
    if place["kind"] == "water" and "down" not in place["exits"]:
        assert blue > 10, f"the water at {place['at']} is not drawn"
    elif place["kind"] in ("land", "coast"):
        assert blue < 10, f"the land at {place['at']} is drawn as water"
print("Tiled draws the area, with its water where the file has it")
