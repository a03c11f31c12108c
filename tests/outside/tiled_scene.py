"""Has Tiled draw an exported scene, and checks that its water lies where its pictures have water.

    tiled_scene.py FOLDER
"""

import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter, ImageStat

folder = Path(sys.argv[1])


def draw(layer):
    picture = f"{folder}-{layer}.png"
    subprocess.run(["tmxrasterizer", "--show-layer", layer, folder / "map.tmj", picture], check=True)
    return Image.open(picture).convert("RGBA")


def mask(channel):
    return channel.point(lambda value: 255 if value > 8 else 0)


def share(picture):
    return ImageStat.Stat(picture).mean[0] / 255


scenery, preview, waters = draw("scenery"), draw("preview"), draw("waters")
for name, drawn in [("scenery", scenery), ("preview", preview)]:
    written = Image.open(folder / f"{name}.png").convert("RGBA")
    assert drawn.size == written.size, f"Tiled's map is {drawn.size}, and {name}.png {written.size}"
    difference = ImageChops.difference(drawn, written).convert("L")
    assert share(mask(difference)) < 0.01, f"Tiled does not lay {name}.png over the map"

# The preview differs from the scenery in the water, and in a few small bodies.
wet = mask(ImageChops.difference(scenery, preview).convert("L"))
outlined = mask(waters.getchannel("A")).filter(ImageFilter.MaxFilter(5))
assert share(wet) > 0.03, "the preview has no water"
inside = share(ImageChops.multiply(wet, outlined)) / share(wet)
assert inside > 0.85, f"only {inside:.0%} of the water is in Tiled's objects"
assert share(outlined) < 2.5 * share(wet), "Tiled's objects cover far more than the water"
print(f"Tiled draws the scene {folder}, with {inside:.0%} of its water inside the water's objects")
