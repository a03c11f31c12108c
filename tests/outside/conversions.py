"""Runs the GDAL command that each refusal offers, and checks that thalweg reads its result.

    conversions.py THALWEG SCRATCH
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import Affine

THALWEG, SCRATCH = map(Path, sys.argv[1:])
LAND = np.add.outer(np.arange(32) // 8, np.arange(48) // 4) + 1
# The options of gdal_translate that make each file.
OTHER_FORMATS = {
    "a.img": "-of HFA",
    "b.bil": "-of EHdr",
    "c.raw": "-of ENVI",
    "d.nc": "-of netCDF",
    "e.xyz": "-of XYZ",
    "points.asc": "-of XYZ",
    "f.bt": "-of BT",
    "g.grd": "-of GSAG",
    "h.sdat": "-of SAGA",
    "i.gpkg": "-of GPKG",
    "j.vrt": "-of VRT",
    "k.rst": "-of RST",
    "lerc.tif": "-co COMPRESS=LERC",
    "lzma.tif": "-co COMPRESS=LZMA",
    "jpeg.tif": "-ot Byte -co COMPRESS=JPEG -co JPEG_QUALITY=100",
    "4-bit.tif": "-ot Byte -co NBITS=4",
    "12-bit.tif": "-ot UInt16 -co NBITS=12",
    "bands.tif": "-b 1 -b 1 -b 1 -b 1 -b 1",
    "masked.tif": "-mask 1 --config GDAL_TIFF_INTERNAL_MASK YES",
    "grads.tif": "-a_srs EPSG:4807 -a_ullr 1 50.032 1.048 50",
    "it's $HOME; a.img": "-of HFA",
    "-dash.img": "-of HFA",
}


def write(name: str, grid: Affine) -> None:
    profile = {"width": 48, "height": 32, "count": 1, "dtype": "uint8", "crs": "EPSG:32619"}
    with rasterio.open(name, "w", transform=grid, **profile) as file:
        file.write(LAND, 1)


def refused_files() -> Iterator[str]:
    grid = Affine(30, 0, 300_000, 0, -30, 5_000_000)
    write("source.tif", grid)
    for name, options in OTHER_FORMATS.items():
        command = ["gdal_translate", "-q", "-ot", "Float32", *options.split()]
        subprocess.run([*command, "source.tif", f"./{name}"], check=True)
        yield name
    write("rotated.tif", grid * Affine.rotation(10))
    yield "rotated.tif"
    write("palette.tif", grid)
    with rasterio.open("palette.tif", "r+") as file:
        file.write_colormap(1, {index: (index, 0, 255 - index) for index in range(256)})
    yield "palette.tif"


def generate(name: str) -> subprocess.CompletedProcess[str]:
    command = [str(THALWEG), "generate", f"--heightmap={name}", f"--output={name}.world"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def main() -> None:
    os.chdir(SCRATCH)
    tried = 0
    for name in refused_files():
        refusal = generate(name)
        commands = re.findall("`(gdal[^`]*)`", refusal.stderr)
        assert refusal.returncode == 2 and commands, f"{name}: {refusal.stderr}"
        converted = f"{Path(name).stem}-converted.tif"
        for command in commands:
            subprocess.run(command, shell=True, check=True, capture_output=True)
            run = generate(converted)
            assert run.returncode == 0, f"{command}: {run.stderr}"
            with rasterio.open(f"{converted}.world/layers/elevation.tif") as layer:
                heights = layer.read(1)
            assert (np.nanmin(heights), np.nanmax(heights)) == (1, 15), command
            assert command.startswith("gdalwarp") or np.allclose(heights, LAND, atol=1), command
            os.remove(converted)
            shutil.rmtree(f"{converted}.world")
            tried += 1
    print(f"All {tried} offered commands work")


main()
