"""Compares thalweg's reading and writing of GIS files with GDAL's.

    gis.py THALWEG SCRATCH [DEM...]
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio
import rasterio
import shapely
import tifffile
from numpy.typing import NDArray
from rasterio.crs import CRS
from rasterio.transform import Affine, rowcol
from rasterio.warp import transform

THALWEG, SCRATCH, *DEMS = map(Path, sys.argv[1:])
LAKE, SALT_PAN = 3, 5
UTM = Affine(30, 0, 300_000, 0, -20, 5_000_000)
LAKES_KEPT = ["--set=carve.method=none", "--set=lakes.min_area_km2=0"]


def land() -> NDArray[np.float64]:
    """Lopsided, and so rough that lakes touch at corners and have islands."""
    y, x = np.mgrid[:45, :70]
    noise = np.random.default_rng(1).integers(0, 40, x.shape)
    return np.asarray(np.round(20 + 0.5 * x + 0.2 * y + noise), float)


def write(name: str, dtype: str = "float32", **options: Any) -> Path:
    path = SCRATCH / name
    profile = {"driver": "GTiff", "count": 1, "crs": "EPSG:32619", "transform": UTM} | options
    with rasterio.open(path, "w", width=70, height=45, dtype=dtype, **profile) as file:
        for band in file.indexes:
            file.write((land() + band - 1).astype(dtype), band)
    return path


def variants() -> Iterator[Path]:
    tiles: dict[str, Any] = {"tiled": True, "blockxsize": 32, "blockysize": 16}
    for dtype in ["uint8", "int16", "uint16", "int32", "uint32", "int64", "float64"]:
        yield write(f"{dtype}.tif", dtype, compress="lzw", predictor=2, endianness="big", **tiles)
    for method in ["lzw", "deflate", "zstd"]:
        yield write(f"{method}.tif", compress=method, predictor=2, blockysize=7)
        yield write(f"{method}-float.tif", compress=method, predictor=3, bigtiff="yes", **tiles)
    yield write("packbits.tif", compress="packbits", endianness="big", bigtiff="yes")
    yield write("half.tif", nbits=16, compress="deflate", predictor=3)
    yield write("cloud.tif", driver="COG", blocksize=16)
    yield write("pixels.tif", count=2, compress="deflate", predictor=3, **tiles)
    yield write("planes.tif", count=2, interleave="band", **tiles)
    yield write("plane-strips.tif", count=3, interleave="band", blockysize=7)
    yield write("world-file.tif", profile="baseline", tfw="yes", crs=None)
    yield write("degrees.tif", crs="EPSG:4258", transform=Affine(0.001, 0, 7, 0, -0.001, 46))
    yield write("mercator.tif", crs="EPSG:3857")
    yield write("nowhere.tif", crs=None)
    yield write("grid.asc", driver="AAIGrid", crs="EPSG:2193")
    for index, projection in enumerate([
        "+proj=lcc +lat_0=40 +lon_0=-96 +lat_1=33 +lat_2=45 +x_0=100 +y_0=200 +ellps=GRS80",
        "+proj=aea +lat_0=23 +lon_0=-95 +lat_1=29 +lat_2=44 +datum=NAD83",
        "+proj=laea +lat_0=12 +lon_0=11 +x_0=4000 +R=6371000",
        "+proj=stere +lat_0=-90 +lat_ts=-72 +lon_0=10 +datum=WGS84",
        "+proj=utm +zone=33 +south +ellps=intl +towgs84=-80,-90,-120",
    ]):
        yield write(f"own-projection-{index}.tif", crs=projection)
    with rasterio.open(path := write("scaled.tif", "int16"), "r+") as file:
        file.scales, file.offsets = [0.5], [100]
        file.update_tags(AREA_OR_POINT="Point")
    yield path


def refusals() -> Iterator[tuple[Path, str]]:
    yield write("lerc.tif", compress="lerc"), "LERC"
    yield write("rotated.tif", transform=UTM * Affine.rotation(10)), "rotated"
    with rasterio.open(path := write("masked.tif"), "r+") as file:
        file.write_mask(land() > 40)
    yield path, "mask"
    with rasterio.open(write("full.tif", tiled=True, blockxsize=16, blockysize=16)) as full:
        rasterio.open(path := SCRATCH / "holey.tif", "w", sparse_ok=True, **full.profile).close()
    yield path, "sparse"


def generate(name: str, *arguments: str) -> tuple[Path, subprocess.CompletedProcess[str]]:
    world = SCRATCH / f"{name}.world"
    command = [str(THALWEG), "generate", "-o", str(world), *arguments]
    return world, subprocess.run(command, capture_output=True, text=True, check=False)


def compare_import(source: Path, world: Path) -> None:
    layer = world / "layers" / "elevation.tif"
    with rasterio.open(source) as theirs, rasterio.open(layer) as ours:
        heights = theirs.read(1, masked=True) * theirs.scales[0] + theirs.offsets[0]
        known = ~np.ma.getmaskarray(heights)
        assert np.array_equal(ours.read(1)[known], heights[known].astype("float32")), "heights"
        assert np.array_equal(ours.read(1), tifffile.imread(layer), equal_nan=True), "tifffile"
        assert np.isnan(ours.read(1)[0]).tolist() == (~known[0]).tolist(), "no-data"
        assert np.allclose(ours.bounds, theirs.bounds, rtol=0, atol=ours.res[0] / 1e4), "position"
        if theirs.crs and theirs.crs.to_proj4():
            assert ours.crs.to_proj4() == theirs.crs.to_proj4(), "coordinate system"


def compare_vectors(world: Path) -> None:
    """Every lake covers exactly its cells, and every river starts in or beside water."""
    with rasterio.open(world / "layers" / "water.tif") as layer:
        water, crs, grid = layer.read(1), layer.crs, layer.transform

    def shapes(name: str) -> Any:
        about, _, geometry, _ = pyogrio.raw.read(world / f"{name}.geojson")
        own = CRS.from_user_input(about["crs"])
        found = shapely.from_wkb(geometry)
        assert shapely.is_valid(found).all(), f"{name} are not valid"
        if not (crs and crs.to_proj4()):
            assert not own.to_proj4(), f"{name} claim a place that the layers lack"
            return found
        return shapely.transform(found, lambda xy: np.transpose(transform(own, crs, *xy.T)))

    lakes, cell = shapes("lakes"), abs(grid.determinant)
    rows, columns = np.nonzero(np.isin(water, [LAKE, SALT_PAN]))
    assert abs(shapely.area(lakes).sum() / cell - len(rows)) <= len(rows) / 500, "area of lakes"
    middles = shapely.points(*(grid * (columns + 0.5, rows + 0.5)))
    assert len(shapely.STRtree(middles).query(lakes, "contains")[1]) == len(rows), "place of lakes"
    for polygon in shapely.get_parts(lakes):
        assert polygon.exterior.is_ccw and not any(hole.is_ccw for hole in polygon.interiors)
    sources = shapely.get_coordinates(shapely.get_point(shapes("rivers"), 0))
    assert len(sources) > 0, "no rivers"
    for row, column in zip(*rowcol(grid, *sources.T), strict=True):
        assert water[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any(), "rivers"
    reaches = [f["properties"] for f in json.loads((world / "rivers.geojson").read_text())["features"]]
    assert all(r["downstream"] is None or r["id"] < r["downstream"] < len(reaches) for r in reaches)


def main() -> None:
    sources = [*variants(), *DEMS]
    for source in sources:
        options = [] if source in DEMS else LAKES_KEPT
        world, run = generate(source.name, "--heightmap", str(source), *options)
        assert run.returncode == 0, run.stderr
        try:
            compare_import(source, world)
            compare_vectors(world)
        except AssertionError as error:
            raise AssertionError(source.name) from error
    for source, cause in refusals():
        _, run = generate(source.name, "--heightmap", str(source))
        assert run.returncode == 2 and cause in run.stderr.replace(source.name, ""), source
    # A meander may carry a junction two cells from its own.
    compare_vectors(generate("invented", "--size", "200x120", "--set=rivers.meanders=false", *LAKES_KEPT)[0])
    print(f"GDAL agrees on {len(sources)} elevation files")


main()
