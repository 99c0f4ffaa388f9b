"""`Layout`: the places on a board, and the words for them, that a kind adds to its world."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from hatter_tui.levels.diagrams import Chart, Diagram
from hatter_tui.levels.format.source import Source
from hatter_tui.world import Bools, Ints, World
from hatter_tui.world.simulator import Variable

Spot: TypeAlias = tuple[int, int]  # a place on a board, such as (row, column) or (room, machine)


class Words(NamedTuple):
    state: str = "state"
    step: str = "step"
    at: str = "from"  # east *from* r2c3
    endless_episode: str = "episode"  # one that only the step limit ends
    before_action: str = ""  # where its name is only a number


class Layout:
    """Each kind of world defines one. What has a default here, a kind may do without.

    A board shows one *layer* of the states at a time, such as those with the same items held.
    """

    kind: ClassVar[str]  # its name in the registry
    # Where there is no exact answer to go by: the scores that earn a person one, two and three
    # stars, and the score of a learner that has learned the level.
    stars: Sequence[float] = ()
    target: float | None = None
    action_titles: Sequence[str] = ()  # where the world's actions are only numbered

    @property
    def words(self) -> Words:
        return Words()

    @property
    def look(self) -> str:
        """The name of its board in the app, where a kind has several."""
        return self.kind

    def at(self, step: int) -> "Layout":
        """After so many steps, where the board changes."""
        return self

    def spot_of(self, state: int) -> Spot:
        raise NotImplementedError

    def state_on(self, spot: Spot, layer: int) -> int | None:
        raise NotImplementedError

    def nearest(self, row: int, column: int) -> Spot:
        """The spot on the board that is nearest to these numbers, which may lie off it."""
        raise NotImplementedError

    def size_in_words(self, world: World, *, brief: bool) -> list[str]:
        raise NotImplementedError

    def action_on(self, spot: Spot) -> int | None:
        """Where each action has a spot of its own."""
        return None

    def spot_of_action(self, state: int, action: int) -> Spot:
        return self.spot_of(state)

    def layers(self) -> list[int]:
        return [0]

    def layer_of(self, state: int) -> int:
        return 0

    def title_of(self, state: int) -> str:
        """Where a state has a longer name than its name in tables."""
        return ""

    def names_an_ending(self, name: str) -> bool:
        """Whether an episode could end at a place of this name, though it is no state."""
        return False

    def diagrams(self, world: World, layer: int) -> list[Diagram]:
        """For a picture, given the layer in view. By default, a chart over the states' numbers."""
        across = Variable(self.words.state, -0.5, world.n_states - 0.5, world.n_states)
        codes = np.broadcast_to(np.arange(world.width, dtype=np.float64), world.real.shape)
        return [Chart([across], np.arange(world.n_states)[None], True, codes)]

    def changed_meaning(self, source: Source) -> str:
        """How this text is read otherwise than an earlier Hatter read it, if it is."""
        return ""

    # The rest is about outcomes, and so only for a world that has a table of them.

    def happenings(self, outcome: int) -> list[str]:
        return []

    def outcomes_on(self, world: World, spot: Spot) -> Ints:
        """Those that come to a spot from another, or that take the action whose spot it is."""
        state, action = self.state_on(spot, 0), self.action_on(spot)
        if state is not None and action is not None:
            return np.array(world.outcome_range(state, action))
        moved = world.pair_of_outcome // world.width != state
        return np.flatnonzero((world.next_state == state) & moved)

    def is_fall(self, outcomes: Ints | slice) -> Bools:
        return np.zeros(0, np.bool_)

    def pays_once(self, outcomes: Ints) -> Bools:
        """Those that cannot come twice in an episode, though they do not end it."""
        return np.zeros(len(outcomes), np.bool_)
