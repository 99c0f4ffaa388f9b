"""What a learner is doing, in one line of plain words, from its tables and its evaluations."""

from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.game.evaluator import Evaluation
from hatter_tui.learners.learner import Timing
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import counted, number, share_words
from hatter_tui.world.arrays import Ints

NEAR = 1 / 3  # of the best value: a policy that loses no more has learned the level
STEADY = 0.05  # of the best value: a smaller change is no change
SETTLING, PATIENCE = 30, 300  # steps for each pair, before it is called settled, or stuck
LEAST_SETTLING, LEAST_PATIENCE = 3_000, 300_000
FIRST_STEPS = 200  # in which a good plan may only be the person's, copied


class Phase(Enum):
    TRYING = "trying untried moves"
    SPREADING = "value is spreading"
    FOUND = "found a way"
    SETTLED = "settled"
    STUCK = "stuck"


class Story(NamedTuple):
    phase: Phase
    words: str
    advice: str = ""  # which settings to try, if it is stuck


class Narrator:
    """`seen` counts each outcome, and `best` is V* of the start. Evaluations may be lacking."""

    def __init__(
        self, level: Level, run: Run, seen: Ints, evaluations: Sequence[Evaluation], best: float
    ) -> None:
        self._level, self._run, self._best, world = level, run, best, level.world
        self._evaluations, self._pairs = evaluations, int(world.n_actions.sum())
        self._tried = int(np.count_nonzero(run.agent.visits))
        own = run.agent.visits.ravel()[world.pair_of_outcome[level.arrivals]]
        self._has_features = bool((fit := run.fit(fresh=False)) and fit.generalises)
        self._has_goal = len(level.arrivals) > 0
        self._lost = self._has_goal and not (own * seen[level.arrivals]).any()

    def story(self) -> Story:
        if self._level.world.simulator:
            return self._simulated()
        if not self._evaluations:
            return self._trying()
        now, lately = self._evaluations[-1], self._since(1 / 2)
        if reason := self._stuck(now, lately):
            return Story(Phase.STUCK, *reason)
        searching = self._lost or now.tried > 1.05 * self._since(3 / 4)[0].tried
        if now.steps < FIRST_STEPS or (searching and not self._is_near(now)):
            return self._trying()
        if not self._arrives(now):
            return self._spreading(now, lost_again=any(map(self._arrives, lately)))
        settled = self._is_steady(lately) and now.steps >= max(
            LEAST_SETTLING, SETTLING * self._pairs
        )
        return self._settled(now) if settled and self._is_near(now) else self._found(now)

    @property
    def _patience(self) -> float:
        return max(LEAST_SETTLING if self._has_features else LEAST_PATIENCE, PATIENCE * self._pairs)

    def _since(self, share: float) -> Sequence[Evaluation]:
        """From the last evaluation before this share of its steps."""
        then = share * self._evaluations[-1].steps
        later = bisect_right(self._evaluations, then, key=attrgetter("steps"))
        return self._evaluations[max(0, later - 1) :]

    def _is_near(self, it: Evaluation, share: float = NEAR) -> bool:
        return it.greedy_value >= self._best - share * abs(self._best) - 1e-9

    def _is_steady(self, lately: Sequence[Evaluation]) -> bool:
        """One that circles at −∞ is not."""
        values = [each.greedy_value for each in lately]
        return len(values) > 1 and max(values) - min(values) <= STEADY * abs(self._best)

    def _arrives(self, it: Evaluation) -> bool:
        """Where the best play itself may never end, it is enough to be near that."""
        fell = it.route.ends and it.route.outcomes[-1] in self._level.falls
        return not self._has_goal or self._is_near(it) or not (it.never_ends or fell)

    def _simulated(self) -> Story:
        """With no exact answer, it goes by its simulated scores and the level's target."""
        run, target = self._run, self._level.layout.target
        if not (self._evaluations and (now := self._evaluations[-1]).estimate):
            return Story(Phase.TRYING, "Trying moves, to see what they do.")
        if now.diverged:
            return Story(
                Phase.STUCK, "Stuck: its weights have diverged.", "Try tiles, or less alpha"
            )
        scores, lately = now.estimate.words(), [each.greedy_value for each in self._since(3 / 4)]
        if target is not None and now.greedy_value >= target - STEADY * abs(target):
            if len(lately) > 1 and min(lately) >= target - STEADY * abs(target):
                return Story(Phase.SETTLED, f"Learned: its best play scores {scores}.")
            return Story(Phase.FOUND, f"Found a way: its best play scores {scores}.")
        if target is not None and now.steps >= 10 * LEAST_PATIENCE and max(lately) < target:
            return Story(
                Phase.STUCK, f"Stuck: its best play scores {scores}.", "Try other features"
            )
        if self._has_goal and now.never_ends:
            found = "No goal found yet." if self._lost else "Its best play does not arrive yet."
            return Story(Phase.TRYING, f"Searching. {found}")
        doing = "Gathering samples" if run.refitter else "Learning"
        return Story(Phase.SPREADING, f"{doing}: its best play scores {scores}.")

    def _trying(self) -> Story:
        run, count = self._run, f"({self._tried:,} of {self._pairs:,})"
        words = f"Trying untried moves {count}."
        if run.learner.timing is Timing.PLANNING:
            words = f"Imagining futures, then trying the best move {count}."
        elif self._tried == self._pairs:
            words = f"Every move is tried {count}. Now it weighs them."
        elif run.learner.timing is Timing.EACH_EPISODE and not run.agent.updates.any():
            return Story(Phase.TRYING, f"{words} It learns once it can look back.")
        return Story(Phase.TRYING, words + " No goal found yet." * self._lost)

    def _spreading(self, now: Evaluation, lost_again: bool) -> Story:
        if lost_again:
            words = "Its arrows go round in a circle just now, as it weighs another way."
            return Story(Phase.SPREADING, words)
        reach = f": {now.leading_out:,} of {self._level.world.n_states:,} places lead there"
        words = f"Value is spreading back from the goal{reach * bool(now.leading_out)}."
        return Story(Phase.SPREADING, words)

    def _found(self, now: Evaluation) -> Story:
        if self._is_near(now, 1e-6):
            return Story(Phase.FOUND, f"Found the best {self._plan(now)}. It is making sure.")
        return Story(Phase.FOUND, f"Found a {self._plan(now)}, {self._worth(now)}.")

    def _settled(self, now: Evaluation) -> Story:
        words = f"Settled on a {self._plan(now)}, {self._worth(now)}."
        if self._is_near(now, 1e-6):
            falls = len(self._level.falls) and active(self._run.settings).get("epsilon")
            risky = falls and self._run.learner.timing is not Timing.PLANNING
            words = (
                f"Settled on the best {self._plan(now)}."
                + " Its random moves can make it fall." * bool(risky)
            )
        elif self._run.learner.on_policy and len(self._level.falls):
            words = f"Settled on a safer {self._plan(now)}: it allows for its own random moves."
        return Story(Phase.SETTLED, words)

    def _plan(self, now: Evaluation) -> str:
        steps = counted(len(now.route.outcomes), self._level.layout.words.step)
        routed = self._has_goal and len(self._level.world.starts) == 1
        sure = routed and (self._level.world.probability[now.route.outcomes] == 1).all()
        return "plan" if not routed else f"way in {steps}" if sure and now.route.ends else "way"

    def _worth(self, now: Evaluation) -> str:
        if self._best > 0 and now.greedy_value > 0:
            return f"worth {share_words(now.greedy_value / self._best)} of the best"
        return f"worth {number(now.greedy_value, 1)} (the best is {number(self._best, 1)})"

    def _stuck(self, now: Evaluation, lately: Sequence[Evaluation]) -> tuple[str, str] | None:
        if now.diverged:
            return "Stuck: its values have blown up.", "Try a smaller alpha"
        # Poor features come back to a bad plan as often as they leave it.
        if any(map(self._is_near, [now] if self._has_features else lately)):
            return None
        idle = now.tried == lately[0].tried < self._pairs and now.steps >= SETTLING * now.tried > 0
        if idle and self._is_steady(lately) and active(self._run.settings).get("epsilon") == 0:
            return "Stuck: it no longer tries anything new.", "Try more epsilon"
        return self._why_stuck() if now.steps >= self._patience else None

    def _why_stuck(self) -> tuple[str, str]:
        run, untried = self._run, self._pairs - self._tried
        if self._has_features:
            return "Stuck: its features cannot fit these values.", "Try tabular features"
        if run.learner.timing is Timing.EACH_EPISODE:
            advice = "Try Q-learning" if run.settings["cut_after"] else "Try cut after 20"
            return "Stuck: in such long returns, luck drowns a move.", advice
        exploring = "the ucb actor" if run.refitter else "more epsilon"  # a fit shuns the unknown
        if self._lost:
            return "Stuck: it has never reached the goal.", f"Show it, or try {exploring}"
        if untried > self._pairs / 10:
            return f"Stuck: it leaves {untried:,} moves untried.", f"Try {exploring}"
        if run.learner.on_policy:
            return "Stuck: it plans around its own random moves.", "Try less epsilon"
        return "Stuck: its estimates are too noisy or too slow.", "Try another alpha"
