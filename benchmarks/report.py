"""What every benchmark shares: its rows, its levels, and running a command."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.worlds import write_level

LEVELS = ("casino", "cliff", "slip100", "maze300", "grid1000")
CONTINUOUS = ("pendulum", "mountain-car")
HATTER = sys.executable, "-m", "hatter_tui"


class Row(NamedTuple):
    what: str
    level: str
    value: float
    unit: str
    target: str = ""


class Bench(NamedTuple):
    folder: Path
    peer_python: str | None  # has jax and quantecon
    mushroom_python: str | None
    seconds: float  # how long to watch the app in turbo

    def level(self, name: str) -> str:
        path = self.folder / f"{name}.toml"
        return (
            name
            if name in ("casino", *CONTINUOUS)
            else str(path if path.exists() else write_level(name, self.folder))
        )


def clocked(job: Callable[[], object], runs: int = 3) -> float:
    """Seconds by the clock: the median, or a single run if it is long."""
    times: list[float] = []
    while len(times) < runs and sum(times) < 5:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def hatter(*arguments: object) -> None:
    subprocess.run([*HATTER, *map(str, arguments)], stdout=subprocess.DEVNULL, check=True)


def peak_megabytes(*arguments: object) -> float:
    """Of a command, on Linux. A small process starts it, since a child inherits a parent's peak."""
    starter = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", starter, *HATTER, *map(str, arguments)]
    return int(subprocess.check_output(command)) / 1000
