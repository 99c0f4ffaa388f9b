"""The commands of docs/figures.md, each from its start to its exit."""

import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.report import Bench, Row, clocked, hatter

PAGE = Path(__file__).parents[1] / "docs" / "figures.md"
# Those that ShangtongZhang/reinforcement-learning-an-introduction was timed on.
EIGHT = ("2.2", "example-6.6", "6.5", "7.2", "8.2", "8.4", "8.5", "10.2")


def commands(folder: Path) -> dict[str, list[str]]:
    """By the name of its figure, which it draws in the folder."""
    lines = map(shlex.split, re.findall(r"(?m)^hatter (.*)", PAGE.read_text("utf-8")))
    return {Path(file).stem: [*rest, str(folder / file)] for *rest, file in lines}


def rows(bench: Bench) -> Iterator[Row]:
    seconds = {}
    for name, arguments in commands(bench.folder).items():
        hatter(*arguments)  # so that it is compiled
        seconds[name] = clocked(partial(hatter, *arguments))
        yield Row(name, arguments[1], seconds[name], "s")
    yield Row("the eight that a peer has", "", sum(map(seconds.get, EIGHT)), "s", "25")
