"""LSPI on raw samples of the cliff and the pendulum, features included, beside MushroomRL."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.peers import common
from benchmarks.report import Bench, Row
from hatter_tui import api
from hatter_tui.learners.offline.lspi import lspi
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.levels.load import load_level

GAMMA = 0.99  # for both, as plain least squares can be singular at 1
PEER_ACTIONS = ("north", "east", "south", "west")
PEER = Path(__file__).parent / "peers" / "peer_mushroom.py"


def rows(bench: Bench) -> Iterator[Row]:
    what, ours = "LSPI on 50,000 samples", _cliff()
    yield Row(what, "cliff", 1000 * ours[0], "ms")
    yield from _beside(bench, what, ours, 1e-4, "200", "cliff", GAMMA)
    for seed in range(3):  # the data decides how many iterations are needed
        path = bench.folder / "falls.npz"
        what, ours = f"LSPI on 1,000 episodes, seed {seed}", _pendulum(path, seed)
        yield Row(what, "pendulum", 1000 * ours[0], "ms")
        # Ours has a ridge, and stops while a thousandth of the samples may still change sides.
        yield from _beside(bench, what, ours, 0.02, "50", "pendulum", 0.95, path)
        yield from _beside(bench, what, ours, 0.02, "", "quick-pendulum", 0.95, path)


def _beside(
    bench: Bench, what: str, ours: tuple[float, float], tolerance: float, target: str, *job: object
) -> Iterator[Row]:
    """`ours` is the seconds, and the value of the start. `job` is the peer's arguments."""
    if bench.mushroom_python:
        seconds, value = _peers(bench.mushroom_python, *job)
        np.testing.assert_allclose(ours[1], value, atol=tolerance)
        yield Row(f"{what}: MushroomRL", str(job[0]), 1000 * seconds, "ms")
        yield Row(what, str(job[0]), seconds / ours[0], "x MushroomRL", target)


def _pendulum(path: Path, seed: int) -> tuple[float, float]:
    """It leaves the samples at `path`, for the peer."""
    level = load_level("pendulum")
    steps = api.collect(level, episodes=1000, seed=seed)
    before, after = steps.points.transpose(1, 0, 2)
    np.savez(path, before, steps.action, steps.reward, after, steps.next_state == level.world.end)
    seconds, fit = common.timed(lambda: api.fit(level, steps), runs=21)
    return seconds, fit.held.at(np.zeros((1, 2))).max()


def _cliff() -> tuple[float, float]:
    world = load_level("cliff", GAMMA).world
    state, action, reward, after, done = common.cliff_samples()
    action = np.array([world.action_names[0].index(name) for name in PEER_ACTIONS])[action]
    after = np.where(done, world.end, after)
    seconds, fit = common.timed(
        lambda: lspi(world, Samples.from_steps(world, state, action, reward, after), {}), runs=21
    )
    return seconds, world.start_value(fit.q.max(axis=1))


def _peers(python: str, *arguments: object) -> tuple[float, float]:
    one_thread = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    command = [python, str(PEER), *map(str, arguments)]
    seconds, value = subprocess.check_output(command, env=os.environ | one_thread).split()[-2:]
    return float(seconds), float(value)
