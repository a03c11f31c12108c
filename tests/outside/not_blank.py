"""Looks at what Tiled drew, since it exits with 0 even when it draws nothing.

    not_blank.py PICTURE
"""

import sys

from PIL import Image

picture = Image.open(sys.argv[1]).convert("RGBA")
assert picture.getextrema()[3][0] == 255, "Tiled left holes"
assert len(picture.getcolors(1 << 24)) > 30, "Tiled drew next to nothing"
print("Tiled draws the map")
