"""How Gymnasium's lake, cliff and taxi are played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Sequence
from typing import ClassVar

from hatter_tui.levels.toy_text.kind import ABOARD, TaxiLayout
from hatter_tui.ui.base.commands import DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.grid.presenter import GridPresenter
from hatter_tui.ui.kinds.toy_text.painter import TaxiPainter


class ToyPresenter(GridPresenter):
    EDITOR, STATE_NAMING = KindEditor, "States have Gymnasium's numbers"
    # fmt: off
    KEYS: ClassVar[Sequence[Command]] = (
        GridPresenter.KEYS[0],
        Command(DIGIT_KEY_LIST, "move({key})", "", "Take an action by its number: 1 takes action 0", "Play", shown_as="1-9"),
    )
    # fmt: on

    def action_for(self, key: str, state: int) -> int | None:
        return int(key) - 1 if key.isdecimal() else super().action_for(key, state)


class TaxiPresenter(ToyPresenter):
    PAINTER = TaxiPainter
    # fmt: off
    KEYS = (
        *ToyPresenter.KEYS,
        Command("enter", "move({key})", "pick up, drop off", "Pick the passenger up, or drop them off", "Play"),
    )
    # fmt: on
    layout: TaxiLayout

    @property
    def acts_on_enter(self) -> bool:
        return True

    def how_to_move(self) -> str:
        return "Drive with the arrows; enter picks up and drops off"

    def action_for(self, key: str, state: int) -> int | None:
        if key != "enter":
            return super().action_for(key, state)
        aboard = self.layout.trip(self.layout.layer_of(state))[0] == ABOARD
        return self.layout.signs.index("D" if aboard else "P")

    def usual_aim(self) -> str:
        return "fetch the 🧍 and drop them at the 🏁, in few steps."
