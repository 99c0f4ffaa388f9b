"""A race of four in a real terminal: its frames, its pace, its keys and its rest.

Usage: python -m benchmarks.race [--seconds N] [LEVEL...]
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.app import FRAME_END, Row, Terminal, _settle
from benchmarks.worlds import write_level

LEVELS = ("cliff", "casino", "slip100")


def race_of_four(name: str, level: str, home: str, seconds: float) -> list[Row]:
    with Terminal("play", level, HATTER_HOME=home) as terminal:
        terminal.read(60, until="quit")
        terminal.press("c")
        terminal.read(60, until="Standings")
        for lane in 3, 4:
            terminal.press("a")
            terminal.read(10, until=f"Lane {lane}")
            terminal.read(0.5)
            terminal.press("\r")
            terminal.read(1)
        terminal.read(seconds)
        terminal.press("p")
        _settle(terminal)  # the compiler and the solver finish
        before = terminal.cpu_seconds()
        terminal.read(seconds)
        resting = 100 * (terminal.cpu_seconds() - before) / seconds
        terminal.press("p")
        usual = terminal.read(seconds).count(FRAME_END) / seconds
        terminal.press("+" * 12)
        terminal.read(10, until="turbo")
        turbo = terminal.read(seconds).count(FRAME_END) / seconds
        waits = []
        for press in range(50):
            terminal.read(0.04 + press % 7 / 200)
            began = time.perf_counter()
            terminal.press("+" if press % 2 else "-")
            terminal.read(10, until="turbo" if press % 2 else "100,000 steps/s")
            waits.append(1000 * (time.perf_counter() - began))
        memory = terminal.megabytes()
    return [
        Row("race of four", name, usual, "frames/s", "30"),
        Row("race of four in turbo", name, turbo, "frames/s", "30"),
        Row("key in that race, median", name, statistics.median(waits), "ms", "at most 50"),
        Row("memory in that race", name, memory, "MB", "under 400"),
        Row("paused race", name, resting, "% of a core", "under 1"),
    ]


def measure(levels: tuple[str, ...] = LEVELS, seconds: float = 5) -> list[Row]:
    if not Path("/proc/self/statm").exists():
        raise SystemExit("The race's benchmark needs Linux, for its pseudo-terminals and /proc.")
    rows = []
    with tempfile.TemporaryDirectory() as home:
        for level in levels:
            path = level if level in ("cliff", "casino") else str(write_level(level, Path(home)))
            rows += race_of_four(level, path, home, seconds)
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=LEVELS)
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args()
    for row in measure(tuple(options.levels), options.seconds):
        print(f"{row.what:32}{row.level:10}{row.value:9.2f} {row.unit:13}{row.target}")
