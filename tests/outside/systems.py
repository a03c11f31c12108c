"""Compares heights, cell size and position with GDAL and PROJ, over a matrix of coordinate systems,
units of height and ways of storing them.

    systems.py THALWEG SCRATCH
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import rasterio
from numpy.typing import NDArray
from rasterio.transform import Affine

THALWEG, SCRATCH = map(Path, sys.argv[1:])
WIDTH, HEIGHT, CELL_M = 24, 16, 30
SURVEY_FOOT_M = 1200 / 3937
# thalweg takes a scale within 1 % of true at face value, and a planet in degrees for a sphere.
CELL_TOLERANCE = 0.0101

# Each system, with the longitude and latitude of the map in it.
SYSTEMS: list[tuple[str, float, float]] = [
    ("EPSG:32618", -75, 44),
    ("EPSG:32755", 147, -42),
    ("EPSG:2263", -73.5, 40.8),
    ("EPSG:32039", -99, 31),
    ("EPSG:2222", -110, 33),
    ("EPSG:2314", -61.3, 10.5),
    ("EPSG:3167", 102, 4),
    ("EPSG:27700", -3, 56),
    ("EPSG:2056", 8.5, 47.3),
    ("EPSG:28992", 5.5, 52),
    ("EPSG:27572", 2, 46),
    ("EPSG:5514", 15, 50),
    ("EPSG:3035", 25, 70),
    ("EPSG:5070", -122, 48),
    ("EPSG:3413", -40, 62),
    ("EPSG:3031", 160, -85),
    ("EPSG:3857", 10, 60),
    ("EPSG:3395", -70, -50),
    ("EPSG:4087", 10, 60),
    ("EPSG:6933", 90, 65),
    ("EPSG:4326", 7, 46),
    ("EPSG:4269", -150, 64),
    ("EPSG:4301", 139, 35),
    ("EPSG:4230", -4, 40),
    ("ESRI:54009", 5, 50),
    ("ESRI:54008", 3, 40),
    ("ESRI:102003", -100, 40),
    ("+proj=merc +lat_ts=40 +datum=WGS84", 10, 65),
    ("+proj=utm +zone=18 +datum=WGS84 +units=km", -75, 44),
    ("+proj=tmerc +lon_0=9 +x_0=500000 +ellps=intl +units=us-ft", 9, 45),
    ("+proj=longlat +R=1737400", 10, 20),
    ("+proj=eqc +R=3396190", 137, 50),
]

# Each vertical system, with the metres in its unit.
VERTICAL_SYSTEMS = {5703: 1.0, 5773: 1.0, 6360: SURVEY_FOOT_M, 8052: SURVEY_FOOT_M, 8228: 0.3048}

ARC_INFO: list[tuple[str, float, float]] = [
    ("UTM\nZone 18\nDatum NAD83\nUnits METERS", 5e5, 49e5),
    ("UTM\nZone 34\nDatum WGS84\nUnits METERS\nYshift 10000000", 3e5, 62e5),
    ("ALBERS\nDatum NAD27\nUnits FEET\nParameters\n29 30 0\n45 30 0\n-96 0 0\n23 0 0\n0\n0", 1e6, 1e6),
    ("LAMBERT\nDatum NAD83\nUnits METERS\nParameters\n33 0 0\n45 0 0\n-97 0 0\n40 0 0\n9\n7", 0, 2e6),
    ("TRANSVERSE\nDatum ED50\nUnits METERS\nParameters\n0.9996\n9 0 0\n0 0 0\n500000\n0", 5e5, 5e6),
    ("MERCATOR\nDatum WGS84\nUnits METERS\nParameters\n-45 0 0\n40 30 0\n100\n200", 0, 7e6),
    ("POLAR\nDatum WGS84\nUnits METERS\nParameters\n-45 0 0\n-70 0 0\n0\n0", 1e5, 1e5),
]


@dataclass
class Case:
    """A file, the horizontal system that it is in, and the metres in a unit of its heights."""

    path: Path
    crs: pyproj.CRS
    unit_m: float


def land() -> NDArray[np.float64]:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    return np.asarray(20 + 3 * x + 5 * abs(y - 6) + x * y % 3, float)


def grid_at(crs: pyproj.CRS, longitude: float, latitude: float) -> Affine:
    if crs.is_geographic:
        return Affine(0.001, 0, longitude, 0, -0.001, latitude)
    step = round(CELL_M / crs.axis_info[0].unit_conversion_factor, 3)
    x, y = pyproj.Proj(crs)(longitude, latitude)
    return Affine(step, 0, round(x), 0, -step, round(y))


def write(name: str, crs: Any, grid: Affine, dtype: str = "float32", **options: Any) -> Path:
    path = SCRATCH / name
    with rasterio.open(
        path, "w", width=WIDTH, height=HEIGHT, count=1, dtype=dtype, crs=crs, transform=grid, **options
    ) as file:
        file.write(land().astype(dtype), 1)
    return path


def with_prj(name: str, text: str, grid: Affine) -> Path:
    path = write(f"{name}.asc", None, grid, driver="AAIGrid")
    path.with_suffix(".prj").write_text(text)
    return path


def unstated_unit_m(crs: pyproj.CRS) -> float:
    """Heights that state no unit are in feet where the coordinates are."""
    unit_m = float(crs.axis_info[0].unit_conversion_factor)
    return unit_m if abs(unit_m - 0.3048) < 0.001 else 1.0


def spellings(name: str, crs: pyproj.CRS, grid: Affine) -> Iterator[Path]:
    """One system in each of the ways in which programs store it."""
    source = ":".join(crs.list_authority(min_confidence=100)[0][:2]) if crs.to_authority(None, 100) else crs.to_wkt()
    for version in ["1.0", "1.1"]:
        yield write(f"{name}-geotiff-{version}.tif", source, grid, geotiff_version=version)
    if not crs.is_compound:
        yield write(f"{name}-esri.tif", source, grid, geotiff_keys_flavor="ESRI_PE")
    for dialect in ["WKT1_GDAL", "WKT1_ESRI", "WKT2_2015", "WKT2_2019"]:
        yield with_prj(f"{name}-{dialect}", crs.to_wkt(dialect, pretty="2019" in dialect), grid)


def cases() -> Iterator[Case]:
    for index, (text, longitude, latitude) in enumerate(SYSTEMS):
        crs = pyproj.CRS(text)
        grid = grid_at(crs, longitude, latitude)
        paths = list(spellings(f"{index}-{crs.to_epsg() or 'own'}", crs, grid))
        if text.startswith("+"):
            paths.append(with_prj(f"{index}-proj", text, grid))
        yield from (Case(path, crs, unstated_unit_m(crs)) for path in paths)
    for text, longitude, latitude in [SYSTEMS[0], SYSTEMS[2], ("EPSG:4269", -100, 40)]:
        crs = pyproj.CRS(text)
        grid = grid_at(crs, longitude, latitude)
        for code, unit_m in VERTICAL_SYSTEMS.items():
            name, compound = f"{text[5:]}+{code}", f"{text}+{code}"
            yield from (Case(path, crs, unit_m) for path in spellings(name, pyproj.CRS(compound), grid))
            with rasterio.open(path := write(f"{name}-scaled.tif", compound, grid, "int16"), "r+") as file:
                file.scales, file.offsets = [0.1], [100]
            yield Case(path, crs, unit_m)
    for index, (text, x, y) in enumerate(ARC_INFO):
        path = with_prj(f"arc-info-{index}", f"Projection {text}\n", Affine(30, 0, x, 0, -30, y))
        with rasterio.open(path) as file:
            crs = pyproj.CRS(file.crs.to_wkt())
        yield Case(path, crs, unstated_unit_m(crs))
    yield from encodings()


def encodings() -> Iterator[Case]:
    crs = pyproj.CRS(SYSTEMS[0][0])
    grid = grid_at(crs, *SYSTEMS[0][1:])
    for dtype in ["uint8", "int16", "float32"]:
        for options in [{}, {"endianness": "big", "bigtiff": "yes"}]:
            name = f"white-{dtype}-{len(options)}.tif"
            yield Case(write(name, crs, grid, dtype, photometric="miniswhite", **options), crs, 1)
    for unit, unit_m in {"ft": 0.3048, "US survey foot": SURVEY_FOOT_M, "cm": 0.01}.items():
        with rasterio.open(path := write(f"band-in-{unit}.tif", crs, grid), "r+") as file:
            file.units = [unit]
        yield Case(path, crs, unit_m)


def on_planet(crs: pyproj.CRS, grid: Affine, columns: list[float], rows: list[float]) -> Any:
    """The longitudes and latitudes, in degrees, of some points of a grid."""
    x, y = grid * (np.array(columns), np.array(rows))
    return (x, y) if crs.is_geographic else pyproj.Proj(crs)(x, y, inverse=True)


def true_cell_m(crs: pyproj.CRS, grid: Affine) -> NDArray[np.float64]:
    x, y, geod = WIDTH / 2, HEIGHT / 2, crs.get_geod()
    assert geod
    starts, ends = on_planet(crs, grid, [x - 0.5, x], [y, y - 0.5]), on_planet(crs, grid, [x + 0.5, x], [y, y + 0.5])
    return np.asarray(geod.inv(*starts, *ends)[2])


def is_same_place(source: pyproj.CRS, ours: pyproj.CRS, grid: Affine, within_m: float = 0.3) -> bool:
    """Whether the same coordinates mean the same place in both systems."""
    if source.ellipsoid and source.ellipsoid.semi_major_metre > 6e6:
        to_wgs_84 = [pyproj.Transformer.from_crs(crs, 4326, always_xy=True) for crs in [source, ours]]
        places = [transformer.transform(grid.c, grid.f) for transformer in to_wgs_84]
    else:
        places = [np.ravel(on_planet(crs, grid, [0], [0])) for crs in [source, ours]]
    return bool(np.allclose(*places, rtol=0, atol=within_m / 111_195))


def compare(case: Case) -> None:
    world = SCRATCH / f"{case.path.stem}.world"
    command = [str(THALWEG), "generate", "--json", "-o", str(world), "--heightmap", str(case.path)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    assert not any("cell_size_m" in note for note in report["assumed"]), report["assumed"]
    with rasterio.open(case.path) as theirs, rasterio.open(world / "layers" / "elevation.tif") as ours:
        heights_m = (theirs.read(1) * theirs.scales[0] + theirs.offsets[0]) * case.unit_m
        assert np.allclose(ours.read(1), heights_m, rtol=1e-6), "heights"
        assert np.allclose(ours.bounds, theirs.bounds, rtol=0, atol=ours.res[0] / 1e4), "bounds"
        grid, layers = theirs.transform, pyproj.CRS(ours.crs.to_wkt(version="WKT2_2019"))
    true_m = true_cell_m(case.crs, grid)
    assert np.allclose(report["cell_size_m"], true_m, rtol=CELL_TOLERANCE), f"cells are {true_m}"
    assert not layers.is_compound, "the layers are in metres, but keep a vertical system"
    assert is_same_place(case.crs, layers, grid), "the layers' system"
    named = json.loads((world / "rivers.geojson").read_text()).get("crs")
    name = named["properties"]["name"] if named else "EPSG:4326"
    # A PROJ string has one shift for a whole datum, where PROJ itself has a better one for each country.
    within_m = 10 if "+towgs84" in name else 0.3
    assert is_same_place(case.crs, pyproj.CRS(name), grid, within_m), "the vectors' system"


def main() -> None:
    all_cases, faults = list(cases()), 0
    for case in all_cases:
        try:
            compare(case)
        except AssertionError as error:
            print(f"{case.path.name}: {error}")
            faults += 1
    print(f"GDAL and PROJ agree on {len(all_cases) - faults} of {len(all_cases)} georeferenced files")
    sys.exit(faults > 0)


main()
