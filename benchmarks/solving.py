"""Exact solving, beside QuantEcon's best method in the same run."""

import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.peers.common import TOL, tiles, timed
from benchmarks.report import LEVELS, Bench, Row, clocked, hatter
from hatter_tui.levels.grid.layout import GridLayout
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.exact import METHODS, solve, warm_up
from hatter_tui.world import World

PEER = Path(__file__).parent / "peers" / "peer_quantecon.py"
# The evaluation sweeps tried in QuantEcon's modified policy iteration, its best method.
PEER_SWEEPS = {"slip300": (10, 20, 50), "maze100": (20, 100), "slip600": (20,)}
ALONE = [("slip50", 0.99), ("maze50", 0.999), ("slip600", 0.999), ("slip600", 1.0)]
ALONE += [("maze1000", 1.0), ("grid1000", 0.99), ("slip1000", 0.99)]


def rows(bench: Bench) -> Iterator[Row]:
    warm_up()
    peer = {}
    for name in PEER_SWEEPS:
        level = load_level(bench.level(name))
        seconds, values = timed(partial(_values, level.world))
        yield Row("solve, API", name, seconds, "s")
        if bench.peer_python:
            peer[name] = _peer_seconds(bench.peer_python, level, values, bench.folder)
            yield Row("solve: QuantEcon", name, peer[name], "s")
            yield Row("solve, API", name, peer[name] / seconds, "x QuantEcon", "2")
    for flags in [], ["--json"]:
        what = " ".join(["solve, command", *flags])
        seconds = clocked(partial(hatter, "solve", bench.level("slip600"), *flags))
        yield Row(what, "slip600", seconds, "s")
        if peer:
            yield Row(what, "slip600", peer["slip600"] / seconds, "x QuantEcon", "2")
    for name, gamma in ALONE:
        world = load_level(bench.level(name), gamma).world
        yield Row(f"solve at gamma {gamma}, API", name, timed(partial(_values, world))[0], "s")
    for name in LEVELS:
        world = load_level(bench.level(name)).world
        for method in METHODS:
            yield Row(f"{method}, API", name, timed(partial(_values, world, method), 1)[0], "s")


def _values(world: World, method: str | None = None) -> np.ndarray:
    return solve(replace(world), method).values  # a copy has nothing cached


def _peer_seconds(python: str, level: Level, values: np.ndarray, folder: Path) -> float:
    """Its best time, once its values are seen to be ours."""
    assert isinstance(level.layout, GridLayout)
    name, saved, times = level.source.stem, folder / "values.npy", []
    states = ((tiles(name) != "#").cumsum() - 1)[level.layout.cell_of]
    for sweeps in PEER_SWEEPS[name]:
        command = [python, str(PEER), name, "mpi", str(sweeps), str(saved)]
        times.append(float(subprocess.check_output(command)))
        np.testing.assert_allclose(values, np.load(saved)[states], rtol=0, atol=2 * TOL)
    return min(times)
