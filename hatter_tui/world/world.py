"""A Markov decision process, as flat arrays: a finite one whole, or the cells of a simulator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.world.arrays import Bools, Floats, Ints
from hatter_tui.world.simulator import Simulator

MAX_STATES = 2_000_000
MAX_ACTIONS = 64


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float
    ended: bool


class Variants:
    """The forms of a world that varies. They number their states and outcomes alike."""

    steps: Sequence[int] = ()  # after which it changes

    def at(self, seed: int, step: int) -> "World":
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """States are 0 to `n_states - 1`, and the actions of `s` are 0 to `n_actions[s] - 1`.

    The pair (s, a) has the number `s * width + a`, and its outcomes are the entries
    `first[pair]` to `first[pair + 1] - 1` of the outcome arrays. An action that a state lacks has
    none. An outcome that ends the episode leads to `end`, which is `n_states`.

    With a `simulator`, a state is the cell that a point lies in, and a pair has two outcomes, which
    say only whether the episode went on. They have no probabilities, and nothing can be solved.
    """

    n_actions: Ints  # int32, by state
    first: Ints  # int32, by pair, and one more
    probability: Floats  # by outcome: above 0, unless only another of the `variants` has it
    next_state: Ints  # int32, by outcome
    reward: Floats  # by outcome: the mean
    spread: Floats  # by outcome: the deviation of normal noise. Empty if the world has no noise
    setback: Bools  # by outcome: the move went wrong, as in a fall or a bump
    starts: Ints  # int32
    start_probability: Floats
    gamma: float
    max_steps: int
    state_names: Sequence[str]
    action_names: Sequence[Sequence[str]]  # by state
    coordinates: Floats  # a row for each state: what features are made of
    simulator: Simulator | None = None
    variants: Variants | None = None

    def __repr__(self) -> str:
        return f"World({self.n_states:,} states, {self.width} actions, gamma {self.gamma:g})"

    @property
    def n_states(self) -> int:
        return len(self.n_actions)

    @property
    def end(self) -> int:
        return self.n_states

    @property
    def width(self) -> int:
        """The most actions that any state has, and so the width of a Q-table."""
        return (len(self.first) - 1) // self.n_states

    @property
    def is_continuous(self) -> bool:
        """No table has room for its states."""
        return self.simulator is not None and not self.simulator.discrete

    @property
    def is_repeatable(self) -> bool:
        """Play can go back to any state, as rewinding needs."""
        return self.simulator is None or self.simulator.repeatable

    @property
    def n_variables(self) -> int:
        """The numbers in a point, of which a world with a table of outcomes needs none."""
        return len(self.simulator.variables) if self.simulator else 0

    @property
    def scored_by_steps(self) -> bool:
        return self.simulator is not None and self.simulator.scored_by_steps

    @property
    def horizon(self) -> float:
        """The most that rewards of 1 can add up to."""
        return 1 / (1 - self.gamma) if self.gamma < 1 else self.max_steps

    @property
    def score_word(self) -> str:
        return "steps" if self.scored_by_steps else "return"

    @property
    def value_word(self) -> str:
        """For what a greedy policy is judged by."""
        return "score" if self.simulator else "value"

    def at(self, seed: int, step: int = 0) -> "World":
        """As a run from this seed finds it, after so many steps."""
        return self.variants.at(seed, step) if self.variants else self

    @property
    def changes_at(self) -> Sequence[int]:
        return self.variants.steps if self.variants else ()

    @property
    def possible(self) -> "World":
        """Without the outcomes that only other stages have, so numbered otherwise."""
        return self._possible if self.changes_at else self

    @cached_property
    def _possible(self) -> "World":
        kept = np.flatnonzero(self.probability)
        return replace(
            self,
            first=kept.searchsorted(self.first).astype(np.int32),
            probability=self.probability[kept],
            next_state=self.next_state[kept],
            reward=self.reward[kept],
            setback=self.setback[kept],
            variants=None,
        )

    def need_table(self, what: str) -> None:
        """Refuse `what`, unless the chance of every outcome is known."""
        if self.simulator:
            why = "its states are continuous" if self.is_continuous else "it is only a simulator"
            raise HatterError(
                f"{what} needs a table of every state and outcome, and this level has none: {why}. "
                "A learner or a fit can still estimate the answer."
            )

    @cached_property
    def real(self) -> Bools:
        """Which cells of a Q-table are actions."""
        return np.arange(self.width) < self.n_actions[:, None]

    @cached_property
    def pair_of_outcome(self) -> Ints:
        pairs = np.arange(len(self.first) - 1, dtype=np.int32)
        return np.repeat(pairs, np.diff(self.first))

    @cached_property
    def mean_reward(self) -> Floats:
        """The expected reward of each pair, shaped like a Q-table."""
        return self.expected(self.reward)

    @cached_property
    def can_end(self) -> bool:
        return bool((self.next_state == self.end).any())

    def expected(self, by_outcome: Floats) -> Floats:
        """The expectation, for each pair, of a number given for each outcome."""
        weighted = self.probability * by_outcome
        sums = np.bincount(self.pair_of_outcome, weighted, minlength=len(self.first) - 1)
        return np.asarray(sums, dtype=np.float64).reshape(self.n_states, self.width)

    def is_setback(self, state: Ints, action: Ints, next_state: Ints) -> Bools:
        """For steps whose outcomes were not recorded."""
        pair = state.astype(np.int64) * self.width + action
        outcome, stop = self.first[pair], self.first[pair + 1]
        found = np.zeros(len(pair), np.bool_)
        for offset in range((stop - outcome).max(initial=0)):
            at = np.minimum(outcome + offset, stop - 1)
            found |= self.setback[at] & (self.next_state[at] == next_state)
        return found

    def start_value(self, values: Floats) -> float:
        return float(self.start_probability @ values[self.starts])

    def origin(self, outcome: int) -> tuple[int, int]:
        """The state and the action that an outcome belongs to."""
        return divmod(int(self.pair_of_outcome[outcome]), self.width)

    def outcome_range(self, state: int, action: int) -> range:
        pair = state * self.width + action
        return range(self.first[pair], self.first[pair + 1])

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [
            Outcome(
                float(self.probability[k]),
                int(self.next_state[k]),
                float(self.reward[k]),
                bool(self.next_state[k] == self.end),
            )
            for k in self.outcome_range(state, action)
            if self.probability[k]
        ]
