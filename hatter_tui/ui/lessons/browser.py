"""The list of lessons, with a preview of the one under the cursor."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from hatter_tui.errors import HatterError
from hatter_tui.lessons.catalogue import is_finished, lesson_catalogue, lesson_entry, mark_finished
from hatter_tui.lessons.lesson import Lesson
from hatter_tui.lessons.reading import load_lesson
from hatter_tui.levels.catalogue import Entry
from hatter_tui.text.lines import Line, clip, wrapped
from hatter_tui.ui.base.commands import EVERYWHERE, Command
from hatter_tui.ui.boards.browser import Browser
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.ui.lessons.screen import LessonScreen


class LessonBrowser(Browser[Entry, Lesson]):
    KEYS = (
        Command("down", "move(1)", "choose", "Next lesson", "Lessons", shown_as="↑↓"),
        Command("up,pageup", "move(-1)", "", "Previous lesson", "Lessons", shown_as="↑"),
        Command("enter,space,pagedown", "choose", "begin", "Begin (PgDn does too)", "Lessons"),
        Command("escape", "close", "back", "Back to the game or the levels", "App"),
        *EVERYWHERE,
    )

    def __init__(self, first: tuple[Path, Lesson] | None = None) -> None:
        """With a `first` lesson, it opens that at once."""
        super().__init__("Lessons")
        self._first = first
        self.options.can_focus = False  # it would keep PgUp and PgDn for itself
        self.options.add_class("broad")

    def about(self) -> str:
        return "In each lesson you predict, the real engine runs, and its result is explained."

    def on_mount(self) -> None:
        self._fill(self._first[0] if self._first else None)
        if self._first:
            self._open(*self._first)

    def action_move(self, by: int) -> None:
        self.options.action_cursor_down() if by > 0 else self.options.action_cursor_up()

    def action_choose(self) -> None:
        """The file is read again, since its author may have saved it since."""
        self.follow_cursor(again=True)
        if entry := self.entry:
            self.once_read(partial(self._open, entry.path))

    def _fill(self, at: Path | None) -> None:
        entries = lesson_catalogue()
        if self._first and all(entry.path != self._first[0] for entry in entries):
            path, lesson = self._first
            entries.append(replace(lesson_entry(path.name, path), name=lesson.title))

        def label(entry: Entry) -> str:
            number = entries.index(entry) + 1 if entry.builtin else " "
            return f" {'✓' if is_finished(entry.path) else number:>2} {entry.name}"

        self.fill_groups(entries, label, at)

    def titles(self, entry: Entry) -> tuple[str, str]:
        return entry.name, f"hatter lesson {entry.key}"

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
            mark_finished(path)
            self._fill(path)
            self.action_move(1)

    def describe(self, width: int, height: int) -> list[Line]:
        lines = wrapped(self.entry.description if self.entry else "", "text", width)
        for number, page in enumerate(self.opened.pages if self.opened else (), 1):
            lines.append([(f"{number} ", "honey"), (clip(page.title, width - 3), "muted")])
        return lines
