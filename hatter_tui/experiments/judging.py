"""What a policy is worth: exactly where the world has a table, and else by simulation."""

from typing import NamedTuple, cast

import numpy as np

from hatter_tui.engine.experience import new_log
from hatter_tui.engine.run import Run
from hatter_tui.experiments.statistics import RunningStats
from hatter_tui.jit import Compile
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.solvers.evaluation import policy_value
from hatter_tui.text.numbers import value_words
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Floats, Ints, World

FEWEST, MOST = 20, 2_000  # episodes
# Past the fewest, it stops after so many steps. Another's simulator is a hundred times slower.
STEPS, SLOW_STEPS = 300_000, 4_000
GLANCE = 10_000  # steps, for one look of many at a policy
LONGEST = 100_000  # steps of one episode
SLICE = 20_000  # steps
SEED = 2**61 + 1  # which no run that learned can have had


class ScoreEstimate(NamedTuple):
    """Over the episodes that were simulated."""

    steps: RunningStats
    score: RunningStats  # the plain return
    value: RunningStats  # the discounted one
    by_steps: bool  # the level is scored by them

    @property
    def scored(self) -> RunningStats:
        return self.steps if self.by_steps else self.score

    def words(self) -> str:
        mean, margin = float(self.scored.mean), float(self.scored.margin)
        digits = 0 if abs(mean) >= 100 else 1 if abs(mean) >= 10 else 2
        return f"{mean:,.{digits}f} ± {margin:,.{digits}f}" + " steps" * self.by_steps


class Judgement(NamedTuple):
    value: float  # of the start, discounted
    never_ends: bool  # it may go round for ever; or, if simulated, no episode ended
    estimate: ScoreEstimate | None = None

    @property
    def shown(self) -> float:
        """The number to rank by: in a simulated world, the mean score."""
        return float(self.estimate.scored.mean) if self.estimate else self.value

    def words(self, world: World, digits: int = 2) -> str:
        if self.estimate:
            return self.estimate.words()
        return value_words(world, self.value, self.never_ends, digits)


def judge(
    world: World, policy: Policy, progress: Progress | None = None, steps: int = STEPS
) -> Judgement:
    """A simulation has the same luck every time. Fewer `steps` are quicker, and less sure."""
    if world.simulator is None:
        return Judgement(*policy_value(world, cast(Floats, policy), progress))
    ours = world.is_repeatable  # another's simulator runs in Python, so compiling gains less
    budget, mode = (steps, Compile.AT_ONCE) if ours else (SLOW_STEPS, Compile.WHEN_WORTH_IT)
    run = Run(world, FOLLOWER, seed=SEED, policy=policy, compile=mode)
    lengths, rewards, ends = _simulate(run, budget, progress or do_nothing)
    firsts = np.cumsum(lengths) - lengths
    age = np.arange(len(rewards)) - np.repeat(firsts, lengths)  # of each step, in its episode
    discounts = (world.gamma ** np.arange(lengths.max()))[age]
    scores, values = (np.add.reduceat(each, firsts) for each in (rewards, rewards * discounts))
    by_steps, by_score, by_value = map(RunningStats.of, (lengths.astype(float), scores, values))
    estimate = ScoreEstimate(by_steps, by_score, by_value, world.scored_by_steps)
    return Judgement(float(values.mean()), not ends, estimate)


def _simulate(run: Run, budget: int, progress: Progress) -> tuple[Ints, Floats, bool]:
    """Whole episodes: their lengths, the reward of each step, and whether any of them ended."""
    world, log = run.world, new_log(run.world, SLICE)
    lengths: list[Floats] = []
    rewards: list[Floats] = []
    ends = False
    while True:
        progress(min(run.episodes / FEWEST, run.steps / budget, 1.0))
        if run.steps < budget:
            steps, episodes = min(SLICE, budget - run.steps), MOST - run.episodes
        else:
            unfinished = min(run.position.episode_steps, 1)
            steps, episodes = SLICE, max(FEWEST - run.episodes, unfinished)
        if episodes <= 0:
            return np.concatenate(lengths).astype(np.int64), np.concatenate(rewards), ends
        log.written[0] = 0
        run.advance(steps, episodes, log=log, max_steps=LONGEST)
        lengths.append(run.lengths)
        rewards.append(log.reward[: log.written[0]].copy())
        ends |= bool((world.next_state[log.outcome[: log.written[0]]] == world.end).any())
