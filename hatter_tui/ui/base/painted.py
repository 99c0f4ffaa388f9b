"""The base of every widget that draws itself. Only the rows that changed are sent again."""

from collections.abc import Callable, Sequence

from textual import events
from textual.content import Content
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from hatter_tui.text.lines import Line, clip, spread, width_of
from hatter_tui.ui.base.colors import Palette, palette_of


class Painted(Widget):
    """Define `paint`, and call `repaint` when there is news. The class `framed` adds a border."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._lines: list[Line] = []
        self._painted_for: tuple[Size, Palette] | None = None
        self.titles = "", ""
        self.auto_links = False

    def paint(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def repaint(self) -> None:
        if not self.is_mounted or not self.display or self._painted_for is None:
            self._painted_for = None
            self.refresh()
            return
        before, (width, height) = self._lines, self.size
        self._paint()
        if len(before) != height:
            self.refresh()
        elif changed := [y for y in range(height) if before[y] != self._lines[y]]:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def set_title(self, title: str, subtitle: str = "") -> None:
        """Words on the border, as they are."""
        if (title, subtitle) != self.titles:
            self.titles = title, subtitle
            self.border_title = Content(" ".join(title.split("\n"))) if title else None
            self.border_subtitle = Content(subtitle) if subtitle else None

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Styles are true colours already, and this filter is slow.
        return [each for each in super().get_line_filters() if type(each) is not ANSIToTruecolor]

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painted_for != (self.size, palette_of(self.app.current_theme)):
            self._paint()
            self._styles_cache.clear()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._painted_for is None:  # the mouse asks what is under it, before any frame
            self._paint()
        assert self._painted_for
        (width, _), palette = self._painted_for
        line = self._lines[y] if y < len(self._lines) else []
        strip = Strip([palette.segment(*span) for span in line if span[0]])
        return strip.adjust_cell_length(width, palette.style(""))

    def _paint(self) -> None:
        width, height = size = self.size
        self._painted_for = size, palette_of(self.app.current_theme)
        lines = self.paint(width, height)[:height] if width > 0 and height > 0 else []
        self._lines = lines + [[] for _ in range(height - len(lines))]


class Drawing(Painted):
    """A `Painted` made from a function of its width and height. With a `title` it is framed."""

    def __init__(
        self, draw: Callable[[int, int], list[Line]], id: str, title: str | None = None
    ) -> None:
        super().__init__(id=id, classes=None if title is None else "framed")
        self._draw = draw
        self.set_title(title or "")

    def paint(self, width: int, height: int) -> list[Line]:
        return self._draw(width, height)


class Buttons(Painted):
    """Parts of its lines stand for keys, which a click presses."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._buttons: list[tuple[int, range, str]] = []

    def _paint(self) -> None:
        self._buttons = []
        super()._paint()

    def add_button(self, line: Line, words: Line, key: str, y: int = 0) -> None:
        self._buttons.append((y, range(width_of(line), width_of(line + words)), key))
        line += words

    def on_click(self, event: events.Click) -> None:
        for y, columns, key in self._buttons:
            if event.y == y and event.x in columns:
                self.app.simulate_key(key)


def title_bar(name: str, status: Line, end: Line, width: int) -> Line:
    """The top line of a screen."""
    name = clip(name, max(1, width - width_of(status) - 3))
    return spread([(f" {name}  ", "honey/floor2 bold"), *status], end, width, "/floor2")
