"""The app in a real terminal: its first frame, turbo, keys, rest and memory."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import CONTINUOUS, LEVELS, Bench, Row
from benchmarks.terminal import FRAME_END, Terminal
from hatter_tui.learners.registry import REGISTRY

HEADLESS = """
import sys, time
from hatter_tui.api import Game
from hatter_tui.jit import Compile
run = Game(sys.argv[1], compile=Compile.AT_ONCE).run
run.play(steps=5_000_000)
before, began = run.steps, time.perf_counter()
while time.perf_counter() - began < 2:
    run.advance()
print((run.steps - before) / (time.perf_counter() - began))
"""


def rows(bench: Bench) -> Iterator[Row]:
    yield from first_frame(bench.folder)
    for name in LEVELS + CONTINUOUS:
        yield from turbo(name, bench.level(name), bench.seconds)
    for learner in REGISTRY:
        with Terminal("play", "cliff", "--watch", "--learner", learner) as terminal:
            _into_turbo(terminal)
            frames, rate = _frames_and_rate(terminal, 2)
        yield Row(f"turbo, {learner}", "cliff", frames, "frames/s", "30")
        yield Row(f"turbo, {learner}", "cliff", rate / 1e6, "M steps/s")


def first_frame(folder: Path) -> list[Row]:
    def imports() -> float:
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import textual.app, numpy"], check=True)
        return time.perf_counter() - began

    def start(*arguments: str) -> float:
        began = time.perf_counter()
        with Terminal(*arguments, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)) as terminal:
            terminal.read(30, until="quit")
            return time.perf_counter() - began

    times = [(imports(), start(), start("play", "cliff")) for _ in range(5)]
    base, picker, play = map(min, zip(*times, strict=True))
    return [
        Row("importing Textual and NumPy", "", base, "s", ""),
        Row("first frame, cold cache", "picker", picker / base, "x imports", "at most 2.5"),
        Row("first frame, cold cache", "cliff", play / base, "x imports", "at most 2.5"),
    ]


def turbo(name: str, level: str, seconds: float) -> list[Row]:
    headless = float(subprocess.check_output([sys.executable, "-c", HEADLESS, level]))
    with Terminal("play", level, "--watch") as terminal:
        _into_turbo(terminal)
        frames, rate = _frames_and_rate(terminal, seconds)
        waits = []
        for press in range(100):
            terminal.read(0.06 + press % 7 / 200)
            began = time.perf_counter()
            terminal.press(" ")  # the slowest key: it waits for the learner, and changes each panel
            terminal.read(10, until="You are driving")
            waits.append(1000 * (time.perf_counter() - began))
            terminal.press(" ")
            terminal.read(10, until=" is driving")
        memory, resting = terminal.megabytes(), terminal.resting(seconds)
    return [
        Row("turbo", name, frames, "frames/s", "30"),
        Row("turbo", name, rate / 1e6, "M steps/s"),
        Row("turbo", name, rate / headless, "x headless", "at least 0.5"),
        Row("key in turbo, median", name, statistics.median(waits), "ms"),
        Row("key in turbo, 99th percentile", name, sorted(waits)[98], "ms", "at most 50"),
        Row("memory in turbo", name, memory, "MB", "under 400"),
        Row("paused", name, resting, "% of a core", "under 1"),
    ]


def _into_turbo(terminal: Terminal) -> None:
    """The compiler and the solver are let finish first: each takes the other core for a while."""
    terminal.read(60, until="is driving")
    terminal.resting(0.1)
    terminal.press("p" + "+" * 12)
    terminal.read(2)


def _frames_and_rate(terminal: Terminal, seconds: float) -> tuple[float, float]:
    output = terminal.read(seconds)
    shown = re.findall(r"([\d.,]+) ?([Mk]?) steps/s", output.decode(errors="replace"))
    rates = [float(n.replace(",", "")) * {"M": 1e6, "k": 1e3, "": 1}[unit] for n, unit in shown]
    return output.count(FRAME_END) / seconds, statistics.median(rates)
