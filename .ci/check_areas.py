"""Cuts neighbouring areas at many scales, joins them, and audits them all from the files alone.

Each place gives four areas: one, its neighbour, their join, and the same two windows cut as one.
"""

# mypy: disable-error-code="import-not-found"

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from audit import audit

# In turn, so that any few places have fine and coarse rooms.
ROOMS_M = [10, 5000, 100, 1000, 20, 2000, 50, 500, 200]
WORLDS = [
    "--preset continent --size 256",
    "--preset archipelago --size 192",
    "--heightmap SHARED/dems/colorado_srtm3.asc",
    "--preset fjords --size 192",
    "--preset alpine --size 256",
    "--preset continent --size 256 --seed 3",
    "--heightmap SHARED/land/bigtujunga.tif",
]
OPTIONS = ["", "", "--no-diagonals", "--rivers 2", "--inshore 1", "--gorge-slope 0.1 --waterfall-m 0"]
LEAST_ROOMS_ACROSS = 24


def run(thalweg: str, *words: object) -> Any:
    done = subprocess.run([thalweg, *map(str, words), "--json", "--quiet"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    return json.loads(done.stdout)


def inland(area: Path) -> dict[tuple[int, ...], Any]:
    """The locations but those of the sea, whose lanes depend on the window."""
    locations = json.loads((area / "area.json").read_text("utf-8"))["locations"]
    return {tuple(it["at"]): it for it in locations if it["terrain"] != "sea"}


def check_place(thalweg: str, world: Path, report: Any, room_m: float, seed: int, out: Path) -> list[str]:
    """Cuts and joins two neighbours on one of the world's largest rivers, and returns the faults."""
    chance = random.Random(seed)
    most = int(min(report[side] * m for side, m in zip(["width", "height"], report["cell_size_m"])) / room_m)
    options = ["--room-m", room_m, *chance.choice(OPTIONS).split()]
    size = f"{min(chance.randint(30, 70), most)}x{min(chance.randint(30, 70), most)}"
    river = chance.choice(report["longest_rivers"][:4])["name"]
    window = run(thalweg, "area", world, "--around", river, "--size", size, *options, "-o", out / "whole")["window"]

    # The seam runs anywhere through the middle third, and so seldom along a sector's border.
    side, length = chance.choice([("east", "width"), ("north", "height")])
    first = chance.randint(window[length] // 3, 2 * window[length] // 3)
    template = json.loads((out / "whole" / "area.json").read_text("utf-8"))
    template["recipe"]["parts"][0]["window"] = window | {length: first}
    (out / "whole" / "part.json").write_text(json.dumps(template), "utf-8")
    run(thalweg, "area", world, "--beside", out / "whole" / "part.json", "--side", side,
        "--size", window[length] - first, "-o", out / "second")
    back = {"east": "west", "north": "south"}[side]
    run(thalweg, "area", world, "--beside", out / "second", "--side", back, "--size", first, "-o", out / "first")
    seams = run(thalweg, "join", out / "first", out / "second", "-o", out / "joined")

    faults = [f"{name} breaks {law}: {fault}"
              for name in ["whole", "first", "second", "joined"] for law, fault in audit(out / name).items() if fault]
    whole, joined = inland(out / "whole"), inland(out / "joined")
    if unlike := sorted(at for at in whole.keys() & joined.keys() if whole[at] != joined[at]):
        faults.append(f"{len(unlike)} joined locations are not as in the whole, first {unlike[0]}")
    print(f"{world.name}, {river}, {size} of {room_m} m {' '.join(map(str, options[2:]))}: {len(joined)} of "
          f"{len(whole)} inland locations joined, by {seams['currents']} currents and {seams['roads']} roads")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("thalweg")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("shared")
    parser.add_argument("--places", type=int, default=4)
    args = parser.parse_args()

    reports: dict[int, Any] = {}
    faults = 0
    for place in range(args.places):
        room_m = ROOMS_M[place % len(ROOMS_M)]
        for turn in range(len(WORLDS)):
            index = (place + turn) % len(WORLDS)
            world = args.scratch / f"world{index}"
            if index not in reports:
                source = WORLDS[index].replace("SHARED", args.shared).split()
                reports[index] = run(args.thalweg, "generate", *source, "-o", world)
            report = reports[index]
            if min(report["width"], report["height"]) * min(report["cell_size_m"]) >= LEAST_ROOMS_ACROSS * room_m:
                break
        try:
            found = check_place(args.thalweg, world, report, room_m, place, args.scratch / f"place{place}")
        except RuntimeError as error:
            found = [str(error)]
        for fault in found:
            print(f"place {place}: {fault}")
        faults += len(found)
    print(f"{4 * args.places} areas, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
