"""The app in a real terminal: its first frame, turbo, keys, rest and memory.

Usage: python -m benchmarks.app [--seconds N] [LEVEL...]
"""

import argparse
import os
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.worlds import write_level

LEVELS = ("cliff", "casino", "slip100", "grid1000")
COLUMNS, ROWS = 200, 50
# Answering this question makes the app bracket each frame, as modern terminals have it do.
SYNC_QUERY, SYNC_ANSWER, FRAME_END = b"\x1b[?2026$p", b"\x1b[?2026;2$y", b"\x1b[?2026l"
HEADLESS = """
import sys, time
from hatter_tui.engine.gears import Compile
from hatter_tui.engine.run import Run
from hatter_tui.learners.registry import DEFAULT_LEARNER as learner, resolve
from hatter_tui.levels.load import load_level
level = load_level(sys.argv[1])
run = Run(level.world, learner, resolve(learner, None, level.settings), compile=Compile.AT_ONCE)
run.play(steps=5_000_000)
before, began = run.steps, time.perf_counter()
while time.perf_counter() - began < 2:
    run.advance()
print((run.steps - before) / (time.perf_counter() - began))
"""


class Row(NamedTuple):
    what: str
    level: str
    value: float
    unit: str
    target: str


class Terminal:
    """`hatter` with some arguments, in a pseudo-terminal."""

    def __init__(self, *arguments: str, **variables: str) -> None:
        import fcntl
        import termios

        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        size = {"COLUMNS": str(COLUMNS), "LINES": str(ROWS)}
        env = os.environ | size | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | variables
        command = [sys.executable, "-m", "hatter_tui", *arguments]
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=env
        )
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    def press(self, keys: str) -> None:
        os.write(self._ours, keys.encode())

    def read(self, seconds: float, until: str | None = None) -> bytes:
        output, deadline = bytearray(), time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                chunk = os.read(self._ours, 1 << 16)
                output += chunk
                if SYNC_QUERY in chunk:
                    os.write(self._ours, SYNC_ANSWER)
                if until and until.encode() in output[-len(chunk) - len(until) :]:
                    return bytes(output)
        if until:
            raise TimeoutError(f'The app never showed "{until}".')
        return bytes(output)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6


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
        terminal.read(60, until="is driving")
        terminal.press("+" * 12)
        terminal.read(120, until=" M steps/s")
        _until_quiet(terminal)
        terminal.read(seconds)  # the rewind's memory fills
        early = terminal.megabytes()
        output = terminal.read(seconds)
        rates = [float(rate) for rate in re.findall(rb"([\d.]+) M steps/s", output)]
        waits = []
        for press in range(100):
            terminal.read(0.06 + press % 7 / 200)
            began = time.perf_counter()
            terminal.press(
                " "
            )  # the slowest key: it waits for the learner, and changes every panel
            terminal.read(10, until="You are driving")
            waits.append(1000 * (time.perf_counter() - began))
            terminal.press(" ")
            terminal.read(10, until=" is driving")
        late = terminal.megabytes()
        terminal.press("p")
        _settle(terminal)
        before = terminal.cpu_seconds()
        terminal.read(seconds)
        resting = 100 * (terminal.cpu_seconds() - before) / seconds
    rate = statistics.median(rates)
    return [
        Row("turbo", name, output.count(FRAME_END) / seconds, "frames/s", "30"),
        Row("turbo", name, rate, "M steps/s", ""),
        Row("turbo", name, 1e6 * rate / headless, "x headless", "at least 0.5"),
        Row("key in turbo, median", name, statistics.median(waits), "ms", ""),
        Row("key in turbo, 99th percentile", name, sorted(waits)[98], "ms", "at most 50"),
        Row("memory in turbo", name, late, "MB", "under 400"),
        Row("memory growth in turbo", name, 100 * (late / early - 1), "%", "at most 10"),
        Row("paused", name, resting, "% of a core", "under 1"),
    ]


def measure(levels: tuple[str, ...] = LEVELS, seconds: float = 5) -> list[Row]:
    if not Path("/proc/self/statm").exists():
        raise SystemExit("The app's benchmark needs Linux, for its pseudo-terminals and /proc.")
    with tempfile.TemporaryDirectory() as name:
        folder, before = Path(name), dict(os.environ)
        os.environ["HATTER_HOME"] = name
        try:
            rows = first_frame(folder)
            for level in levels:
                path = level if level in ("cliff", "casino") else str(write_level(level, folder))
                rows += turbo(level, path, seconds)
        finally:
            os.environ.clear()
            os.environ.update(before)
    return rows


def _until_quiet(terminal: Terminal) -> None:
    """Let the solver finish, which on a large level has the other core for a while."""
    terminal.press("p")
    _settle(terminal)
    terminal.press("p")


def _settle(terminal: Terminal) -> None:
    for _ in range(240):
        before = terminal.cpu_seconds()
        terminal.read(0.5)
        if terminal.cpu_seconds() - before < 0.05:
            return


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=LEVELS)
    parser.add_argument("--seconds", type=float, default=5)
    options = parser.parse_args()
    for row in measure(tuple(options.levels), options.seconds):
        print(f"{row.what:32}{row.level:10}{row.value:9.2f} {row.unit:13}{row.target}")
