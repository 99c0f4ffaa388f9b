"""How the car rental is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.kinds.car_rental.painter import CarRentalPainter
from hatter_tui.ui.kinds.chart.presenter import AmountPresenter


class CarRentalPresenter(AmountPresenter):
    PAINTER = CarRentalPainter
    # fmt: off
    KEYS = (
        Command("left,right,up", "move({key})", "move cabs", "Move one more cab that way tonight", "Play", shown_as="←→"),
        Command("down,enter", "move({key})", "next day", "Move them, and open for the day", "Play", shown_as="↓"),
    )
    # fmt: on
    VERB, STATE_NAMING = "Press ↓", "3,7 is the cabs in each lot"

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self.chosen = 0

    def how_to_move(self) -> str:
        return "Send cabs across with ← →, and open with ↓"

    def action_for(self, key: str, state: int) -> int | None:
        if (action := super().action_for(key, state)) is not None:
            self.chosen = 0
        return action

    def first_column(self, state: int) -> int:
        return int(self.world.action_names[state][0]) - int(self.action_headings(state)[0])

    def move_name(self, state: int, action: int) -> str:
        moved = int(self.world.action_names[state][action])
        return f"move {moved} →" if moved > 0 else f"move {-moved} ←" if moved else "move none"

    def outcome_words(self, state: int, action: int, leads_to: int, width: int) -> str:
        return f"likeliest: {self.world.state_names[leads_to]}"
