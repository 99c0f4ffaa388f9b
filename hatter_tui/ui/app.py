"""The app: its themes, its palette, and the way from one screen to the next."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.filter import LineFilter
from textual.screen import Screen

from hatter_tui.engine.gears import Compile
from hatter_tui.errors import HatterError
from hatter_tui.game.game import Game
from hatter_tui.levels.level import Level, Source
from hatter_tui.ui.ascii_filter import AsciiFilter
from hatter_tui.ui.commands import CommandScreen
from hatter_tui.ui.look import DAY, NIGHT

GAMES_KEPT = 8
LARGE = 100_000  # states: such a game is not kept once another is opened


class HatterApp(App[None]):
    """It opens on a game, on the screen that a function makes, or else on the picker."""

    TITLE = "Hatter"
    CSS_PATH = ["app.tcss", "play/stage.tcss"]  # noqa: RUF012
    ALLOW_SELECT = False
    BINDINGS = [Binding("ctrl+c", "quit", show=False, priority=True)]  # noqa: RUF012

    def __init__(
        self,
        first: Game | Callable[[], Screen[Any]] | None = None,
        *,
        watch: bool = False,
        ascii_only: bool = False,
    ) -> None:
        super().__init__()
        self.picked = False  # the picker has been seen, so `esc` leads back to it
        self._first, self._watching = first, watch
        self._games: dict[Source, Game] = {}
        self._own_filters: list[LineFilter] = [AsciiFilter()] if ascii_only else []
        for look in NIGHT, DAY:
            self.register_theme(look.theme)
        light = os.environ.get("HATTER_THEME") in ("day", "light") or not self.current_theme.dark
        self.theme = (DAY if light else NIGHT).theme.name

    def on_mount(self) -> None:
        if isinstance(self._first, Game):
            self.play(self._first, self._watching)
        elif self._first:
            self.push_screen(self._first())
        else:
            self.open_picker()
        self._first = None

    def open_picker(self, at: str | None = None) -> None:
        """Over the game, if there is one, which waits."""
        from hatter_tui.ui.screens.picker import Picker

        self.picked = True
        self.push_screen(Picker(at))

    def open_level(self, level: Level, watch: bool = False) -> None:
        """A level that was played a moment ago goes on where it was left."""
        self.play(
            self._games.get(level.source) or Game(level, compile=Compile.IN_BACKGROUND), watch
        )

    def play(self, game: Game, watch: bool = False) -> None:
        """In place of every screen that is open."""
        from hatter_tui.ui.screens.play import PlayScreen

        kept = [each for each in self._games.values() if each.level.world.n_states < LARGE]
        self._games = {each.level.source: each for each in (*kept[1 - GAMES_KEPT :], game)}
        while len(self.screen_stack) > 1:
            if (
                isinstance(self.screen, PlayScreen)
                and self.screen.session.game is game
                and not watch
            ):
                return
            self.pop_screen()
        self.push_screen(PlayScreen(game, watch))

    def action_toggle_look(self) -> None:
        self.theme = (DAY if self.current_theme.dark else NIGHT).theme.name

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in screen.commands() if isinstance(screen, CommandScreen) else ():
            if command.action and "{key}" not in command.action and "palette" not in command.action:
                assert isinstance(screen, CommandScreen)
                key = f"key: {command.key.replace('[', 'left bracket')}" if command.key else ""
                yield SystemCommand(command.help, key, partial(screen.perform, command))


def need_terminal() -> None:
    served = "TEXTUAL_DRIVER" in os.environ
    if not served and not all(each and each.isatty() for each in (sys.stdin, sys.stdout)):
        raise HatterError(
            'The app needs a terminal. Without one, try "hatter train" or "hatter solve".'
        )


def run_app(app: HatterApp) -> None:
    """For commands. It exits with the app's status if that is not 0."""
    need_terminal()
    # The learner's thread needs the interpreter briefly between slices, and must not queue for it.
    sys.setswitchinterval(0.0005)
    # Each frame makes thousands of short-lived objects, and collecting after them drops frames.
    gc.set_threshold(50_000)
    app.run()
    if app.return_code:
        sys.exit(app.return_code)
