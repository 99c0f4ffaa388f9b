"""How blackjack is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from hatter_tui.levels.blackjack.kind import HIT, STICK
from hatter_tui.text.lines import (
    Span,
)
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.kinds.blackjack.painter import BlackjackPainter
from hatter_tui.ui.kinds.chart.presenter import ChartPresenter


class BlackjackPresenter(ChartPresenter):
    PAINTER = BlackjackPainter
    # fmt: off
    KEYS = (
        Command("up,2", "move({key})", "hit", "Hit: draw another card", "Play", shown_as="↑"),
        Command("down,1", "move({key})", "stick", "Stick, and let the dealer play", "Play", shown_as="↓"),
    )
    # fmt: on
    VERB, STATE_NAMING = "Hit or stick", "13,2,1 is soft 13 against 2"

    def how_to_move(self) -> str:
        return "↑ draws a card, and ↓ sticks"

    def action_for(self, key: str, state: int) -> int | None:
        return HIT if key in ("up", "2") else STICK

    def move_sign(self, state: int, action: int) -> str:
        return self.world.action_names[state][action][0]

    def cup_share(self, score: float, par: float | None) -> float:
        return (1 + score) / 2

    def ending(self, outcome: int) -> Span | None:
        if (reward := self.world.reward[outcome]) < 0:
            return "Bust!" if self.world.origin(outcome)[1] == HIT else "The dealer wins.", "rose"
        return "A win!" if reward else "A draw.", "spot"

    def usual_aim(self) -> str:
        return "come nearer to 21 than the dealer does, without going over."
