"""How the racetrack is played and described in the app."""
# ruff: noqa: E501 (a command is one line)

from hatter_tui.ui.base.commands import ARROW_KEY_LIST, DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.grid.presenter import GridPresenter
from hatter_tui.ui.kinds.racetrack.painter import TrackPainter


class TrackPresenter(GridPresenter):
    PAINTER, EDITOR = TrackPainter, KindEditor
    # fmt: off
    KEYS = (
        Command(DIGIT_KEY_LIST, "move({key})", "go there", "Drive to the cell with that number; 5 coasts", "Play", shown_as="1-9"),
        Command(ARROW_KEY_LIST, "move({key})", "speed", "Add speed that way, or brake the other", "Play", shown_as="←↑↓→"),
    )
    # fmt: on
    VERB, STATE_NAMING = "Drive", "^1>0 is speed 1 up, 0 right"
    TOPICS = ("Track",)

    def how_to_move(self) -> str:
        return "Press the number of the cell to drive to"

    def action_heading(self, state: int, action: int, width: int) -> str:
        return f"{action + 1} {self.layout.signs[action]}"
