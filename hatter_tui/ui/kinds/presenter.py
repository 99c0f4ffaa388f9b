"""What a kind of world supplies to the app: a painter, keys, words, and an editor."""

from collections.abc import Sequence
from typing import ClassVar

from hatter_tui.levels.layout import Spot
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, Span
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.scene import Scene


class Painter:
    """Draws scenes on one board, and remembers how far it is scrolled."""

    moving = False  # what it last drew was between two steps, so it wants another frame

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        """A `whole` board shrinks to show all, and any other scrolls."""
        raise NotImplementedError

    def spot_at(self, x: int, y: int) -> Spot | None:
        return None

    def pan(self, down: int, across: int) -> None:
        pass

    def hold_still(self, cursor: Spot) -> None:
        """Do not scroll after the cursor to this spot, which is under the mouse."""


class Presenter:
    """One level on one screen. What has a default here, a kind may do without."""

    PAINTER: ClassVar[type[Painter]]
    EDITOR: ClassVar[type[KindEditor]] = KindEditor
    KEYS: ClassVar[Sequence[Command]]  # those that move have the action `move({key})`
    CHOOSING_KEYS: ClassVar[Sequence[Command]] = ()  # the same, to pick an action before taking it
    VERB = "Move"
    STATE_NAMING = ""  # how to read the name of a state
    TOPICS: ClassVar[tuple[str, ...]] = ()  # in the glossary, that its board needs
    SAME_LUCK = "the same luck for both"  # in a duel
    OUTCOME_HEADING = "then"  # in a review, over `outcome_words`
    NARROWEST_COLUMN = 7  # of the Q-table, if that shows every action
    draws_routes = False  # its painter draws a scene's ribbon
    draws_actions = False  # each action has a place on the board, with its Q
    has_cards = False  # its outcomes are a secret, which a notebook gathers and a peek reveals
    heats_arrows = True  # the greedy actions are drawn over a heat map of the values
    is_searched = False  # its board is too long to look through
    counts_cups = False  # its score is cups of tea
    # A kind that is played in real time: its steps a second, the action when no key is pressed,
    # and whether a key holds until the next. A terminal cannot tell when one is let go.
    pace, idle_action, holds_action = 0.0, 0, False

    def __init__(self, level: Level) -> None:
        self.level, self.world = level, level.world
        self.chosen: int | None = None  # the action that the choosing keys are on

    def action_for(self, key: str, state: int) -> int | None:
        """None if the key only chooses. The action may be one that the state does not have."""
        raise NotImplementedError

    @property
    def acts_on_enter(self) -> bool:
        return self.chosen is not None

    def ending(self, outcome: int) -> Span | None:
        """A word on how an episode ended, with `rose` or `spot` for its colour."""
        return None

    def first_column(self, state: int) -> int:
        """Where a row of the Q-table begins, if states lack some of the first actions."""
        return 0

    def how_to_move(self) -> str:
        return "Move with the arrow keys"

    def describe_spot(self, spot: Spot, cards: Scene) -> tuple[str, str, str]:
        """Its name, what it is, and anything more that is known of it."""
        raise NotImplementedError

    def cursor(self, state: int) -> Spot | None:
        """On the chosen action."""
        return None

    def next_state_spot(self, spot: Spot, down: int, across: int) -> Spot:
        """A cursor that picks whole states, after an arrow key."""
        return self.level.layout.nearest(spot[0] + down, spot[1] + across)

    @property
    def map_shape(self) -> tuple[int, int] | None:
        """Rows and columns, if the board is a map that screens should make room for."""
        return None

    def aim(self) -> str:
        """The level's own, or else one that follows from its rules."""
        return f"Aim: {self.level.aim or self.usual_aim()}"

    def off_the_board(self, state: int) -> str:
        """The variables that a map does not show, at the values for which it is drawn."""
        return ""

    def usual_aim(self) -> str:
        return f"earn the most tea in {self.world.max_steps:,} steps."

    def cup_share(self, score: float, par: float | None) -> float:
        """How full the cup is."""
        return score / par if par and par > 0 else 0.5 + score / 20 if score else 0.0

    def move_name(self, state: int, action: int) -> str:
        return self.level.action_labels(state)[action]

    def move_sign(self, state: int, action: int) -> str:
        """Short enough to spell out a walk."""
        return str(action + 1) if action < 9 else f"({action + 1})"

    def action_heading(self, state: int, action: int, width: int) -> str:
        """Over a column of the Q-table around this state."""
        return self.level.action_labels(state)[action]

    def action_headings(self, state: int) -> list[str]:
        """The same for the tables of the labs, whose columns are wider."""
        return list(self.level.action_labels(state))

    def outcome_words(self, state: int, action: int, leads_to: int, width: int) -> str:
        if leads_to == self.world.end:
            return "ends"
        return "stays" if leads_to == state else self.world.state_names[leads_to]

    def notebook(self, cards: Scene, state: int, width: int, most_lines: int) -> list[Line]:
        return []
