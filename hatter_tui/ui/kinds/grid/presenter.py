"""How a grid is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Sequence
from typing import ClassVar

from hatter_tui.levels.grid.layout import ARROWS, MOVES, Event, grid_of
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import ARROW_KEY_LIST, ARROW_KEYS, DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.grid.editor import GridEditor
from hatter_tui.ui.kinds.grid.painter import GridPainter
from hatter_tui.ui.kinds.grid.tiles import describe_tile, goal_glyph
from hatter_tui.ui.kinds.presenter import Painter, Presenter
from hatter_tui.ui.kinds.scene import Scene

_SIGNS = dict(zip(MOVES.values(), ARROWS, strict=True))


class GridPresenter(Presenter):
    PAINTER: ClassVar[type[Painter]] = GridPainter
    EDITOR: ClassVar[type[KindEditor]] = GridEditor
    # fmt: off
    KEYS: ClassVar[Sequence[Command]] = (
        Command(ARROW_KEY_LIST, "move({key})", "move", "Move", "Play", shown_as="←↑↓→"),
        Command(DIGIT_KEY_LIST, "move({key})", "", "Move as on a keypad, diagonals too", "Play", shown_as="1-9"),
    )
    # fmt: on
    STATE_NAMING = "r3c0 is row 3, column 0"
    draws_routes = True

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.layout = grid_of(level)

    def action_for(self, key: str, state: int) -> int | None:
        way = ARROW_KEYS.get(key) or (1 - (int(key) - 1) // 3, (int(key) - 1) % 3 - 1)
        sign, signs = _SIGNS.get(way, "·"), self.layout.signs
        return signs.index(sign) if sign in signs else len(signs)

    def describe_spot(self, spot: Spot, cards: Scene) -> tuple[str, str, str]:
        layout = self.layout
        wind = f", wind {layout.wind[spot[1]]}" if any(layout.wind) else ""
        return f"r{spot[0]}c{spot[1]}", describe_tile(layout.tiles[layout.tile_at[spot]]) + wind, ""

    @property
    def map_shape(self) -> tuple[int, int]:
        return self.layout.tile_at.shape[0], self.layout.tile_at.shape[1]

    def usual_aim(self) -> str:
        if not (goal := goal_glyph(self.layout)):
            return super().usual_aim()
        if self.layout.step_reward < 0:
            return f"reach the {goal}. Every step spills tea."
        return f"finish at the {goal} with the most tea."

    def cup_share(self, score: float, par: float | None) -> float:
        if (cost := -self.layout.step_reward) <= 0:
            return super().cup_share(score, par)
        return 1 + score / (2.5 * max(-(par or 0), cost * sum(self.map_shape)))

    def move_name(self, state: int, action: int) -> str:
        return f"{self.layout.signs[action]} {super().move_name(state, action)}"

    def move_sign(self, state: int, action: int) -> str:
        return self.layout.signs[action]

    def action_heading(self, state: int, action: int, width: int) -> str:
        name = self.level.action_labels(state)[action]
        return name if len(name) < width else self.layout.signs[action]

    def action_headings(self, state: int) -> list[str]:
        return list(self.layout.signs) if self.world.width > 4 else super().action_headings(state)

    def outcome_words(self, state: int, action: int, leads_to: int, width: int) -> str:
        world = self.world
        ways = [k for k in world.outcome_range(state, action) if world.next_state[k] == leads_to]
        if not self.layout.events[max(ways, key=world.probability.item)] & Event.FELL:
            return super().outcome_words(state, action, leads_to, width)
        if leads_to == world.end:
            return "falls, and it ends"
        place = "the start" if leads_to in world.starts else world.state_names[leads_to]
        return f"falls, back to {place}"
