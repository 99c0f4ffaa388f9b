"""Playing a draft, over the editor."""

from hatter_tui.engine.gears import Compile
from hatter_tui.game.game import Game
from hatter_tui.levels.level import Level
from hatter_tui.ui.commands import Command
from hatter_tui.ui.screens.play import PlayScreen

_ELSEWHERE = ("levels", "new_deal")  # actions that lead away from the editor


class Trial(PlayScreen):
    KEYS = (  # type: ignore[assignment]
        Command("e", "to_editor", "back to the editor", "Back to the editor", "App"),
        *(
            each._replace(when=lambda screen: False)
            if each.action in _ELSEWHERE or each.keys == "e"
            else each
            for each in PlayScreen.KEYS
        ),
    )

    def __init__(self, level: Level) -> None:
        super().__init__(Game(level, compile=Compile.IN_BACKGROUND))

    def action_back(self) -> None:
        if self.focused or self.session.cursor:
            super().action_back()
        else:
            self.action_to_editor()

    def action_to_editor(self) -> None:
        if self.is_active:
            self.dismiss()
