"""How a world that is drawn as states and arrows is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from typing import Any, ClassVar

from hatter_tui.levels.graph import LEFT, RIGHT
from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import ARROW_KEY_LIST, DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.graph.painter import GraphPainter
from hatter_tui.ui.kinds.presenter import Painter, Presenter
from hatter_tui.ui.kinds.rooms.presenter import RoomsPresenter


def _has_sides(screen: Any) -> bool:
    return bool(screen.presenter.has_sides)


class GraphPresenter(RoomsPresenter):
    PAINTER: ClassVar[type[Painter]] = GraphPainter
    # fmt: off
    KEYS = (
        Command(f"{ARROW_KEY_LIST},enter", "move({key})", "go", "Go left or right; or else choose, and ↓ takes it", "Play", _has_sides, "←→"),
        Command(DIGIT_KEY_LIST, "move({key})", "act", "Take that action (or click it)", "Play", shown_as=lambda s: f"1-{min(s.presenter.world.width, 9)}"),
    )
    CHOOSING_KEYS = (
        Command(f"{ARROW_KEY_LIST},enter", "move({key})", "choose, ↓ take", "Choose an action; ↓ or enter takes it", "Play", shown_as="←→"),
    )
    # fmt: on
    VERB, TOPICS, SAME_LUCK, OUTCOME_HEADING = "Move", ("Graph",), Presenter.SAME_LUCK, "then"
    has_cards = counts_cups = False

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.has_sides = any(name in LEFT + RIGHT for name in level.world.action_names[0])

    def how_to_move(self) -> str:
        return (
            "Go with ← and →" if self.has_sides else "Take an action with its number, or click it"
        )

    def action_for(self, key: str, state: int) -> int | None:
        names, side = self.world.action_names[state], {"left": LEFT, "right": RIGHT}.get(key, ())
        if not any(name in LEFT + RIGHT for name in names) or key.isdecimal():
            return super().action_for(key, state)
        self.chosen = None
        return next((action for action, name in enumerate(names) if name in side), None)

    def action_heading(self, state: int, action: int, width: int) -> str:
        return self.action_headings(state)[action].strip()

    def usual_aim(self) -> str:
        return Presenter.usual_aim(self)
