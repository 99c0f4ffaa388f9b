"""The play so far: the latest steps by anyone, and the person's own for much longer."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from hatter_tui.engine.experience import Experience, new_log
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.matching import GONE, Matching
from hatter_tui.world.simulator import AFTER, BEFORE

RECENT_STEPS = 100_000
OWN_MOVES = 100_000

MOVE = [("step", "i8"), ("outcome", "i4"), ("reward", "f8"), ("cut", "?")]
Moves: TypeAlias = np.ndarray[Any, Any]


class Bookmark(NamedTuple):
    steps: int
    seen: Ints
    last_cut: bool


class History:
    def __init__(self, world: World, capacity: int = RECENT_STEPS) -> None:
        self.world = world
        self.log = new_log(world, capacity)
        points = [("points", "f8", (2, world.n_variables))] * bool(world.simulator)
        self.own: Moves = np.zeros(0, MOVE + points)
        self.floor = 0  # steps before this are lost, even if the ring has room for them

    @property
    def steps(self) -> int:
        return int(self.log.written[0])

    @property
    def oldest(self) -> int:
        return max(self.floor, self.steps - len(self.log.outcome))

    def moves(self, since: int = 0) -> Moves:
        """The steps of the ring, from step number `since` on, as `MOVE`s with any points."""
        numbers = np.arange(max(since, self.oldest), self.steps)
        slots = numbers % len(self.log.outcome)
        moves: Moves = np.zeros(len(numbers), self.own.dtype)
        moves["step"] = numbers
        for name in self._logged:
            moves[name] = getattr(self.log, name)[slots]
        return moves

    @property
    def _logged(self) -> Sequence[str]:
        return cast(Sequence[str], self.own.dtype.names)[1:]

    def episode(self, most: int) -> Moves:
        """The latest steps of the episode under way, or of the one that has just finished."""
        return last_episode(self.world, self.moves(self.steps - most))

    def last_outcomes(self, count: int) -> Ints:
        """Oldest first: what a trail is drawn from."""
        return self.moves(self.steps - count)["outcome"]

    def averages(self) -> Floats | None:
        """What each outcome has lately paid, in a world whose noise keeps the true means secret."""
        if not (size := len(self.world.spread)):
            return None
        outcomes = self.log.outcome[: self.steps].copy()
        paid = self.log.reward[: len(outcomes)]
        with np.errstate(invalid="ignore"):
            return np.bincount(outcomes, paid, size) / np.bincount(outcomes, minlength=size)

    def keep_as_own(self) -> None:
        """The last step was the person's."""
        self.own = np.append(self.own[1 - OWN_MOVES :], self.moves(self.steps - 1))

    def set_last_cut(self, cut: bool) -> None:
        if self.steps:
            self.log.cut[(self.steps - 1) % len(self.log.cut)] = cut
            self.own["cut"][self.own["step"] == self.steps - 1] = cut

    def experience(self, since: int = 0, *, own_only: bool = False) -> Experience:
        moves = self.own[self.own["step"] >= since]
        if not own_only:
            moves = np.append(moves[moves["step"] < self.oldest], self.moves(since))
        cut = moves["cut"] | (np.diff(moves["step"], append=0) != 1)
        state, action = np.divmod(self.world.pair_of_outcome[moves["outcome"]], self.world.width)
        next_state = self.world.next_state[moves["outcome"]]
        if simulator := self.world.simulator:  # whose outcomes do not say where a step led
            cells = simulator.cells_of(moves["points"][:, AFTER])
            next_state = np.where(next_state == self.world.end, next_state, cells)
        return Experience(state, action, moves["reward"], next_state, cut).with_points(
            points_of(moves)
        )

    def own_policy(self) -> Floats:
        """How often the person took each action; uniform where they never were."""
        world = self.world
        pairs = world.pair_of_outcome[self.own["outcome"]]
        taken = np.bincount(pairs, minlength=world.real.size).reshape(world.real.shape)
        weights = np.where(taken.any(axis=1, keepdims=True), taken, world.real)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def bookmark(self) -> Bookmark:
        last_cut = bool(self.log.cut[(self.steps - 1) % len(self.log.cut)])
        return Bookmark(self.steps, self.log.seen.copy(), last_cut)

    def go_back(self, bookmark: Bookmark) -> None:
        self.floor = min(self.oldest, bookmark.steps)
        self.log.written[0], self.log.seen[:] = bookmark.steps, bookmark.seen
        self.own = self.own[self.own["step"] < bookmark.steps]
        self.set_last_cut(bookmark.last_cut)

    def fill(self, moves: Moves, steps: int) -> None:
        """Make `moves` the latest of so many steps."""
        slots = np.arange(steps - len(moves), steps) % len(self.log.outcome)
        for name in self._logged:
            getattr(self.log, name)[slots] = moves[name]
        self.log.written[0] = steps
        self.floor = steps - len(moves)

    def carried(self, matching: Matching) -> "History":
        """The same history in an edited world, without the steps that can no longer happen."""
        history = History(matching.new, len(self.log.outcome))
        matching.carry_tallies(self.log.seen, history.log.seen)
        if (matching.outcome == GONE).all():  # nor need their points be alike
            history.fill(history.own, self.steps)
        else:
            history.own = _still_possible(self.own, matching)
            history.fill(_still_possible(self.moves(), matching), self.steps)
        return history


def points_of(moves: Moves) -> Floats:
    """By move, the points before and after it."""
    return (
        moves["points"] if "points" in (moves.dtype.names or ()) else np.zeros((len(moves), 2, 0))
    )


def path_of(episode: Moves, otherwise: Sequence[float]) -> Floats:
    """The points that an episode has passed, or with no steps the one that is given."""
    points = points_of(episode)
    return (
        np.vstack([points[:1, BEFORE], points[:, AFTER]]) if len(points) else np.array([otherwise])
    )


def _still_possible(moves: Moves, matching: Matching) -> Moves:
    moves = moves.copy()
    moves["outcome"] = matching.outcome[moves["outcome"]]
    moves["cut"][:-1] |= moves["outcome"][1:] == GONE
    return np.asarray(moves[moves["outcome"] != GONE])


def last_episode(world: World, moves: Moves) -> Moves:
    """The moves since the last ending, cut or gap before the final one."""
    over = moves["cut"] | (world.next_state[moves["outcome"]] == world.end)
    breaks = np.flatnonzero(over[:-1] | (np.diff(moves["step"]) != 1))
    return moves[breaks[-1] + 1 if len(breaks) else 0 :]
