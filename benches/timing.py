"""What the benchmark scripts share: building thalweg, running it, and measuring it."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
# THALWEG names another binary to measure, such as an earlier release.
THALWEG = Path(os.environ.get("THALWEG", ROOT / "target" / "release" / "thalweg")).resolve()
RUNS = int(os.environ.get("RUNS", "3"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int


def output(*command: object) -> str:
    return subprocess.run([str(part) for part in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def cost(*command: object, statuses: tuple[int, ...] = (0,)) -> Cost:
    """Runs a command once, which must end with one of these statuses."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def build() -> Cost | None:
    """Builds thalweg, and returns what that cost if nothing had been built before."""
    if "THALWEG" in os.environ:
        return None
    is_cold = not THALWEG.parent.exists()
    output("cargo", "fetch", "-q", "--locked", "--manifest-path", ROOT / "Cargo.toml")
    spent = cost("cargo", "build", "-q", "--release", "--locked", "--manifest-path", ROOT / "Cargo.toml")
    return spent if is_cold else None


def median(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(RUNS))
