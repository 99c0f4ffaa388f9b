"""How the gambler's wager is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from hatter_tui.levels.level import Level
from hatter_tui.text.lines import (
    Span,
)
from hatter_tui.ui.base.commands import DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.chart.presenter import AmountPresenter
from hatter_tui.ui.kinds.gambler.painter import GamblerPainter


class GamblerPresenter(AmountPresenter):
    PAINTER = GamblerPainter
    # fmt: off
    KEYS = (
        Command("left,right", "move({key})", "stake", "Stake one coin less, or more", "Play", shown_as="←→"),
        Command("up", "move({key})", "the most", "Stake the most that is of use", "Play", shown_as="↑"),
        Command("down,enter", "move({key})", "flip", "Flip the coin", "Play", shown_as="↓"),
        Command(f"0,{DIGIT_KEY_LIST}", "move({key})", "", "Type a stake", "Play", shown_as="0-9"),
    )
    # fmt: on
    VERB = "Flip"

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.chosen, self._typed = 1, 0

    def how_to_move(self) -> str:
        return "Type a stake or turn it with ← →, and flip with ↓"

    def action_for(self, key: str, state: int) -> int | None:
        most, typed, self._typed = int(self.world.n_actions[state]), self._typed, 0
        if key.isdecimal():
            longer = 10 * typed + int(key)
            self.chosen = self._typed = longer if longer <= most else int(key)
        elif key == "up":
            self.chosen = most
        else:
            return super().action_for(key, state)
        return None

    def move_name(self, state: int, action: int) -> str:
        return f"stake {action + 1}"

    def ending(self, outcome: int) -> Span | None:
        lost = self.world.next_state[outcome] == self.world.end and not self.world.reward[outcome]
        return ("Ruined!", "rose") if lost else None

    def usual_aim(self) -> str:
        return f"reach {self.world.n_states + 1} coins before you lose them all."
