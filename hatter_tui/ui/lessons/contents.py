"""The tour's chapters and the user's own lessons, with a preview of the one under the cursor."""

from functools import partial
from itertools import groupby
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from hatter_tui.errors import HatterError
from hatter_tui.lessons.lesson import Lesson
from hatter_tui.lessons.reading import load_lesson
from hatter_tui.lessons.shelf import Entry, shelf
from hatter_tui.ui.boards.scene import Scene
from hatter_tui.ui.commands import EVERYWHERE, Command, CommandScreen
from hatter_tui.ui.errands import Errands
from hatter_tui.ui.lessons.screen import LessonScreen
from hatter_tui.ui.screens.title import title
from hatter_tui.ui.text import Line, clip, wrapped
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing


class Contents(CommandScreen[None]):
    KEYS = (
        Command("down", "move(1)", "choose", "Next lesson", "Lessons", shown_as="↑↓"),
        Command("up,pageup", "move(-1)", "", "Previous lesson", "Lessons", shown_as="↑"),
        Command("enter,space,pagedown", "begin", "begin", "Begin (PgDn does too)", "Lessons"),
        Command("escape", "back", "back", "Back to the game or the levels", "App"),
        *EVERYWHERE,
    )
    VERTICAL_BREAKPOINTS = [(0, "short"), (22, "usual"), (30, "tall")]  # noqa: RUF012
    DEFAULT_CSS = """
    Contents #title { height: 4; }
    Contents.short #title { height: 1; }
    Contents.tall #title { height: 6; }
    Contents > Horizontal { height: 1fr; }
    Contents #lessons {
        width: 30%; min-width: 36; max-width: 44; height: 100%; padding: 0;
        background: $background; background-tint: $background 0%; border: round $border-blurred;
        scrollbar-size-vertical: 1; text-wrap: nowrap; text-overflow: ellipsis;
    }
    Contents #lessons > .option-list--option-disabled { color: $secondary; text-style: bold; }
    Contents #preview { height: 1fr; }
    Contents #about { height: 11; padding: 0 1; }
    Contents.short #about { height: 7; }
    """

    def __init__(self, first: tuple[Path, Lesson] | None = None) -> None:
        """With a `first` lesson, it opens that at once."""
        super().__init__()
        self._first = first
        self._entries: list[Entry | None] = []  # by option; a heading has none
        self._entry: Entry | None = None
        self._lesson: Lesson | None = None  # of that entry, once it is read
        self._begin = False  # as soon as it is
        self._taken: set[Path] = set()
        self._errands = Errands(lambda error: error and self.call_later(_raise, error))
        self._list = OptionList(id="lessons")
        self._list.can_focus = False  # it would keep PgUp and PgDn for itself
        self._preview = Board(whole=True, id="preview", classes="framed")
        self._about = Drawing(self._describe, id="about", classes="framed")

    def about(self) -> str:
        return "In each lesson you predict, the real engine runs, and its result is explained."

    def compose(self) -> ComposeResult:
        yield Drawing(title, id="title")
        with Horizontal():
            yield self._list
            yield Vertical(self._preview, self._about)
        yield KeyLine()

    def on_mount(self) -> None:
        self._list.border_title = "Lessons"
        self._fill(self._first[0] if self._first else None)
        if self._first:
            self._open(*self._first)

    def on_unmount(self) -> None:
        self._errands.close()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self._look()

    def on_option_list_option_selected(self) -> None:
        self.action_begin()

    def action_move(self, by: int) -> None:
        self._list.action_cursor_down() if by > 0 else self._list.action_cursor_up()

    def action_begin(self) -> None:
        """The file is read again, since its author may have saved it since."""
        self._look(begin=True)

    def action_back(self) -> None:
        alone = len(self.app.screen_stack) == 2
        self.app.pop_screen()
        if alone:
            self.hatter.open_picker()

    def _fill(self, at: Path | None) -> None:
        entries = shelf()
        if self._first and all(entry.path != self._first[0] for entry in entries):
            path, lesson = self._first
            entries.append(Entry(path.name, lesson.title, lesson.summary, path, False))
        self._entries, options = [], []
        for builtin, members in groupby(entries, lambda entry: entry.builtin):
            self._entries.append(None)
            heading = "The tour" if builtin else "Your lessons"
            options.append(Option(Content(f" {heading}"), disabled=True))
            for number, entry in enumerate(members, 1):
                mark = "✓" if entry.path in self._taken else number if builtin else " "
                self._entries.append(entry)
                options.append(Option(Content(f" {mark} {entry.title}")))
        paths = [entry and entry.path for entry in self._entries]
        self._list.set_options(options).highlighted = paths.index(at) if at and at in paths else 1

    def _look(self, begin: bool = False) -> None:
        entry = self._entries[self._list.highlighted or 1]
        if entry and (begin or entry is not self._entry):
            self._entry, self._lesson, self._begin = entry, None, begin
            self._preview.entitle(entry.title)
            self._about.entitle(f"hatter lesson {entry.key}")
            self._errands.run(partial(self._read, entry), patience=0.05)

    def _read(self, entry: Entry) -> None:
        if entry is self._entry:
            try:
                self.call_later(self._show, entry, load_lesson(entry.path))
            except HatterError as error:
                self.call_later(self._show, entry, error)

    def _show(self, entry: Entry, read: Lesson | HatterError) -> None:
        if entry is not self._entry:
            return
        if isinstance(read, HatterError):
            self._preview.say(str(read).replace(str(entry.path), entry.path.name), "rose")
        else:
            self._lesson, level = read, read.pages[0].level
            self._preview.show(Scene(level, int(level.world.starts[0])))
            if self._begin and self.is_active:
                self._open(entry.path, read)
        self._about.repaint()

    def _open(self, path: Path, lesson: Lesson) -> None:
        self._begin = False
        self.app.push_screen(LessonScreen(lesson), partial(self._left, path))

    def _left(self, path: Path, finished: bool | None) -> None:
        if finished:
            self._taken.add(path)
            self._fill(path)
            self.action_move(1)

    def _describe(self, width: int, height: int) -> list[Line]:
        lines = wrapped(self._entry.summary if self._entry else "", "text", width)
        for number, page in enumerate(self._lesson.pages if self._lesson else (), 1):
            lines.append([(f"{number} ", "honey"), (clip(page.title, width - 3), "muted")])
        return lines


def _raise(error: Exception) -> None:
    raise error
