"""Times every command on a small input and on one ten times as large.

Usage: commands.py SRTM.hgt [WORD]...

With words, only the jobs whose names hold one of them are timed, and they must include those that
write their inputs. SEED chooses the invented land, and KEEP names a folder to work in and keep.
"""

import os
import shlex
import shutil
import sys
import tempfile
from array import array
from pathlib import Path

sys.dont_write_bytecode = True
from timing import THALWEG, build, cost

SRTM_SIDE = 1201
# Each length is the root of ten times as great in the second, and each count ten times.
SCALES = [
    {"side": 648, "real": 380, "pixels": 1296, "view": "900x506", "rooms": 95, "planet": "916x458", "count": 4, "zoom": 512},
    {"side": 2048, "real": 1201, "pixels": 4096, "view": "2848x1600", "rooms": 300, "planet": "2896x1448", "count": 40, "zoom": 1620},
]
JOBS = {
    "generate": "generate --seed {seed} --size {side} -o world",
    "generate, a planet": "generate --seed {seed} --preset planet --size {planet} -o planet",
    "generate, real land": "generate --heightmap real.asc -o real",
    "generate, eroding real land": "generate --heightmap real.asc --set heightmap.erosion=0.5 --size {real} -o eroded",
    "search": "search --seed {seed} --count {count} -o seeds.png",
    "check": "check world",
    "pin": "pin world --force -o names.toml",
    "zoom": "zoom world --region {middle},{middle},{part}x{part} --size {side} -o zoom",
    "zoom, real land": "zoom real --region 100,100,128x128 --size {zoom} -o real-zoom",
    "zoom, a planet": "zoom planet --around 30N,20E --width-km 3000 --size {zoom} -o planet-zoom",
    "diff": "diff real eroded -o changes.png",
    "render": "render world --size {pixels} -o map.png",
    "render, real land": "render real --style topographic --size {pixels} -o map.png",
    "render, parchment": "render world --style parchment --size {pixels} -o map.jpg",
    "render, SVG": "render world --size {side} -o map.svg",
    "render, a globe": "render planet --projection globe --size {pixels} -o map.png",
    "render --view oblique": "render zoom --view oblique --size {view} -o view.jpg",
    "render --animate": "render real --animate --size {side} -o carving.png",
    "export to Unity": "export world --to unity -o unity",
    "export to glTF": "export world --to gltf --size {zoom} -o gltf",
    "export to Tiled": "export world --to tiled --size {real} -o tiled",
    "export to HTML": "export world --to html -o html",
    "cut": "cut world --force -o falls.scene",
    "area, of the whole world": "area world --size {rooms} -o whole",
    "area, of a river": "area world --room-m 20 --size {rooms} -o west",
    "area --beside": "area world --beside west --side east -o east",
    "area --update": "area --update -o west",
    "join": "join west east -o both",
    "check, an area": "check both",
    "map": "map both --players",
    "playtest": "playtest west --png danger.png",
    "export to Hexagon": "export west --to hexagon -o hexagon",
    "export to Evennia": "export west --to evennia -o evennia",
    "export to Mudlet": "export west --to mudlet -o mudlet",
}


def write_corner(srtm: Path, side: int, path: Path) -> None:
    """Writes the tile's north-west corner as an ASCII grid."""
    heights = array("h", srtm.read_bytes())
    if sys.byteorder == "little":
        heights.byteswap()
    rows = (" ".join(map(str, heights[y * SRTM_SIDE :][:side])) for y in range(side))
    header = f"ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 80\nNODATA_value -32768\n"
    path.write_text(header + "\n".join(rows) + "\n")


def time_all(srtm: Path, scratch: Path, words: list[str]) -> None:
    seed = os.environ.get("SEED", "41")
    print("| job | small | ten times as large | ratio | peak memory |\n|---|---|---|---|---|")
    for name, line in JOBS.items():
        if words and not any(word in name for word in words):
            continue
        costs = []
        for number, scale in enumerate(SCALES):
            folder, side = scratch / str(number), int(str(scale["side"]))
            folder.mkdir(parents=True, exist_ok=True)
            os.chdir(folder)
            if not Path("real.asc").exists():
                write_corner(srtm, int(str(scale["real"])), Path("real.asc"))
            arguments = shlex.split(line.format(seed=seed, middle=side * 7 // 16, part=side // 8, **scale))
            if "-o" in arguments and "--update" not in arguments:
                shutil.rmtree(arguments[-1], ignore_errors=True)
            # `diff` finds that the worlds differ.
            costs.append(cost(THALWEG, "-q", *arguments, statuses=(int(name == "diff"),)))
        small, large = costs
        figures = f"{small.seconds:.2f} s | {large.seconds:.2f} s | {large.seconds / small.seconds:.1f}×"
        print(f"| {name} | {figures} | {large.peak_bytes / 2**20:.0f} MiB |", flush=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build()
    with tempfile.TemporaryDirectory() as scratch:
        time_all(Path(sys.argv[1]).resolve(), Path(os.environ.get("KEEP", scratch)).resolve(), sys.argv[2:])


if __name__ == "__main__":
    main()
