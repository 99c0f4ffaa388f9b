"""What a board shows, as a plain value that owes nothing to a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from hatter_tui.learners.learner import Mark
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.ui.look import Ramp
from hatter_tui.ui.text import Span
from hatter_tui.world import Bools, Floats, Ints

Spot: TypeAlias = tuple[int, int]  # (row, column) on a grid; (room, machine) among rooms


class Figures(NamedTuple):
    """A row for each state. NaN is unknown, and is drawn as such."""

    values: Floats | None = None  # the heat map
    greedy: Bools | None = None  # the arrows
    q: Floats | None = None  # a number for each action

    def at(self, states: Ints) -> "Figures":
        """Of whole tables, the rows of some states: `Scene(figures=Figures(v, best).at)`."""
        return Figures(*(None if table is None else table[states] for table in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Scene:
    level: Level
    player: int | None = None  # a state
    figures: Callable[[Ints], Figures] | None = None  # is asked about visible states only
    digits: int | None = None  # write the values, with at most so many decimals
    ramp: Ramp = "value"
    span: tuple[float, float] | None = None  # of the ramp; by default that of what is visible
    trail: Sequence[int] = ()  # outcomes, oldest first. The last is the fall or the card shown
    paid: float | None = None  # by the last of them, where rewards are noisy
    marks: Sequence[Mark] = ()
    labels: Mapping[Spot, str] = field(default_factory=dict)
    cursor: Spot | None = None
    starts: bool = False  # are marked, where no player shows them
    bag: int | None = None  # the pickups held; by default the player's
    seen: Ints | None = None  # how often each card was drawn
    averages: Floats | None = None  # what each paid, where noise keeps its mean a secret
    face_up: bool = False  # the stacks of cards are no secret
    chances: bool = False  # the numbers of the actions are π, not values
    banner: Span | None = None  # across the foot of the board
    jolt: int = 0  # columns by which a grid is shaken

    @property
    def layer(self) -> int:
        """The bag whose states a grid shows."""
        layout = self.level.layout
        if self.bag is None and self.player is not None and isinstance(layout, GridLayout):
            return int(layout.bag_of[self.player])
        return self.bag or 0

    def state_at(self, spot: Spot) -> int | None:
        if not isinstance(layout := self.level.layout, GridLayout):
            return spot[0]
        state = int(layout.state_at[self.layer, spot[0], spot[1]])
        return state if state >= 0 else None


def spot_of(level: Level, state: int) -> Spot:
    if isinstance(layout := level.layout, GridLayout):
        return divmod(int(layout.cell_of[state]), int(layout.tile_at.shape[1]))
    return state, 0


def moved(level: Level, spot: Spot, down: int, across: int) -> Spot:
    """A cursor after an arrow key. It stops at the edges."""
    grid = level.layout.tile_at.shape if isinstance(level.layout, GridLayout) else None
    row = min(max(spot[0] + down, 0), (grid[0] if grid else level.world.n_states) - 1)
    columns = grid[1] if grid else int(level.world.n_actions[row])
    return row, min(max(spot[1] + across, 0), columns - 1)


def follow(start: int, focus: int | None, shown: int, total: int) -> int:
    """Where a window begins, once it has moved as little as keeps `focus` well inside it."""
    if focus is not None:
        margin = min(shown // 3, (shown - 1) // 2)
        start = min(max(start, focus - shown + 1 + margin), focus - margin)
    return max(0, min(start, total - shown))
