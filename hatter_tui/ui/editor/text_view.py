"""The editor's view of the file's own text, for whatever forms cannot mend."""

from collections.abc import Sequence

from rich.text import Text
from textual.widgets import TextArea

from hatter_tui.levels.format.diagnostics import Problem
from hatter_tui.levels.format.source import newline_of, tidy
from hatter_tui.text.printable import CONTROL
from hatter_tui.ui.base.colors import palette_of


class TextView(TextArea):
    def __init__(self) -> None:
        super().__init__(show_line_numbers=True, soft_wrap=False, id="text", classes="framed")
        self.border_title = "Text"
        self.cursor_blink = False
        self._original = self._shown = ""
        self._marks: dict[int, bool] = {}  # by line from 0: whether it has only warnings

    @property
    def typed(self) -> str:
        """With the file's own byte-order mark and line ends. Untouched, it is the file exactly."""
        if self.text == self._shown:
            return self._original
        mark = "\ufeff" * self._original.startswith("\ufeff")
        return mark + tidy(self.text).replace("\n", newline_of(self._original))

    def show(self, text: str) -> None:
        if text != self.typed:
            self._original, self._shown = text, CONTROL.sub("\ufffd", tidy(text))
            self.load_text(self._shown)

    def mark(self, problems: Sequence[Problem]) -> None:
        warnings_first = sorted(problems, key=lambda each: not each.warning)
        if (marks := {each.line - 1: each.warning for each in warnings_first}) != self._marks:
            self._marks = marks
            self.notify_style_update()  # drops the lines that it has drawn
            self.refresh()

    def undo(self) -> None:
        super().undo()
        self._wrap_again()

    def redo(self) -> None:
        super().redo()
        self._wrap_again()

    def _wrap_again(self) -> None:
        """After a batch of edits with a new line in it, Textual's own count of lines is wrong."""
        self.wrapped_document.wrap(self.wrap_width, self.indent_width)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        if line_index in self._marks:
            style = "honey bold" if self._marks[line_index] else "rose bold"
            line.stylize(palette_of(self.app.current_theme).style(style))
            line.stylize("underline")
        return line
