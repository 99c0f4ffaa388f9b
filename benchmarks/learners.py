"""Every learner with its default settings, through the API and the command."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.report import LEVELS, Bench, Row, clocked, hatter
from hatter_tui.engine.run import Run
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.load import load_level

SECONDS = 0.7


def rows(bench: Bench) -> Iterator[Row]:
    for name in LEVELS:
        world, yardstick = load_level(bench.level(name)).world, 0.0
        for learner in REGISTRY.values():
            run = Run(world, learner, compile=Compile.AT_ONCE)
            steps, updates = _rates(run)
            yardstick = yardstick or updates
            yield Row(f"{learner.name}, API", name, steps / 1e6, "M steps/s")
            if "incremental" in learner.kind and updates != yardstick:
                cost = yardstick / updates
                yield Row(f"{learner.name}, an update", name, cost, "x Q-learning", "at most 5")
            train = "train", bench.level(name), "--learner", learner.name, "--steps", run.steps
            seconds = clocked(partial(hatter, *train), runs=1)
            yield Row(f"{learner.name}, command, {run.steps:,} steps", name, seconds, "s")


def _rates(run: Run) -> tuple[float, float]:
    """Steps and table updates a second."""
    run.play(steps=1)
    updates, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < SECONDS:
        before = run.steps
        run.advance(seconds=0.002)
        traces = getattr(run.agent.memory, "live", None)
        each = 1 + run.settings.get("planning", 0) + (traces.size[0] if traces else 0)
        updates += each * (run.steps - before)
    return run.steps / seconds, updates / seconds
