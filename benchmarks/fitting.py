"""Tabular LSPI on 50,000 raw cliff samples, counting included, beside MushroomRL."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.peers import common
from benchmarks.report import Bench, Row
from hatter_tui.learners.offline.lspi import lspi
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.levels.load import load_level

GAMMA = 0.99  # for both, as plain least squares can be singular at 1
PEER_ACTIONS = ("north", "east", "south", "west")
PEER = Path(__file__).parent / "peers" / "peer_mushroom.py"


def rows(bench: Bench) -> Iterator[Row]:
    what, (seconds, value) = "LSPI on 50,000 samples", _ours()
    yield Row(what, "cliff", 1000 * seconds, "ms")
    if bench.mushroom_python:
        peer_seconds, peer_value = _peers(bench.mushroom_python)
        np.testing.assert_allclose(value, peer_value, atol=1e-4)
        yield Row(f"{what}: MushroomRL", "cliff", 1000 * peer_seconds, "ms")
        yield Row(what, "cliff", peer_seconds / seconds, "x MushroomRL", "200")


def _ours() -> tuple[float, float]:
    world = load_level("cliff", GAMMA).world
    state, action, reward, after, done = common.cliff_samples()
    action = np.array([world.action_names[0].index(name) for name in PEER_ACTIONS])[action]
    after = np.where(done, world.end, after)
    seconds, fit = common.timed(
        lambda: lspi(world, Samples.from_steps(world, state, action, reward, after), {}), runs=21
    )
    return seconds, world.start_value(fit.q.max(axis=1))


def _peers(python: str) -> tuple[float, float]:
    one_thread = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
    command = [python, str(PEER), str(GAMMA)]
    seconds, value = subprocess.check_output(command, env=os.environ | one_thread).split()[-2:]
    return float(seconds), float(value)
