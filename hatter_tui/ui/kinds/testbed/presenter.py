"""How the testbed is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from hatter_tui.ui.base.commands import DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.rooms.presenter import RoomsPresenter
from hatter_tui.ui.kinds.testbed.painter import BanditPainter


class BanditPresenter(RoomsPresenter):
    PAINTER, EDITOR = BanditPainter, KindEditor
    # fmt: off
    KEYS = (
        Command(f"{DIGIT_KEY_LIST},0", "move({key})", "pour", "Pour that teapot (or click it); 0 is the tenth", "Play", shown_as="1-9,0"),
    )
    # fmt: on
    VERB, TOPICS, SAME_LUCK = "Pour", ("Teapots",), "the same pours for both"
    has_cards = heats_arrows = False

    def how_to_move(self) -> str:
        return "Pour a pot with its number (0 is 10), or click it"

    def action_for(self, key: str, state: int) -> int | None:
        return super().action_for("10" if key == "0" else key, state)

    def move_name(self, state: int, action: int) -> str:
        return f"pot {action + 1}"
