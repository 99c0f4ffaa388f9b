"""What every benchmark shares: its rows, its levels, and running a command."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.worlds import write_level

LEVELS = ("casino", "cliff", "slip100", "maze300", "grid1000")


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
            if name == "casino"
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


def hatter(*arguments: object) -> float:
    """Run a command. Gives its peak memory in MB, where the system says."""
    command = [sys.executable, "-m", "hatter_tui", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    if not hasattr(os, "wait4"):
        status, megabytes = process.wait(), float("nan")
    else:
        _, status, usage = os.wait4(process.pid, 0)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    if status:
        raise RuntimeError(f"{command} failed")
    return megabytes
