"""How a world that is drawn as a chart is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from hatter_tui.levels.chart.layout import chart_of
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import ARROW_KEYS, DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.chart.painter import ChartPainter
from hatter_tui.ui.kinds.presenter import Painter, Presenter
from hatter_tui.ui.kinds.scene import Scene


class ChartPresenter(Presenter):
    """As it stands here, it serves a world from arrays."""

    PAINTER: ClassVar[type[Painter]] = ChartPainter
    # fmt: off
    KEYS: ClassVar[Sequence[Command]] = (
        Command(DIGIT_KEY_LIST, "move({key})", "act", "Take that action", "Play", shown_as=lambda s: f"1-{min(s.presenter.world.width, 9)}"),
    )
    # fmt: on
    TOPICS: ClassVar[tuple[str, ...]] = ("Chart",)
    NARROWEST_COLUMN, heats_arrows = 5, False

    def how_to_move(self) -> str:
        names = enumerate(self.world.action_names[0][:9], 1)
        return "Press " + ", ".join(
            f"{at} to {name}" if name.isalpha() else f"{at}" for at, name in names
        )

    def action_for(self, key: str, state: int) -> int | None:
        return int(key) - 1

    def describe_spot(self, spot: Spot, cards: Scene) -> tuple[str, str, str]:
        if (state := cards.state_at(spot)) is None:
            return "No state", "is here", ""
        return (
            self.level.state_label(state),
            "is the middle of this cell" * self.world.is_continuous,
            "",
        )


def action_near(level: Level, state: int, amount: int) -> int:
    """Of a state's actions, which are amounts, the nearest to this one."""
    codes = chart_of(level).codes(level.world)[state, : level.world.n_actions[state]]
    return int(np.abs(codes - amount).argmin())


class AmountPresenter(ChartPresenter):
    """Its actions are amounts. ← and → turn the `chosen` one, and ↓ or enter takes it."""

    chosen: int

    def amount_in(self, state: int) -> int:
        return int(self.world.action_names[state][action_near(self.level, state, self.chosen)])

    def action_for(self, key: str, state: int) -> int | None:
        down, across = ARROW_KEYS.get(key, (1, 0))
        self.chosen = self.amount_in(state) + across
        self.chosen = self.amount_in(state)
        return action_near(self.level, state, self.chosen) if down > 0 else None

    def move_sign(self, state: int, action: int) -> str:
        return f"{self.world.action_names[state][action]} "

    def action_heading(self, state: int, action: int, width: int) -> str:
        return self.action_headings(state)[action]

    def action_headings(self, state: int) -> list[str]:
        return list(self.world.action_names[int(self.world.n_actions.argmax())])
