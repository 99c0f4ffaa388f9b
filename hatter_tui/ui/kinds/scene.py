"""The scene: what a board shows, as a plain value, and the usual ones of some play."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hatter_tui.engine.history import History, path_of
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.engine.run import Run
from hatter_tui.game.game import Game
from hatter_tui.learners.learner import Mark
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import Solution
from hatter_tui.text.lines import Span
from hatter_tui.ui.base.colors import Ramp
from hatter_tui.world import Bools, Floats, Ints
from hatter_tui.world.simulator import BEFORE

HAT = "🎩"  # the player, on every board
TRAIL = 20  # steps
PATH = 200  # steps, in a simulated world
GLIDE = 8.0  # steps a second, where nothing else sets the pace
MOST_DOTS = 20_000


class Figures(NamedTuple):
    """A row for each state. NaN is unknown, and is drawn as such."""

    values: Floats | None = None  # the heat map
    greedy: Bools | None = None  # the arrows
    q: Floats | None = None  # a number for each action

    def at(self, states: Ints) -> "Figures":
        """Of whole tables, the rows of some states: `Scene(figures=Figures(v, best).at)`."""
        return Figures(*(None if table is None else table[states] for table in self))  # type: ignore[arg-type]

    @classmethod
    def learned(cls, known: Knowledge, with_q: bool = True) -> "Figures":
        return cls(known.values, known.arrows, known.q if with_q else None)

    @classmethod
    def exact(cls, solution: Solution) -> "Figures":
        return cls(solution.values, solution.best, solution.q)

    @classmethod
    def visited(cls, visits: Ints) -> "Figures":
        total = visits.sum(axis=1)
        return cls(np.where(total, total, np.nan), q=visits.astype(float))

    @classmethod
    @np.errstate(invalid="ignore")
    def error(cls, values: Floats, exact: Floats) -> "Figures":
        """How far each value is from the truth, apart from rounding."""
        return cls(np.abs(values - exact).round(6))


class Ribbon(NamedTuple):
    """A walk, drawn over the board."""

    outcomes: Sequence[int] = ()
    color: str = "honey"
    tags: Mapping[Spot, Span] = {}  # written over it


@dataclass(frozen=True)
class Scene:
    level: Level
    player: int | None = None  # a state
    figures: Callable[[Ints], Figures] | None = None  # is asked about visible states only
    digits: int | None = None  # write the values, with at most so many decimals
    ramp: Ramp = "value"
    span: tuple[float, float] | None = None  # of the ramp; by default that of what is visible
    per_action: bool = False  # draw Q even if the board has no place for each action
    ribbon: Ribbon | None = None
    trail: Sequence[int] = ()  # outcomes, oldest first. The last is the fall or the card shown
    paid: float | None = None  # by the last of them, where rewards are noisy
    marks: Sequence[Mark] = ()
    labels: Mapping[Spot, str] = field(default_factory=dict)
    label_color: str = "rose"
    cursor: Spot | None = None
    starts: bool = False  # are marked, where no player shows them
    bag: int | None = None  # the layer to show; by default the player's
    seen: Ints | None = None  # how often each card was drawn
    averages: Floats | None = None  # what each paid, where noise keeps its mean a secret
    face_up: bool = False  # the stacks of cards are no secret
    met: Sequence[int] | None = None  # in blind play, the outcomes so far. All else is hidden
    chances: bool = False  # the numbers of the actions are π, not values
    banner: Span | None = None  # across the foot of the board
    jolt: int = 0  # columns by which a grid is shaken
    yours: bool = False  # a person is playing it
    chosen: int | None = None  # the action that the next step will take, or its amount
    # In a simulated world:
    path: Floats | None = None  # the points of this episode, up to the player's own
    pace: float = 0.0  # steps a second, at which it glides to that
    samples: Sequence[tuple[Floats, str]] = ()  # points to dot the map with, and their colour

    @property
    def layer(self) -> int:
        if self.bag is None and self.player is not None:
            return self.level.layout.layer_of(self.player)
        return self.bag or 0

    def state_at(self, spot: Spot) -> int | None:
        return self.level.layout.state_on(spot, self.layer)


def learned_by(run: Run, states: Ints, with_q: bool = False) -> Figures:
    """With the run given, it is a scene's `figures`."""
    return Figures.learned(run.knowledge(states, fresh=False), with_q)


def cards_of(level: Level, history: History) -> Scene:
    """A scene of no more than the cards that some play has drawn."""
    return Scene(level, seen=history.log.seen, averages=history.averages())


def samples_in(points: Floats, ended: Bools) -> list[tuple[Floats, str]]:
    """Where some steps began, with those that ended an episode over the rest."""
    begun = points[:, BEFORE]
    return [(begun[:: 1 + len(begun) // MOST_DOTS], "lilac"), (begun[ended], "rose")]


def played(game: Game) -> Scene:
    """The same, with the player and their trail."""
    at, episode = game.position, game.history.episode(PATH)
    cards, trail = cards_of(game.level, game.history), episode["outcome"][-TRAIL:].tolist()
    path = path_of(episode, at.point)
    return replace(cards, player=at.state, trail=trail, paid=at.last_reward, path=path, pace=GLIDE)
