"""Reads each file of ../shared/cases/heightmaps, and compares it with the right result listed there.

    check_heightmaps.py THALWEG CASES SCRATCH
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from PIL import Image

THALWEG, CASES, SCRATCH = map(Path, sys.argv[1:])

# The width and height of a cell, and the highest peak, in metres.
SCALES: dict[str, tuple[float, float, float]] = {
    "metres-across-feet-up.asc": (30, 30, 286),
    "arcinfo-zunits-feet.asc": (30, 30, 286),
    "feet-across-metres-up.asc": (3.05, 3.05, 938),
    "wkt2-compound.asc": (30, 30, 286),
    "scaled-with-vertical-crs.tif": (30, 30, 193.8),
    "feet-geotiff-1.1.tif": (3.05, 3.05, 286),
    "feet-nad27.tif": (3.05, 3.05, 286),
    "feet-up-8052.tif": (3, 3, 286),
    "mercator-esri.tif": (30, 30, 938),
    "equirectangular.tif": (30, 60, 938),
    "moon.tif": (28.5, 30.3, 938),
    "min-is-white.tif": (30, 30, 938),
    "arcinfo-utm.asc": (30, 30, 938),
    "proj-string.asc": (30, 30, 938),
    "grass.asc": (30, 30, 938),
    "palette.tif": (30, 30, 234),
    "fuji-terrain-rgb.png": (30, 30, 3750),
    "terrain3d-mountain1.exr": (30, 30, 2010),
    "irrlicht.bmp": (30, 30, 251 / 255 * 2000),
}


def generate(name: str, *options: str) -> Path:
    world = SCRATCH / name
    command = [str(THALWEG), "generate", "-q", "--heightmap", str(CASES / name), "-o", str(world)]
    subprocess.run([*command, *options], check=True, capture_output=True)
    return world


def geokeys(world: Path) -> dict[str, Any]:
    with tifffile.TiffFile(world / "layers" / "elevation.tif") as layer:
        return layer.geotiff_metadata or {}


def longitudes(coordinates: list[Any]) -> list[float]:
    if isinstance(coordinates[0], list):
        return [longitude for part in coordinates for longitude in longitudes(part)]
    return [coordinates[0]]


def check_lossy_webp() -> None:
    """The `image` crate cannot write lossy WebP, so `cargo test` does not cover it."""
    y, x = np.mgrid[:128, :128]
    inland = 40 - np.hypot(x - 60, y - 66)
    Image.fromarray(np.where(inland > 0, 120 + inland, 51).astype("uint8")).save(SCRATCH / "island.webp")
    world = SCRATCH / "island"
    command = [str(THALWEG), "generate", "-q", "--heightmap", str(SCRATCH / "island.webp"), "-o", str(world)]
    subprocess.run(command, check=True, capture_output=True)
    sea_m = tifffile.imread(world / "layers" / "elevation.tif")[inland < -2]
    assert np.ptp(sea_m) == 0, "the sea around a lossy WebP island is not level"


def main() -> None:
    check_lossy_webp()
    for name, expected in SCALES.items():
        report = json.loads((generate(name) / "report.json").read_text())
        peak_m = tifffile.imread(SCRATCH / name / "layers" / "elevation.tif").max()
        found = [*report["cell_size_m"], peak_m]
        assert np.allclose(found, expected, rtol=0.01), f"{name}: {found} for {expected}"

    assert "Datum = D_Tokyo" in geokeys(generate("tokyo-datum.asc"))["GeogCitationGeoKey"]
    assert geokeys(generate("wkt2-2015.asc"))["GeographicTypeGeoKey"] == 4326
    assert geokeys(SCRATCH / "arcinfo-utm.asc")["ProjectedCSTypeGeoKey"] == 26918

    for name, sides in [("antimeridian.tif", {False, True}), ("longitude-200.tif", {False})]:
        rivers = json.loads((generate(name) / "rivers.geojson").read_text())["features"]
        found = longitudes([river["geometry"]["coordinates"] for river in rivers])
        assert max(map(abs, found)) <= 180 and {east > 0 for east in found} == sides, name

    # With shade 51 at 0 m, the middle of the North Sea is sea and the Highlands are land.
    britain = generate("azgaar-britain.png", "--set=heightmap.min_m=-500", "--set=heightmap.max_m=2000")
    is_sea = tifffile.imread(britain / "layers" / "water.tif") == 4
    assert is_sea[90, 240] and not is_sea[80, 140], "Britain"

    try:
        generate("swapped-ncols-nrows.asc")
    except subprocess.CalledProcessError as refusal:
        assert b"swap ncols and nrows" in refusal.stderr
    else:
        raise AssertionError("swapped-ncols-nrows.asc was read")
    print("The heightmaps that used to be misread are read rightly")


main()
