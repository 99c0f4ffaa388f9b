"""LSPI on raw samples of the cliff and the pendulum, counting and features included, beside MushroomRL."""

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
    path = bench.folder / "falls.npz"
    jobs = (
        ("LSPI on 50,000 samples", "cliff", _cliff(), [GAMMA], "200"),
        ("LSPI on 1,000 episodes", "pendulum", _pendulum(path), [0.95, path], "50"),
    )
    for what, level, (seconds, value), arguments, target in jobs:
        yield Row(what, level, 1000 * seconds, "ms")
        if bench.mushroom_python:
            peer_seconds, peer_value = _peers(bench.mushroom_python, level, *arguments)
            np.testing.assert_allclose(value, peer_value, atol=1e-4)
            yield Row(f"{what}: MushroomRL", level, 1000 * peer_seconds, "ms")
            yield Row(what, level, peer_seconds / seconds, "x MushroomRL", target)


def _pendulum(path: Path) -> tuple[float, float]:
    """It leaves the samples at `path`, for the peer."""
    level = load_level("pendulum")
    steps = api.collect(level, episodes=1000)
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
