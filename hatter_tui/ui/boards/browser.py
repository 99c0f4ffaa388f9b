"""The base of screens with a list, and a preview of its entry that is read in the background."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Any, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from hatter_tui.errors import HatterError
from hatter_tui.text.lines import Line
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.widgets.logo import logo

E = TypeVar("E")  # an entry of the list
R = TypeVar("R")  # what reading one gives


class Browser(CommandScreen[None], Generic[E, R]):
    VERTICAL_BREAKPOINTS = [(0, "short"), (22, "usual"), (30, "tall")]  # noqa: RUF012
    SCOPED_CSS = False
    AUTO_FOCUS = "*"
    DEFAULT_CSS = """
    Browser #title { height: 4; }
    Browser.short #title { height: 1; }
    Browser.tall #title { height: 6; }
    Browser > Horizontal { height: 1fr; }
    Browser .entries > .option-list--option-disabled { color: $secondary; text-style: bold; }
    Browser #preview { height: 1fr; }
    Browser #about { height: 5; max-height: 50%; padding: 0 1; }
    """

    def __init__(self, title: str) -> None:
        super().__init__()
        self.entries: list[E | None] = []  # by row; a heading has none
        self.entry: E | None = None  # the one under the cursor
        self.opened: R | None = None  # the same, once it is read
        self.options = OptionList(classes="entries")
        self.options.border_title = title
        self.preview = Board("preview", whole=True)
        self.notes = Drawing(self.describe, "about", "")
        self._then: Callable[[R], object] | None = None  # asked for before it was read

    def heading(self) -> ComposeResult:
        yield Drawing(logo, "title")

    def read(self, entry: E) -> R:
        """On another thread. It may raise a `HatterError`."""
        raise NotImplementedError

    def titles(self, entry: E) -> tuple[str, str]:
        """Of the preview and of the notes."""
        raise NotImplementedError

    def show(self, entry: E, opened: R | HatterError) -> None:
        """Put it on the preview."""
        raise NotImplementedError

    def describe(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def action_choose(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.heading()
        yield Horizontal(self.options, Vertical(self.preview, self.notes))
        yield KeyLine()

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit_notes)

    def on_option_list_option_highlighted(self) -> None:
        self.follow_cursor()

    def on_option_list_option_selected(self) -> None:
        self.action_choose()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.dragged:
            self.action_choose()

    def fill(self, rows: Sequence[tuple[E | None, Content]], at: int | None) -> None:
        self.entries, self.entry, self.opened = [entry for entry, _ in rows], None, None
        options = (Option(words, disabled=entry is None) for entry, words in rows)
        self.options.set_options(options).highlighted = at
        self.follow_cursor()

    def fill_groups(self, entries: Iterable[Any], label: Callable[[Any], str], at: object) -> None:
        """A catalogue's entries under their headings, with the cursor on a key or a path."""
        rows: list[tuple[Any, Content]] = []
        for group, members in groupby(entries, attrgetter("group")):
            rows += [(None, Content(f" {group}")), *((e, Content(label(e))) for e in members)]
        found = (row for row, (each, _) in enumerate(rows) if each and at in (each.key, each.path))
        self.fill(rows, next(found, 1))

    def follow_cursor(self, again: bool = False) -> None:
        """Call it before using `entry`: a quick key can come before the list's message."""
        at = self.options.highlighted
        entry = None if at is None else self.entries[at]
        if entry is not None and (again or entry is not self.entry):
            self.entry, self.opened, self._then = entry, None, None
            self.worker.do(partial(self._read, entry), patience=0.05)
            for part, title in zip((self.preview, self.notes), self.titles(entry), strict=True):
                part.set_title(title)
            if self.worker.busy:
                self.preview.say("Laying the table…")
                self.notes.repaint()
        self.update_keys()

    def once_read(self, then: Callable[[R], object]) -> None:
        """Unless the cursor moves on first."""
        self.follow_cursor()
        self._then = then if self.opened is None else None
        if self.opened is not None and self.is_active:
            then(self.opened)

    def _read(self, entry: E) -> None:
        if entry is self.entry:
            try:
                self.call_later(self._take, entry, self.read(entry))
            except HatterError as error:
                self.call_later(self._take, entry, error)

    def _take(self, entry: E, opened: R | HatterError) -> None:
        if entry is self.entry:
            self.opened = None if isinstance(opened, HatterError) else opened
            self.show(entry, opened)
            self._fit_notes()
            if self._then and self.opened is not None:
                self.once_read(self._then)

    def _fit_notes(self) -> None:
        self.notes.styles.height = max(5, 2 + len(self.describe(self.notes.size.width, 0)))
        self.notes.repaint()
