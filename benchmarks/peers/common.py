"""The work that every peer does, and the timer. It needs only NumPy.

cliff  Gymnasium's CliffWalking, with γ 1.
slipN  An N x N lake: 0.8 ahead and 0.1 to each side, 5% holes (−100, ending), −1 a step, from the
       top left to the bottom right, with γ 0.99 and no time limit.
mazeN  One corridor that winds through an N x N grid, as slippery, with γ 0.999.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

T = TypeVar("T")

EPS, ALPHA, STEPS, SEEDS, TOL = 0.1, 0.5, 100_000, 100, 1e-8
SLIP = 0.2
GAMMAS = {"cliff": 1.0, "slip": 0.99, "maze": 0.999}
LONG = 12  # seconds. A job that takes longer is timed once


class Grid(NamedTuple):
    """Outcome tables, shaped (states, 4 actions, outcomes)."""

    nxt: np.ndarray
    prob: np.ndarray
    rew: np.ndarray
    done: np.ndarray
    start: int
    gamma: float


def tiles(name: str) -> np.ndarray:
    """The map, in the letters of a level file."""
    if name == "cliff":
        return np.array([list(row) for row in ["." * 12] * 3 + ["S" + "C" * 10 + "G"]])
    n = int(name[4:])
    cells = np.full((n, n), ".")
    if name.startswith("slip"):
        cells[np.random.RandomState(0).random_sample((n, n)) < 0.05] = "H"
        cells[:2, :2] = cells[-2:, -2:] = "."
    else:
        cells[1::4, :-1] = cells[3::4, 1:] = "#"
    cells[0, 0] = "S"
    cells[-1, 0 if name.startswith("maze") and n % 4 in (0, 3) else -1] = "G"
    return cells


def _moves(cells: np.ndarray, deltas: list[tuple[int, int]]) -> np.ndarray:
    """Where each move leads from each state. States are the cells that are not walls, in order."""
    (rows, columns), is_open = cells.shape, cells.ravel() != "#"
    here = np.flatnonzero(is_open)
    r, c = np.divmod(here, columns)
    to = np.stack(
        [(r + dr).clip(0, rows - 1) * columns + (c + dc).clip(0, columns - 1) for dr, dc in deltas],
        axis=1,
    )
    return (is_open.cumsum() - 1)[np.where(is_open[to], to, here[:, None])]


def make(name: str) -> Grid:
    cells = tiles(name)
    tile = cells[cells != "#"]
    if name == "cliff":
        to = _moves(cells, [(-1, 0), (0, 1), (1, 0), (0, -1)])[:, :, None]
        fall = tile[to] == "C"
        reward = np.where(fall, -100.0, -1.0)
        return Grid(np.where(fall, 36, to), np.ones(to.shape), reward, to == 47, 36, GAMMAS[name])
    to = _moves(cells, [(0, -1), (1, 0), (0, 1), (-1, 0)])
    nxt = to[:, [[(action + veer) % 4 for veer in (-1, 0, 1)] for action in range(4)]].copy()
    hole = tile == "H"
    end = hole | (tile == "G")
    reward = np.where(hole[nxt], -100.0, -1.0)
    nxt[end], reward[end] = np.flatnonzero(end)[:, None, None], 0.0
    prob = np.broadcast_to([SLIP / 2, 1 - SLIP, SLIP / 2], nxt.shape).copy()
    return Grid(nxt, prob, np.ascontiguousarray(reward), end[nxt], 0, GAMMAS[name[:4]])


def cliff_samples(n: int = 50_000) -> tuple[Any, ...]:
    """Uniform draws of a state and an action, over the 37 cells to stand on: s, a, r, s′, done."""
    grid, rng = make("cliff"), np.random.RandomState(0)
    s, a = rng.randint(37, size=n), rng.randint(4, size=n)
    return s, a, grid.rew[s, a, 0], grid.nxt[s, a, 0], grid.done[s, a, 0]


def timed(job: Callable[[], T], runs: int = 3) -> tuple[float, T]:
    """The median of the process's CPU seconds, and the last result."""
    times: list[float] = []
    while True:
        began = time.process_time()
        result = job()
        times.append(time.process_time() - began)
        if len(times) == runs or times[0] > LONG:
            return statistics.median(times), result
