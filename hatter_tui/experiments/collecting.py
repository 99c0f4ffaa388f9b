"""Recording the experience of following a fixed policy."""

from collections.abc import Iterator

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.history import RECENT_STEPS, History
from hatter_tui.engine.run import Run
from hatter_tui.experiments.seeds import Budget
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Floats, World


def collect(
    world: World, policy: Floats, steps: int, seed: int = 0, progress: Progress = do_nothing
) -> Iterator[Experience]:
    """In chunks, so that any number of steps takes the same memory."""
    run = Run(world, FOLLOWER, seed=seed, policy=policy, compile=Budget(steps).compile_for(1))
    history = History(world)
    while (since := run.steps) < steps:
        stop = min(steps, since + RECENT_STEPS)
        while run.steps < stop:
            run.advance(stop - run.steps, log=history.log)
        progress(stop / steps)
        yield history.experience(since)
