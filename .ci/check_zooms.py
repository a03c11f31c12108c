"""Zooms into every kind of place, and compares each zoom with its parent from the files alone.

It also shrinks real mountains eight times, zooms them back, and compares their texture with the truth.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage

STREAM, RIVER, LAKE, SEA, SALT_PAN, OUTSIDE = 1, 2, 3, 4, 5, 255
MOST_RMS = 0.03
LEVEL_LAND_RMS_M = 1.0
MOST_DISCHARGE_ERROR = 0.05
MOST_OVERLAP_M = 0.1
BAND_RATIOS = (0.6, 1.6)
MOUNTAINS = ["andes-chile", "appalachians", "bigtujunga", "highlands", "himalaya-everest", "norway", "rockies"]


def layer(world: Path, name: str) -> np.ndarray:
    return tifffile.imread(world / "layers" / f"{name}.tif")


def heights(world: Path) -> np.ndarray:
    """The ground, or the water's level where that is all that a survey gave."""
    surface = layer(world, "surface")
    return np.where(layer(world, "elevation") == surface, surface, layer(world, "ground"))


def block_means(values: np.ndarray, factor: int) -> np.ndarray:
    rows, columns = (side // factor for side in values.shape)
    return values.reshape(rows, factor, columns, factor).mean(axis=(1, 3), dtype=float)


def places(world: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Each kind of place, with the rows and columns of its cells."""
    water, ground = layer(world, "water"), layer(world, "ground")
    corners = np.zeros(water.shape, bool)
    corners[:: water.shape[0] - 1, :: water.shape[1] - 1] = True

    def border(kind: int) -> np.ndarray:
        return ndimage.binary_dilation(water == kind) & (water != kind) & (water != OUTSIDE)

    kinds = {
        "coast": border(SEA),
        "lake": border(LAKE),
        "pan": water == SALT_PAN,
        "below-sea": (ground < 0) & (water != SEA),
        "river": water == RIVER,
        "corner": corners & (water != OUTSIDE),
        "no-data": border(OUTSIDE),
    }
    return ((kind, np.argwhere(cells)) for kind, cells in kinds.items() if cells.any())


class Checker:
    def __init__(self, thalweg: Path, scratch: Path, shared: Path) -> None:
        self.thalweg, self.scratch, self.shared = thalweg, scratch, shared
        self.random = np.random.default_rng(1)
        self.failures = 0

    def run(self, *arguments: object) -> None:
        subprocess.run([str(part) for part in (self.thalweg, "--quiet", *arguments)], check=True)

    def judge(self, holds: bool, figure: str) -> str:
        self.failures += not holds
        return figure if holds else f"FAILED {figure}"

    def zoom(self, parent: Path, region: tuple[int, int, int], factor: int, name: str) -> Path:
        child = self.scratch / name
        self.run("zoom", parent, "--region", ",".join(map(str, region)), "--factor", factor, "-o", child)
        return child

    def laws(self, world: Path) -> str:
        tools = self.shared / "tools"
        checks = [(self.thalweg, "check"), (sys.executable, tools / "audit.py"), (sys.executable, tools / "river_lines.py")]
        runs = [subprocess.run([*map(str, check), str(world)], check=False, capture_output=True, text=True) for check in checks]
        faults = "".join(run.stdout + run.stderr for run in runs if run.returncode)
        return self.judge(not faults, f"laws {faults or 'hold'}")

    def means(self, parent: Path, child: Path, cells: tuple[slice, slice], factor: int) -> str:
        old = heights(parent)[cells]
        error = np.sqrt(np.nanmean((block_means(heights(child), factor) - old) ** 2))
        relief = np.nanmax(old) - np.nanmin(old)
        # Beaches and river banks have some height, however level the land is.
        return self.judge(error < max(MOST_RMS * relief, LEVEL_LAND_RMS_M), f"RMS {error:.2f} of {relief:.0f} m")

    def main_river(self, parent: Path, child: Path, cells: tuple[slice, slice]) -> str:
        """A junction within a cell of the rim may fall on either side of it."""

        def greatest(world: Path, part: tuple[slice, slice], kinds: list[int]) -> float:
            return float(layer(world, "discharge")[part][np.isin(layer(world, "water")[part], kinds)].max(initial=0))

        inner, outer = (tuple(slice(max(0, side.start - by), side.stop + by) for side in cells) for by in (-1, 1))
        least, old, most = (greatest(parent, (part[0], part[1]), [RIVER]) for part in (inner, cells, outer))
        new = greatest(child, np.s_[:, :], [STREAM, RIVER])
        holds = not least or least * (1 - MOST_DISCHARGE_ERROR) <= new <= most * (1 + MOST_DISCHARGE_ERROR)
        return self.judge(holds, f"river {new:.4g} of {old:.4g} m³/s") if least else "no river"

    def overlap(self, parent: Path, child: Path, region: tuple[int, int, int], factor: int) -> str:
        x, y, side = region
        shift = side // 3
        if x < shift or y < shift or np.isnan(layer(parent, "ground")[y : y + side - shift, x : x + side - shift]).all():
            return "no neighbour"
        other = layer(self.zoom(parent, (x - shift, y - shift, side), factor, "other"), "elevation")
        cut = shift * factor
        apart = np.nanmax(np.abs(other[cut:, cut:] - layer(child, "elevation")[:-cut, :-cut]))
        return self.judge(apart <= MOST_OVERLAP_M, f"overlap {apart:g} m")

    def window(self, parent: Path, kind: str, cells: np.ndarray, name: str) -> Path:
        row, column = self.random.choice(cells)
        side, factor = int(self.random.integers(14, 30)), int(self.random.choice([4, 6, 8, 11, 16]))
        report = json.loads((parent / "report.json").read_text("utf-8"))
        x, y = (
            int(np.clip(at - self.random.integers(side), 0, whole - side))
            for at, whole in ((column, report["width"]), (row, report["height"]))
        )
        child, part = self.zoom(parent, (x, y, side), factor, name), np.s_[y : y + side, x : x + side]
        figures = [self.laws(child), self.means(parent, child, part, factor), self.main_river(parent, child, part)]
        if kind in ("river", "lake"):
            figures.append(self.overlap(parent, child, (x, y, side), factor))
        print(f"{parent.name} {kind} --region {x},{y},{side} --factor {factor}:", ", ".join(figures), flush=True)
        return child

    def windows(self, count: int) -> None:
        sources: dict[str, tuple[object, ...]] = {
            "continent": ("--size", 512),
            "desert": ("--preset", "desert-basin", "--size", 384),
            "rhine": ("--heightmap", self.shared / "dems/rhine_elv0.tif"),
            "earth": ("--heightmap", self.shared / "land/earth.tif", "--set", "world.planet=false"),
        }
        for name, source in sources.items():
            parent = self.scratch / name
            self.run("generate", *source, "-o", parent)
            for kind, cells in places(parent):
                for _ in range(count):
                    child = self.window(parent, kind, cells, f"{name}-{kind}")
                    again = dict(places(child)).get(kind)
                    if name in ("continent", "desert") and again is not None:
                        self.window(child, kind, again, "again")

    def textures(self) -> None:
        sys.path.insert(0, str(self.shared / "tools"))
        import texture

        for name in MOUNTAINS:
            truth, cell_m = texture.read(next((self.shared / "land").glob(f"{name}.*")))
            truth, shrunk = truth[:640, :640], self.scratch / "shrunk.asc"
            header = f"ncols 80\nnrows 80\nxllcorner 500000\nyllcorner 4000000\ncellsize {8 * cell_m}"
            np.savetxt(shrunk, block_means(truth, 8), "%.3f", header=header, comments="")
            self.run("generate", "--heightmap", shrunk, "-o", self.scratch / "shrunk")
            child = self.zoom(self.scratch / "shrunk", (0, 0, 80), 8, name)
            ratios = texture.bands(layer(child, "elevation").astype(float)) / texture.bands(truth)
            holds = BAND_RATIOS[0] <= ratios.min() and ratios.max() <= BAND_RATIOS[1]
            print(f"{name}:", self.judge(holds, f"bands {np.round(ratios, 2)}"), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("thalweg", "scratch", "shared"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--windows", type=int, default=1, help="of each kind of place in each world")
    args = parser.parse_args()
    checker = Checker(args.thalweg, args.scratch, args.shared)
    checker.windows(args.windows)
    checker.textures()
    return 1 if checker.failures else 0


if __name__ == "__main__":
    sys.exit(main())
