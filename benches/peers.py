"""Times thalweg beside its peers, in one run, and prints every figure of docs/speed.md.

Usage: peers.py TIMER SRTM.hgt [PART]...

TIMER is the script that times the other hydrology libraries, and runs under this Python. The parts
are hydrology, srtm, erosion, world, scaling, stages and largest; the last needs 20 GiB of memory
and 15 GiB of disk.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
THALWEG = ROOT / "target" / "release" / "thalweg"
RUNS = int(os.environ.get("RUNS", "3"))
# The peers that are fastest at some job; PEERS overrules it.
PEERS = os.environ.get("PEERS", "richdem whitebox-workflows pysheds fastscapelib").split()


def output(*command: object) -> str:
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def bench(*parts: str) -> str:
    return output("cargo", "bench", "-q", "--manifest-path", ROOT / "Cargo.toml", "--features", "kernels", "--bench", "stages", "--", *parts)


def wall_and_peak(*command: object) -> tuple[float, int]:
    """A command's seconds, and its peak memory in bytes."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024


def median(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(RUNS))


def row(work: str, ours: float, other: str, theirs: float) -> None:
    print(f"| {work} | {ours:.2f} s | {other}: {theirs:.2f} s | {theirs / ours:.3g}× |", flush=True)


class Bench:
    def __init__(self, timer: Path, srtm: Path, scratch: Path) -> None:
        self.timer, self.srtm_file, self.scratch = timer, srtm, scratch
        self.folder = scratch / "world"

    def dem(self, side: int) -> Path:
        path = self.scratch / f"dem{side}.tif"
        if not path.exists():
            output(sys.executable, self.timer, "--make-dem", side, path)
        return path

    def fastest(self, dem: Path, *jobs: str) -> tuple[str, float]:
        times = json.loads(output(sys.executable, self.timer, dem, "--json", "--runs", RUNS, "--job", *jobs, "--peer", *PEERS))
        best = [min((seconds, peer) for peer, seconds in times[job].items() if seconds) for job in jobs]
        return " + ".join(f"{peer} `{job}`" for job, (_, peer) in zip(jobs, best)), sum(seconds for seconds, _ in best)

    def water_seconds(self, heightmap: Path) -> float:
        seconds = json.loads(output(THALWEG, "generate", "-q", "--json", "--heightmap", heightmap, "-o", self.folder))["seconds"]
        return float(seconds["runoff"] + seconds["carve"] + seconds["flood"])

    def generate(self, side: int, *flags: object) -> tuple[float, int]:
        return wall_and_peak(THALWEG, "generate", "-q", "--size", side, *flags, "-o", self.folder)

    def hydrology(self) -> None:
        for side in map(int, os.environ.get("SIDES", "2048 4096").split()):
            dem = self.dem(side)
            ours = median(lambda: self.water_seconds(dem))  # noqa: B023
            row(f"runoff + carve + flood, fractal {side}²", ours, *self.fastest(dem, "mfd", "carve", "lakes"))

    def srtm(self) -> None:
        ours = median(lambda: self.water_seconds(self.srtm_file))
        row("the same, SRTM tile", ours, *self.fastest(self.folder / "layers" / "elevation.tif", "mfd", "carve", "lakes"))

    def erosion(self) -> None:
        dem = self.dem(4096)
        ours = float(bench(f"erode={dem}"))
        row("one erosion step with its routing, 4096²", ours, *self.fastest(dem, "erode"))

    def world(self) -> None:
        home = ROOT / "target" / "peers"
        output("cargo", "install", "-q", "--root", home, "terrain-generator@0.3.1")
        peer = (home / "bin" / "terrain-generator", "--width", 1024, "--height", 1024, "--seed", 1, "--output", self.scratch / "peer")
        row("a whole 1024² world", median(lambda: self.generate(1024)[0]), "terrain-generator", median(lambda: wall_and_peak(*peer)[0]))

    def scaling(self) -> None:
        # In turns, so that a slow spell of the machine falls on both.
        turns = [[self.generate(2048, "--threads", threads)[0] for threads in (2, 1)] for _ in range(3 * RUNS)]
        two, one = map(statistics.median, zip(*turns))
        row("a whole 2048² world on two threads", two, "one thread", one)
        small, (large, peak) = median(lambda: self.generate(1024)[0]), self.generate(4096)
        print(f"4096²: {large:.1f} s, {large / small:.1f}× the time of 1024², at a peak of {peak / 4096**2:.1f} bytes a cell")

    def stages(self) -> None:
        print(bench(), end="", flush=True)

    def largest(self) -> None:
        seconds, peak = self.generate(16384)
        output(THALWEG, "check", self.folder)
        print(f"16384²: {seconds:.0f} s at a peak of {peak / 2**30:.1f} GiB, {peak / 16384**2:.1f} bytes a cell; the laws hold")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    output("cargo", "build", "-q", "--release", "--manifest-path", ROOT / "Cargo.toml")
    with tempfile.TemporaryDirectory() as scratch:
        parts = Bench(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
        for name in sys.argv[3:] or ["hydrology", "srtm", "erosion", "world", "scaling", "stages", "largest"]:
            getattr(parts, name)()


if __name__ == "__main__":
    main()
