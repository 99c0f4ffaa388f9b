"""Taking the measures of one run as it plays."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from hatter_tui.engine.experience import Log, new_log
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.engine.run import FOR_EVER, Run
from hatter_tui.experiments.judging import GLANCE, judge
from hatter_tui.levels.measures import Measure
from hatter_tui.solvers.evaluation import expected_score
from hatter_tui.solvers.exact import Solution, solve
from hatter_tui.world import Bools, Floats, Ints, World

STAGES = 50
SLICE = 2**16  # steps, where each is logged
STEPS, REWARD, CHOICES, BEST, EPISODES, RETURN, LENGTH = range(7)  # what is summed for each point
_RATIOS = {
    "return": (RETURN, EPISODES),
    "steps": (LENGTH, EPISODES),
    "best-action": (BEST, CHOICES),
}

_solved = WeakKeyDictionary[World, Solution]()


def solution_of(world: World) -> Solution:
    if (found := _solved.get(world)) is None:
        found = _solved[world] = solve(world)
    return found


def optimal_actions(solution: Solution) -> Bools:
    return np.asarray(solution.q >= (solution.values - 1e-6)[:, None])


def q_error(knowledge: Knowledge, best_q: Floats) -> Floats:
    """Q − Q*, NaN where either is unknown or infinite."""
    return knowledge.q - np.where(np.isfinite(best_q), best_q, np.nan)


@np.errstate(over="ignore")
def rms_error(knowledge: Knowledge, best_q: Floats) -> float:
    """Over the tried pairs. NaN if there are none."""
    errors = q_error(knowledge, best_q)
    errors = errors[~np.isnan(errors)]
    return float(np.sqrt(np.mean(errors * errors))) if len(errors) else np.nan


def greedy_value(run: Run) -> float:
    """A policy with no finite value counts as what it scores before the episode is cut."""
    policy = run.greedy_policy(fresh=False)
    value = judge(run.world, policy, steps=GLANCE).shown
    finite = np.isfinite(value) or not isinstance(policy, np.ndarray)
    return value if finite else expected_score(run.world, np.asarray(policy))


def even_marks(length: int, most: int) -> Ints:
    """At most so many steps or episodes, evenly spaced, and the last among them."""
    stride = -(-length // most)
    return np.append(np.arange(stride, length, stride), length)


class Recorder:
    """Plays a new run. Each point of a curve covers the steps, or episodes, up to a mark."""

    def __init__(
        self,
        run: Run,
        measures: Sequence[Measure],
        by_steps: bool,
        marks: Ints,
        log: Log | None = None,
    ) -> None:
        self.run, self.by_steps, self.marks = run, by_steps, marks
        names = {each.name for each in measures}
        self._pays = by_steps and not names.isdisjoint(("reward", "cumulative-reward"))
        self._judges = "best-action" in names
        self._counts = not names.isdisjoint(("return", "steps", "episodes")) or not by_steps
        self._logs = self._pays or self._judges
        room = min(SLICE, int(marks[-1]) * (1 if by_steps else 10))
        self._log = log or (new_log(run.world, room) if self._logs else None)
        self._sums = np.zeros((7, len(marks)))
        self._staged: dict[str, list[float]] = {m.name: [] for m in measures if m.is_staged}
        self._stages = even_marks(int(marks[-1]), STAGES) if self._staged else marks[:0]

    @property
    def done(self) -> int:
        return self.run.steps if self.by_steps else self.run.episodes

    def advance(self, steps: int, episodes: int = FOR_EVER) -> Floats:
        """As `Run.advance`."""
        run, log, world, at = self.run, self._log, self.run.world, self.run.position
        before = run.episodes
        stage = int(self._stages[self._stages > self.done][0]) if self._staged else FOR_EVER
        steps = min(steps, len(log.outcome)) if log and self._logs else steps
        if self.by_steps:
            returns = run.advance(min(steps, stage - at.steps), episodes, log=log)
        else:
            returns = run.advance(steps, min(episodes, stage - before), log=log)
        # Of each episode finished, the number of its last step.
        ends = at.steps - at.episode_steps + run.lengths.cumsum()
        if self._counts and len(returns):
            places = ends if self.by_steps else np.arange(before + 1, run.episodes + 1)
            self._add(places, {EPISODES: 1.0, RETURN: returns, LENGTH: run.lengths})
        if log and self._logs and run.steps > at.steps:
            places = np.arange(at.steps + 1, run.steps + 1)
            values = self._of_steps(world, log, len(places))
            self._add(places if self.by_steps else before + 1 + ends.searchsorted(places), values)
        for name, found in self._staged.items() if self.done == stage else ():
            if name == "error":
                found.append(rms_error(run.knowledge(fresh=False), solution_of(run.world).q))
            else:
                found.append(greedy_value(run))
        return returns

    def curve(self, measure: Measure, smoothing: int = 1) -> tuple[Ints, Floats]:
        """The points so far. A mean goes back over up to `smoothing` of them."""
        if measure.is_staged:
            return self._stages, np.array(self._staged[measure.name])
        count = self.marks.searchsorted(self.done, "right")
        marks, sums = self.marks[:count], self._sums[:, :count]
        reward, steps = (REWARD, STEPS) if self.by_steps else (RETURN, LENGTH)
        if measure.is_total:
            return marks, sums[EPISODES if measure.name == "episodes" else reward].cumsum()
        above, below = (
            _summed_back(sums[row], smoothing) for row in _RATIOS.get(measure.name, (reward, steps))
        )
        if below.all():
            return marks, above / below
        with np.errstate(invalid="ignore"):
            means = above / below
        if measure.name == "best-action":  # where there was no choice, none was wrong
            return marks, np.where(below, means, 1.0)
        # Between endings, the last episode stands.
        return marks, means[np.maximum.accumulate(np.where(below, np.arange(count), 0))]

    def _of_steps(self, world: World, log: Log, count: int) -> dict[int, Any]:
        slots = np.arange(log.written[0] - count, log.written[0])
        values: dict[int, Any] = {}
        if self._pays:
            values |= {STEPS: 1.0, REWARD: log.reward.take(slots, mode="wrap")}
        if self._judges:
            best = optimal_actions(solution_of(world)) & world.real
            choice = (best != world.real).any(axis=1, keepdims=True) & world.real
            pairs = world.pair_of_outcome[log.outcome.take(slots, mode="wrap")]
            tables = {CHOICES: choice, BEST: best & choice}
            values |= {row: table.ravel()[pairs] * 1.0 for row, table in tables.items()}
        return values

    def _add(self, places: Ints | Floats, values: dict[int, Any]) -> None:
        """One by one, so that the sums are the same however the run was sliced."""
        low, high = self.marks.searchsorted(places[[0, -1]]).tolist()
        edges = np.zeros(high - low + 2, np.int64)
        edges[1:-1], edges[-1] = places.searchsorted(self.marks[low:high], "right"), len(places)
        points = np.arange(low, high + 1).repeat(edges[1:] - edges[:-1])
        for row, each in values.items():
            np.add.at(self._sums[row], points, each)


def _summed_back(sums: Floats, most: int) -> Floats:
    """Early points go back over fewer, since there a curve moves fastest."""
    if most == 1:
        return sums
    totals, ends = np.append(0.0, sums.cumsum()), np.arange(1, len(sums) + 1)
    return np.asarray(totals[ends] - totals[ends - np.minimum(1 + ends // 3, most)])
