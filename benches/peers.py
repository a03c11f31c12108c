"""Times thalweg beside its peers, in one run, and prints the first table of docs/speed.md.

Usage: peers.py TIMER SRTM.hgt [PART]...

TIMER is the script that times the other hydrology libraries, and runs under this Python. The parts
are hydrology, srtm, erosion, world, threads, large, animation, scenes, watch and largest; the last
needs 20 GiB of memory and 5 GiB of disk. In a fresh clone, the build is timed too.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageDraw

sys.dont_write_bytecode = True
from timing import ROOT, RUNS, THALWEG, Cost, build, cost, median, output

PARTS = ["hydrology", "srtm", "erosion", "world", "threads", "large", "animation", "scenes", "watch", "largest"]
# The peers that are fastest at some job; PEERS overrules it.
PEERS = os.environ.get("PEERS", "richdem whitebox-workflows pysheds fastscapelib").split()
HYDROLOGY = ("mfd", "carve", "lakes")


def row(work: str, figure: str) -> None:
    print(f"| {work} | {figure} |", flush=True)


def compare(work: str, ours: float, other: str, theirs: float) -> None:
    row(work, f"{ours:.2f} s, against {theirs:.2f} s for {other}: {theirs / ours:.3g}×")


def megabytes(path: Path) -> str:
    files = path.rglob("*") if path.is_dir() else [path]
    return f"{sum(file.stat().st_size for file in files if file.is_file()) / 1e6:.1f} MB"


class Bench:
    def __init__(self, timer: Path, srtm: Path, scratch: Path) -> None:
        self.timer, self.srtm_file, self.scratch = timer, srtm, scratch
        self.folder = scratch / "world"

    def dem(self, side: int) -> Path:
        path = self.scratch / f"dem{side}.tif"
        if not path.exists():
            output(sys.executable, self.timer, "--make-dem", side, path)
        return path

    def fastest(self, dem: Path, *jobs: str, peers: list[str] = PEERS, runs: int = RUNS) -> tuple[str, float]:
        times = json.loads(output(sys.executable, self.timer, dem, "--json", "--runs", runs, "--job", *jobs, "--peer", *peers))
        best = [min((seconds, peer) for peer, seconds in times[job].items() if seconds) for job in jobs]
        return " + ".join(f"{peer} `{job}`" for job, (_, peer) in zip(jobs, best)), sum(seconds for seconds, _ in best)

    def water_seconds(self, heightmap: Path) -> float:
        def once() -> float:
            seconds = json.loads(output(THALWEG, "generate", "-q", "--json", "--heightmap", heightmap, "-o", self.folder))["seconds"]
            return float(seconds["runoff"] + seconds["carve"] + seconds["flood"])

        return median(once)

    def generate(self, side: int, *flags: object) -> Cost:
        return cost(THALWEG, "generate", "-q", "--size", side, *flags, "-o", self.folder)

    def hydrology(self) -> None:
        # At this size the peers take minutes, so they are timed once.
        dem = self.dem(4096)
        compare("runoff + carve + flood, pitted land of 4096²", self.water_seconds(dem), *self.fastest(dem, *HYDROLOGY, runs=1))
        dem = self.dem(2048)
        compare("the same at 2048², against filling and single-neighbour flow alone", self.water_seconds(dem), *self.fastest(dem, "route", peers=["richdem"]))

    def srtm(self) -> None:
        ours = self.water_seconds(self.srtm_file)
        compare("the same on an SRTM tile", ours, *self.fastest(self.folder / "layers" / "elevation.tif", *HYDROLOGY))

    def erosion(self) -> None:
        dem = self.dem(4096)
        ours = output("cargo", "bench", "-q", "--manifest-path", ROOT / "Cargo.toml", "--bench", "stages", "--", f"erode={dem}")
        compare("one erosion step with its routing, 4096²", float(ours), *self.fastest(dem, "erode"))

    def world(self) -> None:
        # A folder keeps the heightmaps of its earlier worlds.
        shutil.rmtree(self.folder, ignore_errors=True)
        home = ROOT / "target" / "peers"
        output("cargo", "install", "-q", "--root", home, "terrain-generator@0.3.1")
        peer = (home / "bin" / "terrain-generator", "--width", 1024, "--height", 1024, "--seed", 1, "--output", self.scratch / "peer")
        # In turns, so that a slow spell of the machine falls on both.
        turns = [(self.generate(1024).seconds, cost(*peer).seconds) for _ in range(RUNS)]
        ours, theirs = map(statistics.median, zip(*turns))
        compare("a whole 1024² world", ours, "terrain-generator", theirs)
        row("that world on disk", megabytes(self.folder))

    def threads(self) -> None:
        turns = [[self.generate(2048, "--threads", threads).seconds for threads in (2, 1)] for _ in range(RUNS)]
        two, one = map(statistics.median, zip(*turns))
        compare("a whole 2048² world on two threads", two, "one", one)

    def large(self, side: int = 4096) -> None:
        seconds, _, peak = self.generate(side)
        output(THALWEG, "check", self.folder)
        row(f"a whole {side}² world", f"{seconds:.1f} s, at a peak of {peak / 2**30:.1f} GiB, or {peak / side**2:.0f} bytes a cell")

    def largest(self) -> None:
        self.large(16384)

    def animation(self) -> None:
        self.generate(1024)
        file = self.scratch / "carving.png"
        seconds = median(lambda: cost(THALWEG, "render", "-q", self.folder, "--animate", "-o", file).cpu_seconds)
        row("`render --animate` at 1024²", f"{seconds:.2f} CPU seconds and {megabytes(file)}")

    def scenes(self) -> None:
        def five_seconds(scene: Path, *flags: object) -> float:
            return median(lambda: cost(THALWEG, "scene", "-q", "--threads", 1, scene, "--seconds", 5, *flags).cpu_seconds)

        def pools(count: int) -> Path:
            """Separate pools in rows of 40, and a crate that drops into each."""
            path = self.scratch / f"pools{count}.scene"
            with path.open("w") as scene:
                for n in range(count):
                    x, y = n % 40 * 500, n // 40 * 600
                    scene.write(f"entity Pool{n} {{ transform {{ position ({x}, {y}) }} water_2d {{ }} }}\n")
                    scene.write(f"entity Crate{n} {{ transform {{ position ({x}, {y + 150}) }} body_2d {{ }} }}\n")
            return path

        file = self.scratch / "pond.png"
        seconds = five_seconds(ROOT / "samples" / "scenes" / "pond.scene", "--animation", file)
        row("a 5 s clip of `pond.scene`", f"{seconds:.1f} CPU seconds and {megabytes(file)}")
        compare("a scene of 100 pools with a crate each", five_seconds(pools(100)), "1,000", five_seconds(pools(1000)))

    def watch(self) -> None:
        sketch, report = self.scratch / "sketch.png", self.scratch / "draft" / "report.json"
        picture = Image.open(ROOT / "samples" / "sketch.png").convert("RGB")

        def stamp() -> int:
            return report.stat().st_mtime_ns if report.exists() else 0

        def wait_for_another(before: int) -> float:
            start = time.perf_counter()
            while stamp() in (before, 0):
                if watcher.poll() is not None:
                    sys.exit("the watch has ended")
                time.sleep(0.002)
            return time.perf_counter() - start

        def redraw() -> float:
            """Paints a little more of the picture's middle colour, and waits for the map."""
            x, y = picture.width // 2, picture.height // 2
            radius = next(radii)
            ImageDraw.Draw(picture).ellipse((x - radius, y - radius, x + radius, y + radius), picture.getpixel((x, y)))
            before = stamp()
            picture.save(sketch)
            return wait_for_another(before)

        radii = iter(range(picture.height // 8, picture.height, 3))
        picture.save(sketch)
        whole = median(lambda: self.generate(512, "--sketch", sketch).seconds)
        command = [THALWEG, "generate", "-q", "--watch", "--preview", "--size", "512", "--sketch", sketch, "-o", report.parent]
        with subprocess.Popen(list(map(str, command))) as watcher:
            try:
                wait_for_another(0)
                compare("`--watch --preview`, from saving a sketch to its 512² map", median(redraw), "a run that writes every file", whole)
            finally:
                watcher.terminate()


def main() -> None:
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(PARTS):
        sys.exit(__doc__)
    if cold := build():
        row("a cold `cargo build --release`", f"{cold.cpu_seconds / 60:.1f} CPU minutes")
    with tempfile.TemporaryDirectory() as scratch:
        parts = Bench(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
        for name in sys.argv[3:] or PARTS:
            getattr(parts, name)()


if __name__ == "__main__":
    main()
