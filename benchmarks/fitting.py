"""Tabular LSPI on 50,000 raw cliff samples, counting included, beside MushroomRL.

Usage: python -m benchmarks.fitting [--peer-python PATH]
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.peers import common
from hatter_tui.learners.offline.lspi import lspi
from hatter_tui.learners.offline.samples import Samples
from hatter_tui.levels.load import load_level

GAMMA = 0.99  # for both, as plain least squares can be singular at 1
TARGET = 200
PEER_ACTIONS = ("north", "east", "south", "west")
PEER = Path(__file__).parent / "peers" / "peer_mushroom.py"


class Row(NamedTuple):
    job: str
    who: str
    seconds: float  # of CPU
    start_value: float


def rows(peer_python: str | None = None) -> list[Row]:
    """Ours, and then the peer's if there is an interpreter with mushroom-rl 1.10."""
    job = "LSPI, 50,000 cliff samples"
    found = [Row(job, "Hatter", *_ours())]
    if peer_python:
        found.append(Row(job, "MushroomRL", *_peers(peer_python)))
        if abs(found[0].start_value - found[1].start_value) > 1e-4:
            raise RuntimeError(f"The answers differ: {found}")
    return found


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", help="an interpreter that has mushroom-rl 1.10")
    ours, *peers = rows(parser.parse_args().peer_python)
    for row in (ours, *peers):
        print(f"{row.job}: {row.who:<10} {row.seconds:8.4f} s, V(start) {row.start_value:.6f}")
    for peer in peers:
        print(f"{peer.seconds / ours.seconds:,.0f}x {peer.who}; the target is {TARGET}x")
        sys.exit(peer.seconds < TARGET * ours.seconds)
