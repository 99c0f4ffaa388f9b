"""The base of every screen: its table of commands, its worker, and how it reaches the app."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Protocol, TypeAlias, TypeVar, cast

from textual import actions
from textual.binding import Binding
from textual.screen import Screen

from hatter_tui.errors import HatterError
from hatter_tui.game.controls import Controls
from hatter_tui.game.game import Game
from hatter_tui.game.saves.store import SaveSlot
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, notice
from hatter_tui.threads import Worker, do_nothing, reraise
from hatter_tui.ui.base.commands import EVERYWHERE, HELP, QUIT, Command
from hatter_tui.ui.base.key_line import Hint, KeyLine
from hatter_tui.ui.base.open_games import OpenGames
from hatter_tui.ui.base.painted import Drawing, Painted

T = TypeVar("T")
A = TypeVar("A")
Start: TypeAlias = Callable[[Controls], object]  # what a game does first, such as handing over
LEAST_WIDTH, LEAST_HEIGHT = 60, 18
_FOCUSING = Binding("tab", "app.focus_next"), Binding("shift+tab", "app.focus_previous")


class Navigator(Protocol):
    """What a screen may ask of the app. No screen imports another: it names one of `ROUTES`."""

    games: OpenGames
    picked: bool

    def open(self, route: str, *arguments: object, then: Callable[[Any], object] = ...) -> None: ...

    def open_level(self, level: Level, start: Start | None = None) -> None: ...

    def play(
        self, game: Game, start: Start | None = None, slot: SaveSlot | None = None
    ) -> None: ...


class CommandScreen(Screen[T]):
    """Give it `KEYS`, most useful first, and compose a `KeyLine`.

    Several commands may share a key: the first whose `when` holds takes it.
    """

    AUTO_FOCUS: ClassVar[str | None] = ""  # the arrows are the screen's own
    KEYS: ClassVar[tuple[Command, ...]] = EVERYWHERE
    TOPICS: ClassVar[tuple[str, ...]] = ()  # its panels, as the glossary names them
    DEFAULT_CSS = "CommandScreen { layers: base cover; overflow: hidden; }"

    def __init_subclass__(cls, **options: Any) -> None:
        own = [
            Binding(key, f"command({index}, {key!r})", show=False)
            for index, command in enumerate(cls.KEYS)
            for key in command.keys.split(",")
            if key
        ]
        # A binding is an index into one table, so none may be inherited with another.
        cls.BINDINGS = [*own, *(each for each in _FOCUSING if each.key not in {b.key for b in own})]
        super().__init_subclass__(inherit_bindings=False, **options)

    @property
    def hatter(self) -> Navigator:
        return cast(Navigator, self.app)

    @cached_property
    def worker(self) -> Worker:
        """For slow work. It is closed with the screen."""
        return Worker(on_error=self.report)

    def report(self, error: Exception) -> None:
        """From any thread. A user's mistake is shown, and a fault of ours ends the app."""
        if isinstance(error, HatterError | MemoryError):
            words = str(error) if isinstance(error, HatterError) else "There is not enough memory."
            self.call_later(self.notify, words, severity="error", timeout=6)
        else:
            self.call_later(reraise, error)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Around what may meet a user's mistake."""
        try:
            yield
        except HatterError as error:
            self.report(error)

    def commands(self) -> list[Command]:
        """Those that apply just now."""
        return [command.on(self) for command in self.KEYS if command.when(self)]

    def about(self) -> str:
        """What the help says above the keys."""
        return ""

    def topics(self) -> Sequence[str]:
        """What the help explains just now."""
        return self.TOPICS

    def update_keys(self) -> None:
        """Call it when a `label` or a `when` may have changed."""
        hints: dict[str, Hint] = {}  # a key is labelled by the first command that has it
        for command in self.commands():
            if command.label and (key := command.keys.partition(",")[0]):
                hints.setdefault(
                    key, Hint(command.key, str(command.label), key, command in (HELP, QUIT))
                )
        for line in self.query_children(KeyLine) or self.query(KeyLine):
            line.show(list(hints.values()))

    def draw(self) -> None:
        """Bring the widgets up to date. It follows every command."""
        for part in self.query(Drawing):
            part.repaint()
        self.update_keys()

    def ask(self, dialog: Screen[A], then: Callable[[A], object] = do_nothing) -> None:
        """`then` gets the answer, unless the dialog was cancelled."""

        def answered(answer: A | None) -> None:
            if answer:
                then(answer)
            self.draw()

        self.app.push_screen(dialog, answered)

    def copy(self, line: str) -> None:
        """It is shown too, since not every terminal lets a program copy."""
        self.app.copy_to_clipboard(line)
        self.notify(line, title="Copied, if your terminal allows it", timeout=12)

    async def perform(self, command: Command, key: str = "") -> None:
        action = command.action.replace("{key}", repr(key))
        part, method, arguments = actions.parse(action)
        if part in ("", "app"):
            await self.app.run_action(action, self)
        else:
            attrgetter(f"{part}.{method}")(self)(*arguments)
        if self.is_attached:
            self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "command" or bool(self.KEYS[cast(int, parameters[0])].when(self))

    async def action_command(self, index: int, key: str) -> None:
        await self.perform(self.KEYS[index], key)

    def action_help(self) -> None:
        self.app.clear_notifications()  # they would lie over its first lines
        self.hatter.open("help", self.about(), self.commands(), self.topics())

    def action_export(self) -> None:
        self.hatter.open("export", self)

    def action_close(self, result: T | None = None) -> None:
        """As `dismiss`, and harmless if a second key asks for it too."""
        if self.is_active:
            self.dismiss(result)

    def on_mount(self) -> None:
        self.mount(cover := TooSmall())
        cover.check()
        self.draw()

    def on_unmount(self) -> None:
        self.worker.close()

    def on_resize(self) -> None:
        for cover in self.query_children(TooSmall):
            cover.check()
        self.draw()


class TooSmall(Painted):
    """Covers a screen while the window is too small for it."""

    DEFAULT_CSS = "TooSmall { layer: cover; dock: top; width: 100vw; height: 100vh; }"

    def check(self) -> None:
        width, height = self.app.size
        self.display = width < LEAST_WIDTH or height < LEAST_HEIGHT

    def paint(self, width: int, height: int) -> list[Line]:
        words = f"Window too small: {width}x{height}. Make it 80x24, or press q to quit."
        return notice(
            f"No room! No room!\n{words}" if height > 5 else words, width, height, "honey"
        )
