"""Minutes of turbo in the app: does its memory stay flat?"""

from collections.abc import Iterator

from benchmarks.report import CONTINUOUS, Bench, Row
from benchmarks.terminal import Terminal

MINUTES = 5


def rows(bench: Bench) -> Iterator[Row]:
    for level in "cliff", *CONTINUOUS:
        with Terminal("play", level, "--watch") as terminal:
            terminal.read(60, until="is driving")
            terminal.press("+" * 12)
            by_minute = []
            for _ in range(MINUTES):
                terminal.read(60)
                by_minute.append(terminal.megabytes())
        yield Row("memory after 1 minute of turbo", level, by_minute[0], "MB")
        growth = 100 * (max(by_minute) / by_minute[0] - 1)
        yield Row(f"most growth in {MINUTES - 1} more", level, growth, "%", "at most 10")
