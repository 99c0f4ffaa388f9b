"""Learning through `hatter train`, start-up included, beside JAX."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.peers.common import ALPHA, EPS, SEEDS
from benchmarks.report import Bench, Row, clocked, hatter
from hatter_tui import api

PEER = Path(__file__).parent / "peers" / "peer_jax.py"
STEPS = 1_000_000_000
SETTINGS = "--alpha", ALPHA, "--epsilon", EPS


def rows(bench: Bench) -> Iterator[Row]:
    for learner, runs in ("q-learning", 1), ("sarsa", 1), ("q-learning", SEEDS):
        for name in "cliff", "slip100":
            yield from _beside_jax(bench, name, learner, runs, STEPS, "4" if runs == 1 else "6")
    yield from _beside_jax(bench, "mountain-car", "sarsa", 1, STEPS // 2, "3")

    what, learners = "1,000 seeds of SARSA and Q-learning", ["sarsa", "q-learning"]
    seconds = clocked(lambda: api.compare("cliff", learners, runs=1000, alpha=ALPHA, epsilon=EPS))
    yield Row(f"{what}, API", "cliff", seconds, "s", "under 2")
    seconds = clocked(lambda: hatter("compare", "cliff", *learners, "--runs", 1000, *SETTINGS))
    yield Row(f"{what}, command", "cliff", seconds, "s")


def _beside_jax(
    bench: Bench, name: str, learner: str, runs: int, steps: int, target: str
) -> Iterator[Row]:
    what = f"train {learner}, {runs} seed{'s' * (runs > 1)}"
    train = partial(hatter, "train", bench.level(name), "--learner", learner, *SETTINGS)
    train("--steps", 100_000)  # fills the compiler's cache
    rate = steps / clocked(partial(train, "--runs", runs, "--steps", steps // runs))
    yield Row(what, name, rate / 1e6, "M steps/s")
    if bench.peer_python:
        peer = _jax(bench.peer_python, name, learner, runs)
        yield Row(f"{what}: JAX", name, peer / 1e6, "M steps/s")
        yield Row(what, name, rate / peer, "x JAX", target)


def _jax(python: str, *arguments: object) -> float:
    """Its best: held to one core, where the system allows, it can be ten times as fast."""
    command = [python, str(PEER), *map(str, arguments)]
    ways = [None]
    if hasattr(os, "sched_setaffinity"):
        ways.append(partial(os.sched_setaffinity, 0, {min(os.sched_getaffinity(0))}))
    return max(float(subprocess.check_output(command, preexec_fn=way)) for way in ways)
