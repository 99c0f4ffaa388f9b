"""Exact solving, beside QuantEcon's best method in the same run.

Usage: python -m benchmarks.solving [--peer-python PYTHON_WITH_QUANTECON]
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.peers.common import TOL, tiles, timed
from benchmarks.worlds import write_level
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.exact import solve, warm_up

PEER = Path(__file__).parent / "peers" / "peer_quantecon.py"
ONE_THREAD = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# The evaluation sweeps tried in QuantEcon's modified policy iteration, its best method.
PEER_SWEEPS = {"slip300": (10, 20, 50), "maze100": (20, 100), "slip600": (20,)}
ALONE = [("slip50", 0.99), ("maze50", 0.999), ("slip600", 0.999), ("slip600", 1.0)]
ALONE += [("maze1000", 1.0), ("grid1000", 0.99), ("slip1000", 0.99)]


class Row(NamedTuple):
    job: str
    seconds: float  # of CPU
    peer_seconds: float | None = None


def rows(folder: Path, peer_python: str | None = None) -> list[Row]:
    """Level files are written to the folder. Without a peer's Python, only Hatter is timed."""
    warm_up()
    found, peer = [], {}
    for name in PEER_SWEEPS:
        level = load_level(str(write_level(name, folder)))
        seconds, values = timed(lambda level=level: solve(replace(level.world)).values)
        peer[name] = _peer_seconds(peer_python, level, values, folder) if peer_python else None
        found.append(Row(f"solve {name}", seconds, peer[name]))
    for flags in ([], ["--json"]):
        seconds = _command_seconds("solve", str(folder / "slip600.toml"), *flags)
        found.append(Row(" ".join(["hatter solve slip600", *flags]), seconds, peer["slip600"]))
    for name, gamma in ALONE:
        world = load_level(str(write_level(name, folder)), gamma).world
        seconds, _ = timed(lambda world=world: solve(replace(world)))
        found.append(Row(f"solve {name}, gamma {gamma}", seconds))
    return found


def _peer_seconds(python: str, level: Level, values: np.ndarray, folder: Path) -> float:
    """Its best time, once its values are seen to be ours."""
    assert isinstance(level.layout, GridLayout)
    name, saved, times = level.source.stem, folder / "values.npy", []
    states = ((tiles(name) != "#").cumsum() - 1)[level.layout.cell_of]
    for sweeps in PEER_SWEEPS[name]:
        command = [python, str(PEER), name, "mpi", str(sweeps), str(saved)]
        times.append(float(subprocess.check_output(command, env=ONE_THREAD)))
        np.testing.assert_allclose(values, np.load(saved)[states], rtol=0, atol=2 * TOL)
    return min(times)


def _command_seconds(*arguments: str) -> float:
    times = []
    for _ in range(3):
        before, began = os.times(), time.perf_counter()
        command = [sys.executable, "-m", "hatter_tui", *arguments]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        after = os.times()
        spent = after.children_user - before.children_user
        spent += after.children_system - before.children_system
        times.append(spent or time.perf_counter() - began)  # Windows counts no child's CPU time
    return float(np.median(times))


@click.command()
@click.option("--peer-python", help="A Python that has quantecon.")
def main(peer_python: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for job, seconds, peer in rows(Path(folder), peer_python):
            beside = f"  QuantEcon {peer:7.3f} s  {peer / seconds:5.1f}x" if peer else ""
            click.echo(f"{job:32}{seconds:7.3f} s{beside}")


if __name__ == "__main__":
    main()
