"""Ten minutes of turbo in the app: does its memory stay flat?"""

from collections.abc import Iterator

from benchmarks.report import Bench, Row
from benchmarks.terminal import Terminal


def rows(bench: Bench) -> Iterator[Row]:
    with Terminal("play", "cliff", "--watch") as terminal:
        terminal.read(60, until="is driving")
        terminal.press("+" * 12)
        by_minute = []
        for _ in range(10):
            terminal.read(60)
            by_minute.append(terminal.megabytes())
    yield Row("memory after 1 minute of turbo", "cliff", by_minute[0], "MB")
    growth = 100 * (max(by_minute) / by_minute[0] - 1)
    yield Row("most growth in 9 more", "cliff", growth, "%", "at most 10")
