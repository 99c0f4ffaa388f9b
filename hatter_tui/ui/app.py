"""The app: its themes, its palette, and the way from one screen to the next."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, cast

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import OptionList, TextArea

from hatter_tui.errors import HatterError
from hatter_tui.game.controls import Controls
from hatter_tui.game.game import Game
from hatter_tui.game.saves.store import SaveSlot
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.own_planner import Planner
from hatter_tui.levels.level import Level
from hatter_tui.text.ascii import shows_unicode
from hatter_tui.text.printable import printable_lines
from hatter_tui.threads import do_nothing
from hatter_tui.ui import running
from hatter_tui.ui.base.colors import DAY, NIGHT
from hatter_tui.ui.base.input_queue import InputQueue
from hatter_tui.ui.base.open_games import OpenGames
from hatter_tui.ui.base.screen import CommandScreen, Start
from hatter_tui.ui.base.terminal_filters import AsciiFilter, FewColors
from hatter_tui.ui.routes import make_screen
from hatter_tui.ui.widgets.command_palette import PAGE_ACTIONS, GuardedCommandPalette, has_pages

AUTOSAVE_EVERY = 30  # seconds
PALETTE_WORDS = 56  # columns, before the key


class HatterApp(App[None]):
    """It opens on a game, on a route with its arguments, or else on the picker."""

    TITLE = "Hatter"
    CSS_PATH = ["app.tcss", "play/screen.tcss"]  # noqa: RUF012
    ALLOW_SELECT = False
    BINDINGS = [Binding("ctrl+c", "copy_or_quit", show=False, priority=True)]  # noqa: RUF012

    def __init__(
        self,
        first: Game | tuple[Any, ...] | None = None,
        *,
        watch: bool = False,
        ascii_only: bool = False,
        slot: SaveSlot | None = None,
        own_rules: Sequence[Learner] = (),
        planner: Planner | None = None,
    ) -> None:
        super().__init__()
        self.picked = False  # the picker has been seen, so `esc` leads back to it
        self._first, self._watching = first, watch
        self._slot = slot  # the file that the first game came from
        self.planner = planner  # a student's, for the planning lab
        self.games = OpenGames(self, own_rules)
        self.input_queue = InputQueue(self, super().on_event)
        plain = ascii_only or not (running.is_served() or shows_unicode(sys.__stderr__))
        self._own_filters: list[LineFilter] = [AsciiFilter()] if plain else []
        if self.console.color_system in ("standard", "windows", "256") and not self.no_color:
            self._own_filters.append(FewColors(256 if self.console.color_system == "256" else 16))
        for palette in NIGHT, DAY:
            self.register_theme(palette.theme)
        light = os.environ.get("HATTER_THEME") in ("day", "light") or not self.current_theme.dark
        self.theme = (DAY if light else NIGHT).theme.name

    async def on_event(self, event: events.Event) -> None:
        await self.input_queue.put(event)

    def on_mount(self) -> None:
        if isinstance(self._first, Game):
            self.play(self._first, Controls.hand_over if self._watching else None, self._slot)
            if self.planner:
                self.when_safe(partial(self.open, "labs", self, self._first.level, None, "dp"))
        else:
            self.open(*self._first or ("picker",), then=self._left_first_screen)
        self._first = None
        self.set_interval(AUTOSAVE_EVERY, self.games.autosave)

    def _left_first_screen(self, _: object) -> None:
        if len(self.screen_stack) == 1:
            self.open("picker")

    def open(
        self, route: str, *arguments: object, then: Callable[[Any], object] = do_nothing
    ) -> None:
        """Over what is open, unless the screen declines. `then` gets its result."""
        self.picked |= route == "picker"
        try:
            self.push_screen(make_screen(route, *arguments), cast(Any, then))
        except HatterError as error:
            self.notify(str(error), severity="warning", timeout=10)

    def open_level(self, level: Level, start: Start | None = None) -> None:
        """A level that was played a moment ago goes on where it was left."""
        self.play(self.games.game_on(level) or Game(level, compile=Compile.IN_BACKGROUND), start)

    def play(self, game: Game, start: Start | None = None, slot: SaveSlot | None = None) -> None:
        """In place of every screen that is open."""

        def replace_screens() -> None:
            self.games.turn_to(game, slot)
            while len(self.screen_stack) > 1:
                if getattr(self.screen, "plays", None) is game and not start:
                    return
                self.pop_screen()
            self.open("play", game, start)

        self.when_safe(replace_screens)

    def notify(self, message: str, **options: Any) -> None:
        """Messages hold users' own words, which must stay text."""
        options["markup"] = False
        super().notify(printable_lines(message), **options)

    async def run_action(
        self, action: Any, default_namespace: Any = None, namespaces: Any = None
    ) -> bool:
        """Every list's keys pass here, also those of the list inside a drop-down."""
        paging = action in PAGE_ACTIONS and isinstance(default_namespace, OptionList)
        if paging and not has_pages(default_namespace):
            return False
        return await super().run_action(action, default_namespace, namespaces)

    async def action_quit(self) -> None:
        self.when_safe(self.games.quit)

    async def action_copy_or_quit(self) -> None:
        if not isinstance(self.focused, TextArea):
            await self.action_quit()
        elif self.focused.selected_text:
            self.copy_to_clipboard(self.focused.selected_text)
        else:
            self.notify("Select some text to copy it. esc leaves the text.", timeout=4)

    def when_safe(self, then: Callable[[], object]) -> None:
        """At once, or after an author has saved or given up what is being edited."""
        for screen in self.screen_stack:
            if (saving := getattr(screen, "saving", None)) and saving.has_unsaved_work:
                saving.ask_before(partial(self.when_safe, then))
                return
        then()

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, GuardedCommandPalette):
            self.push_screen(GuardedCommandPalette())

    def action_toggle_theme(self) -> None:
        self.theme = (DAY if self.current_theme.dark else NIGHT).theme.name

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._own_filters]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for command in screen.commands() if isinstance(screen, CommandScreen) else ():
            if command.action and "{key}" not in command.action and "palette" not in command.action:
                assert isinstance(screen, CommandScreen)
                words = (
                    f"{command.help:<{PALETTE_WORDS}} {command.key.replace('[', 'left bracket')}"
                )
                yield SystemCommand(words.rstrip(), "", partial(screen.perform, command))


def need_terminal() -> None:
    if not running.is_served() and not all(
        each and each.isatty() for each in (sys.stdin, sys.stdout)
    ):
        raise HatterError(
            'The app needs a terminal. Without one, try "hatter train" or "hatter solve".'
        )


def run_app(app: HatterApp) -> None:
    """For commands. It exits with the app's status if that is not 0."""
    need_terminal()
    running.run(app, app.games)
