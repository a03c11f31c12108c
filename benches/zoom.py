"""Compares the time and peak memory of zooms with those of a whole world of the same size.

Usage: zoom.py [SIDE]

SIDE is 4096 by default. It exits with 1 if a zoom takes more than 1.5 times as much of either.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from timing import RUNS, THALWEG, build, cost, output

MOST_RATIO = 1.5


def main() -> int:
    side = int(sys.argv[1]) if len(sys.argv) > 1 else 4096
    build()
    with tempfile.TemporaryDirectory() as scratch:
        parent, result = Path(scratch) / "parent", Path(scratch) / "result"
        report = json.loads(output(THALWEG, "generate", "-q", "--json", "-o", parent))
        around = ("zoom", parent, "--around", report["longest_rivers"][0]["name"], "--width-km")
        jobs = {"a whole world": ("generate",)} | {f"a zoom {km} km wide": (*around, km) for km in (100, 25, 4)}
        # In turns, so that a slow spell of the machine falls on all of them.
        turns = [[cost(THALWEG, *job, "-q", "--size", side, "-o", result) for job in jobs.values()] for _ in range(RUNS)]
    figures = [[statistics.median(figure) for figure in zip(*runs)] for runs in zip(*turns)]
    (whole_seconds, _, whole_peak), worst = figures[0], 0.0
    for name, (seconds, _, peak) in zip(jobs, figures):
        time, memory = seconds / whole_seconds, peak / whole_peak
        print(f"| {name}, {side}² | {seconds:.1f} s | {time:.2f}× | {peak / 2**20:.0f} MiB | {memory:.2f}× |")
        worst = max(worst, time, memory)
    return int(worst > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
