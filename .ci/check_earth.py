"""Compares a world made from the Earth's heights with the real Earth.

Usage: check_earth.py WORLD

The places in earth_places.csv are model-labelled. The climate was fitted to half of them, and the
rest were held out.
"""

import csv
import sys
from pathlib import Path

import numpy as np
import tifffile

LEAST_WET_MM, MOST_DRY_MM, LEAST_SHARE = 800, 400, 0.8
AMAZON_M3S, AMAZON_MOUTH = 200_000, (0, -51)
LEAST_ICE_SHARE = 0.95
STREAM, RIVER, SEA = 1, 2, 4
SNOW, TUNDRA, TAIGA, FOREST, RAINFOREST, DESERT = 1, 3, 4, 5, 6, 10
BIOMES = [
    ("Siberia", 61, 100, {TAIGA, FOREST}),
    ("Quebec", 51, -73, {TAIGA, FOREST}),
    ("Yamal", 71, 70, {TUNDRA}),
    ("Greenland", 72, -40, {SNOW}),
    ("Antarctica", -78, 60, {SNOW}),
    ("Sahara", 23, 10, {DESERT}),
    ("Amazon", -4, -66, {RAINFOREST}),
]


def main(world: Path) -> int:
    rain, biome, water, discharge = (
        tifffile.imread(world / "layers" / f"{name}.tif") for name in ["rain", "biome", "water", "discharge"]
    )
    cells_per_degree = rain.shape[0] / 180
    verdicts = []

    def cell(latitude: float, longitude: float) -> tuple[int, int]:
        return int((90 - latitude) * cells_per_degree), int((longitude + 180) * cells_per_degree)

    def judge(passes: bool, finding: str) -> None:
        verdicts.append(passes)
        print("ok  " if passes else "FAIL", finding)

    with Path(__file__).with_name("earth_places.csv").open(encoding="utf-8") as file:
        places = list(csv.DictReader(file))
    for group in [(kind, half) for half in ["fitted", "held out"] for kind in ["wet", "dry"]]:
        own = [place for place in places if (place["kind"], place["set"]) == group]
        found = {it["name"]: rain[cell(float(it["latitude"]), float(it["longitude"]))] for it in own}
        missed = [
            f"{name} {mm:.0f} mm"
            for name, mm in found.items()
            if not (mm > LEAST_WET_MM if group[0] == "wet" else mm < MOST_DRY_MM)
        ]
        right = len(own) - len(missed)
        judge(right >= LEAST_SHARE * len(own), f"{', '.join(group)}: {right} of {len(own)}; missed {missed}")

    for name, latitude, longitude, expected in BIOMES:
        code = biome[cell(latitude, longitude)]
        judge(code in expected, f"{name} has biome {code}")

    channels = np.where(np.isin(water, [STREAM, RIVER]), discharge, 0)
    mouth = np.unravel_index(channels.argmax(), channels.shape)
    off_deg = np.hypot(*np.subtract(mouth, cell(*AMAZON_MOUTH))) / cells_per_degree
    judge(
        off_deg < 5 and AMAZON_M3S / 2 < channels.max() < AMAZON_M3S * 2,
        f"the greatest river has {channels.max():,.0f} m³/s, {off_deg:.1f}° from the Amazon's mouth",
    )

    (north, west), (south, east) = cell(80, -50), cell(66, -30)
    sheets = {"Antarctica": np.s_[cell(-66, 0)[0] :, :], "Greenland": np.s_[north:south, west:east]}
    for name, part in sheets.items():
        rivers, ice = np.isin(water[part], [STREAM, RIVER]).sum(), (biome[part] == SNOW)[water[part] != SEA].mean()
        judge(rivers == 0 and ice > LEAST_ICE_SHARE, f"{name} is {ice:.1%} ice, and has {rivers} cells of river")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
