"""Holds each command's estimate of its memory to its real peak.

Usage: check_memory.py THALWEG SCRATCH SRTM.hgt

Each command starts under a small limit, which is raised to whatever it says that it needs. It must
then succeed within that limit, at a peak of at least 40 % of it.
"""

import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

LEAST_SHARE = 0.4
FIRST_LIMIT_MIB = 80
WATCH_SECONDS = 120
# Large enough for the cells to take more than the program itself.
COMMANDS = [
    "generate --seed 5 --size 1500 -o world",
    "generate --preset planet --size 2048x1024 --preview -o planet",
    "generate --heightmap {srtm} --preview -o real",
    "generate --heightmap {srtm} --set heightmap.erosion=0.5 --preview -o eroded",
    "generate --watch watched.toml --size 1200 --preview -o watched",
    "search --count 4 --size 700",
    "zoom world --region 700,700,128x128 --size 1024 --preview -o zoom",
    "check world",
    "diff world world",
    "render world --size 3000 -o map.png",
    "render world --size 4000 -o map.jpg",
    "render world --size 3000 -o map.svg",
    "render world --animate --size 1200 -o carving.png",
    "render world --view oblique -o view.jpg",
    "export world --to unity --size 1025 -o unity",
    "export world --to gltf --size 800 -o gltf",
    "export world --to tiled --size 800 -o tiled",
    "export world --to html --size 1200 -o viewer",
    "area world --size 250 -o area",
    "area --update -o area",
]


def see_two_worlds(report: Path, errors: Path) -> None:
    """Follows a watch until it fails, or has made a second world while it keeps the first."""
    deadline = time.monotonic() + WATCH_SECONDS
    for _ in range(2):
        before = report.exists() and report.read_text()
        while not errors.read_text() and (report.exists() and report.read_text()) in (before, False):
            assert time.monotonic() < deadline, "the watch makes no world"
            time.sleep(0.05)
        Path("watched.toml").write_text("[world]\nseed = 2\n")
    time.sleep(0.05)


def attempt(command: list[str], limit_mib: int) -> tuple[str, float]:
    """Runs a command within a limit. Returns its errors, and its peak in MiB."""

    def confine() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (limit_mib << 20, limit_mib << 20))

    errors, is_watch = Path("errors"), "--watch" in command
    Path("watched.toml").write_text("[world]\n")
    with errors.open("w") as stderr:
        process = subprocess.Popen(command, preexec_fn=confine, stdout=subprocess.DEVNULL, stderr=stderr)  # noqa: PLW1509
    if is_watch:
        see_two_worlds(Path(command[-1], "report.json"), errors)
        os.kill(process.pid, signal.SIGKILL)
    _, status, usage = os.wait4(process.pid, 0)
    said = errors.read_text()
    return said if is_watch else f"status {status}: {said}" if status else "", usage.ru_maxrss / 1024


def main() -> int:
    thalweg, scratch, srtm = (Path(argument).resolve() for argument in sys.argv[1:])
    os.chdir(scratch)
    failures = 0
    for line in COMMANDS:
        command = [str(thalweg), "--quiet", "--threads", "2", *(word.format(srtm=srtm) for word in line.split())]
        limit_mib = FIRST_LIMIT_MIB
        errors, peak_mib = attempt(command, limit_mib)
        while (needs := re.search(r"about (\d+) MiB of memory", errors)) and int(needs[1]) >= limit_mib:
            limit_mib = int(needs[1]) + 1
            errors, peak_mib = attempt(command, limit_mib)
        print(f"{line}: asks for {limit_mib} MiB, and takes {peak_mib:.0f}. {errors}", flush=True)
        failures += bool(errors) or not LEAST_SHARE * limit_mib <= peak_mib <= limit_mib
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
