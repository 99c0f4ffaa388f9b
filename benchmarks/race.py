"""A race of four in a real terminal: its frames, its keys and its rest."""

import statistics
import time
from collections.abc import Iterator

from benchmarks.report import Bench, Row
from benchmarks.terminal import Terminal


def rows(bench: Bench) -> Iterator[Row]:
    for name in "cliff", "casino", "slip100":
        yield from race_of_four(name, bench.level(name), bench.seconds)


def race_of_four(name: str, level: str, seconds: float) -> list[Row]:
    with Terminal("play", level) as terminal:
        terminal.read(60, until="quit")
        terminal.press("c")
        terminal.read(60, until="Standings")
        for lane in 3, 4:
            terminal.press(">")
            terminal.read(10, until=f"Lane {lane}")
            terminal.read(0.5)
            terminal.press("\r")
            terminal.read(1)
        terminal.read(seconds)
        resting = terminal.resting(seconds)
        terminal.press("p")
        usual = terminal.frames(seconds)
        terminal.press("+" * 12)
        terminal.read(10, until="turbo")
        turbo = terminal.frames(seconds)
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
