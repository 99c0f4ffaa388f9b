"""The tour's chapters and the user's own lessons, with a preview of the one under the cursor."""

from functools import partial
from itertools import groupby
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from hatter_tui.errors import HatterError
from hatter_tui.lessons.lesson import Lesson
from hatter_tui.lessons.reading import load_lesson
from hatter_tui.lessons.shelf import Entry, shelf
from hatter_tui.ui.boards.scene import Scene
from hatter_tui.ui.commands import EVERYWHERE, Command
from hatter_tui.ui.lessons.screen import LessonScreen
from hatter_tui.ui.screens.browsing import Browsing
from hatter_tui.ui.screens.title import title
from hatter_tui.ui.text import Line, clip, wrapped
from hatter_tui.ui.widgets.painted import Drawing


class Contents(Browsing[Entry, Lesson]):
    KEYS = (
        Command("down", "move(1)", "choose", "Next lesson", "Lessons", shown_as="↑↓"),
        Command("up,pageup", "move(-1)", "", "Previous lesson", "Lessons", shown_as="↑"),
        Command("enter,space,pagedown", "choose", "begin", "Begin (PgDn does too)", "Lessons"),
        Command("escape", "back", "back", "Back to the game or the levels", "App"),
        *EVERYWHERE,
    )

    def __init__(self, first: tuple[Path, Lesson] | None = None) -> None:
        """With a `first` lesson, it opens that at once."""
        super().__init__("Lessons")
        self._first = first
        self._taken: set[Path] = set()
        self.shelf.can_focus = False  # it would keep PgUp and PgDn for itself
        self.shelf.add_class("broad")

    def about(self) -> str:
        return "In each lesson you predict, the real engine runs, and its result is explained."

    def heading(self) -> ComposeResult:
        yield Drawing(title, id="title")

    def on_mount(self) -> None:
        self._fill(self._first[0] if self._first else None)
        if self._first:
            self._open(*self._first)

    def action_move(self, by: int) -> None:
        self.shelf.action_cursor_down() if by > 0 else self.shelf.action_cursor_up()

    def action_choose(self) -> None:
        """The file is read again, since its author may have saved it since."""
        self.look(again=True)
        if entry := self.entry:
            self.once_read(partial(self._open, entry.path))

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
        rows: list[tuple[Entry | None, Content]] = []
        for builtin, members in groupby(entries, lambda entry: entry.builtin):
            rows.append((None, Content(" The tour" if builtin else " Your lessons")))
            for number, entry in enumerate(members, 1):
                mark = "✓" if entry.path in self._taken else number if builtin else " "
                rows.append((entry, Content(f" {mark} {entry.title}")))
        paths = [entry and entry.path for entry, _ in rows]
        self.fill(rows, paths.index(at) if at and at in paths else 1)

    def titles(self, entry: Entry) -> tuple[str, str]:
        return entry.title, f"hatter lesson {entry.key}"

    def read(self, entry: Entry) -> Lesson:
        return load_lesson(entry.path)

    def show(self, entry: Entry, opened: Lesson | HatterError) -> None:
        if isinstance(opened, HatterError):
            self.preview.say(str(opened).replace(str(entry.path), entry.path.name), "rose")
        else:
            level = opened.pages[0].level
            self.preview.show(Scene(level, int(level.world.starts[0])))

    def _open(self, path: Path, lesson: Lesson) -> None:
        self.app.push_screen(LessonScreen(lesson), partial(self._left, path))

    def _left(self, path: Path, finished: bool | None) -> None:
        if finished:
            self._taken.add(path)
            self._fill(path)
            self.action_move(1)

    def describe(self, width: int, height: int) -> list[Line]:
        lines = wrapped(self.entry.summary if self.entry else "", "text", width)
        for number, page in enumerate(self.opened.pages if self.opened else (), 1):
            lines.append([(f"{number} ", "honey"), (clip(page.title, width - 3), "muted")])
        return lines
