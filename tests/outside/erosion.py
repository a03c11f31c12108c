"""Measures erosion with the yardsticks texture.py and realism.py, which must be on the path.

Usage: erosion.py THALWEG SCRATCH
"""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import realism
import texture
import tifffile
from PIL import Image
from scipy import ndimage

MOST_SCARS = 60
SEA = 4


def generate(*options):
    subprocess.run([thalweg, "generate", "-q", "-o", world, *options], check=True, stdout=subprocess.DEVNULL)
    return world / "layers" / "ground.tif"


def paint(side=256):
    """An island of soft dabs in 8 bits, with two ranges."""
    y, x = np.mgrid[:side, :side]
    shades = np.zeros((side, side))
    strokes = [
        ([(60, 80), (120, 60), (190, 90), (190, 170), (110, 190), (90, 130), (150, 130)], 48, 9),
        ([(65, 75), (110, 62), (160, 80), (195, 120)], 17, 75),
        ([(105, 180), (140, 190), (175, 170)], 14, 50),
    ]
    for points, radius, strength in strokes:
        for start, end in pairwise(points):
            dabs = int(np.hypot(*np.subtract(end, start)) / radius * 2.2) + 1
            for at_x, at_y in np.linspace(start, end, dabs, endpoint=False):
                shades += strength * np.clip(1 - (np.hypot(x - at_x, y - at_y) / radius) ** 2, 0, 1) ** 2
    return np.clip(np.round(shades), 0, 255).astype(np.uint8)


thalweg, scratch = sys.argv[1], Path(sys.argv[2])
world = scratch / "world"
for size, width_km in [(648, 4), (648, 58.32), (1000, 400)]:
    options = ["--size", str(size), "--set", f"world.width_km={width_km}"]
    scars = [texture.scars(*texture.read(generate("--seed", str(seed), *options))) for seed in range(1, 8)]
    print(f"cells of {1000 * width_km / size:.0f} m: a median of {np.median(scars):.0f} scars, and at most {max(scars):.0f}")
    assert np.median(scars) <= MOST_SCARS

Image.fromarray(paint()).save(scratch / "painting.png")
for amount in [0.3, 0.7, 1]:
    ground = generate("--heightmap", scratch / "painting.png", "--size", "768", "--set", f"heightmap.erosion={amount}")
    sea_level = str(json.loads((world / "report.json").read_text("utf-8"))["sea_level_m"])
    fit = json.loads(subprocess.check_output([sys.executable, realism.__file__, ground, "--sea", sea_level, "--json"]))
    painted, is_land = paint().repeat(3, 0).repeat(3, 1), tifffile.imread(ground.with_name("water.tif")) != SEA
    coast = (is_land & (painted > 0)).sum() / (is_land | (painted > 0)).sum()
    broad = [ndimage.gaussian_filter(it.astype(float), 6)[is_land] for it in (painted, tifffile.imread(ground))]
    likeness = np.corrcoef(broad)[0, 1]
    print(f"erosion {amount}: concavity {fit['concavity']:.2f}, coast {100 * coast:.1f} %, correlation {likeness:.3f}")
    assert fit["concavity"] > 0.2 and coast >= 0.98 and likeness > 0.9
