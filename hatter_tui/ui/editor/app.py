"""The app, made to ask before anything closes an editor that holds unsaved work."""

import inspect
from collections.abc import Callable
from functools import partial

from hatter_tui.game.game import Game
from hatter_tui.ui.app import HatterApp


class EditingApp(HatterApp):
    _BASE_PATH = inspect.getfile(HatterApp)  # its stylesheets are beside that file

    async def action_quit(self) -> None:
        self.when_safe(self.exit)

    def play(self, game: Game, watch: bool = False) -> None:
        self.when_safe(partial(super().play, game, watch))

    def when_safe(self, then: Callable[[], object]) -> None:
        """At once, or after the author has saved or given up what is being edited."""
        for screen in self.screen_stack:
            if getattr(screen, "holds_unsaved_work", False):
                screen.ask_before(partial(self.when_safe, then))  # type: ignore[attr-defined]
                return
        then()
