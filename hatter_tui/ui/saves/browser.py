"""The saves, newest first, with a preview of the one under the cursor."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList

from hatter_tui.errors import HatterError
from hatter_tui.files import user_saves
from hatter_tui.game.game import Game
from hatter_tui.game.saves import shelf
from hatter_tui.game.saves.reading import read_contents
from hatter_tui.levels.printing import printable
from hatter_tui.ui.boards.scene import Figures, Scene
from hatter_tui.ui.commands import EVERYWHERE, Command, CommandScreen
from hatter_tui.ui.errands import Errands, reraise
from hatter_tui.ui.saves.words import age, holdings
from hatter_tui.ui.screens.dialogs import Confirm
from hatter_tui.ui.text import Line, spread
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing
from hatter_tui.world import Ints


class SavesBrowser(CommandScreen[None]):
    KEYS = (
        Command("down", "", "choose", "Choose a save", "Saves", lambda s: s.path, "↑↓"),
        Command("enter", "open", "open", "Go on with this game", "Saves", lambda s: s.path),
        Command("d,delete", "delete", "delete", "Delete this save", "Saves", lambda s: s.path),
        Command("escape", "app.pop_screen", "back", "Back", "App"),
        *EVERYWHERE,
    )
    DEFAULT_CSS = """
    SavesBrowser #heading { height: 1; }
    SavesBrowser > Horizontal { height: 1fr; }
    SavesBrowser #preview { height: 1fr; }
    SavesBrowser #holdings { height: 30%; min-height: 6; max-height: 9; padding: 0 1; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None  # the one under the cursor
        self._paths: list[Path] = []
        self._opened: tuple[Game, shelf.Slot] | None = None  # the same, once it is read
        self._wanted = False  # it was chosen before it was read
        self._errands = Errands(lambda error: error and self.call_later(reraise, error))
        self._list = OptionList(classes="shelf")
        self._preview = Board(whole=True, id="preview", classes="framed")
        self._holdings = Drawing(self._describe, id="holdings", classes="framed")

    def about(self) -> str:
        return "ctrl+s saves a game. The app also autosaves when you quit, and as you play."

    def compose(self) -> ComposeResult:
        yield Drawing(_heading, id="heading")
        with Horizontal():
            yield self._list
            yield Vertical(self._preview, self._holdings)
        yield KeyLine()

    def on_mount(self) -> None:
        self._list.border_title = "Newest first"
        self._errands.run(self._read_shelf)

    def on_unmount(self) -> None:
        self._errands.close()

    def on_option_list_option_highlighted(self) -> None:
        path = self._paths[self._list.highlighted or 0] if self._paths else None
        if path and path != self.path:
            self.path, self._opened, self._wanted = path, None, False
            self._preview.say("Laying the table…")
            self._holdings.entitle(printable(path.name))
            self._holdings.repaint()
            self._errands.run(partial(self._read, path), patience=0.05)
        self.update_keys()

    def on_option_list_option_selected(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        self.on_option_list_option_highlighted()  # a quick key can come before that message
        self._wanted = self._opened is None
        if self._opened and self.is_active:
            self.hatter.play(self._opened[0], slot=self._opened[1])

    def action_delete(self) -> None:
        self.on_option_list_option_highlighted()
        if path := self.path:
            question = printable(f"Delete {path.name} for good?")
            confirm = Confirm("Delete a save", question, "delete", "keep")
            self.app.push_screen(confirm, lambda yes: self._delete(path) if yes else None)

    def _delete(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            words = printable(f"Cannot delete {path}: {error.strerror}.")
            self.notify(words, severity="error", markup=False)
        self._errands.run(self._read_shelf)

    def _read_shelf(self) -> None:
        self.call_later(self._fill, {path: _row(path) for path in shelf.saves()})

    def _fill(self, rows: dict[Path, Content]) -> None:
        at = min(self._list.highlighted or 0, len(rows) - 1)
        self._paths, self.path, self._opened = list(rows), None, None
        self._list.set_options(rows.values()).highlighted = at if rows else None
        if not rows:
            self._preview.say("No saves yet. In a game, ctrl+s makes one.")
            self._preview.entitle("")
            self._holdings.entitle("")
            self._holdings.repaint()
        self.on_option_list_option_highlighted()

    def _read(self, path: Path) -> None:
        if path == self.path:
            try:
                self.call_later(self._show, path, self.hatter.read_save(path))
            except HatterError as error:
                self.call_later(self._show, path, error)

    def _show(self, path: Path, opened: tuple[Game, shelf.Slot] | HatterError) -> None:
        if path != self.path:
            return
        if isinstance(opened, HatterError):
            self._preview.entitle("Damaged")
            self._preview.say(printable(str(opened).replace(str(path), path.name)), "rose")
            return
        self._opened, game = opened, opened[0]
        # Arrows would spoil the guessing of a person who has not yet handed over.
        figures = partial(_learned, game) if game.run.steps > len(game.history.own) else None
        self._preview.entitle(game.level.name)
        self._preview.show(Scene(game.level, game.place.state, figures, seen=game.history.log.seen))
        self._holdings.repaint()
        if self._wanted:
            self.action_open()

    def _describe(self, width: int, height: int) -> list[Line]:
        return holdings(self._opened[0]) if self._opened else []


def _heading(width: int, height: int) -> list[Line]:
    line: Line = [(" Saves  ", "honey/floor2 bold"), (printable(str(user_saves())), "muted/floor2")]
    return [spread(line, [], width, "/floor2")]


def _row(path: Path) -> Content:
    name, automatic = printable(path.stem), shelf.is_autosave(path)
    try:
        level = read_contents(path).level.name
    except HatterError:
        return Content.assemble((f" ✗ {name}", "bold"), f"\n   damaged · {age(path)}")
    first, second = (level, "autosave") if automatic else (name, level)
    return Content.assemble((f" {first}", "bold"), f"\n   {second} · {age(path)}")


def _learned(game: Game, states: Ints) -> Figures:
    known = game.run.knowledge(states, fresh=False)
    return Figures(known.values, known.greedy & known.tried)
