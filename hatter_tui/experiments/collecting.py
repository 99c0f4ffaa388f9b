"""Recording the experience of following a fixed policy."""

from collections.abc import Iterator

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.history import RECENT_STEPS, History
from hatter_tui.engine.run import Run
from hatter_tui.experiments.seeds import Budget
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Floats, World


def collect(
    world: World, policy: Policy, budget: Budget, seed: int = 0, progress: Progress = do_nothing
) -> Iterator[Experience]:
    """In chunks, so that any number of steps takes the same memory."""
    run = Run(world, FOLLOWER, seed=seed, policy=policy, compile=budget.compile_for(1))
    history, since = History(world), 0

    def advance(steps: int, episodes: int) -> Floats:
        return run.advance(min(steps, since + RECENT_STEPS - run.steps), episodes, log=history.log)

    for _ in run.slices(budget.steps, budget.episodes, advance):
        progress(share := budget.share(run.steps, run.episodes))
        if share >= 1 or run.steps == since + RECENT_STEPS:
            yield history.experience(since)
            since = run.steps
