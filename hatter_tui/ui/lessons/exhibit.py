"""A page's boards and its chart, laid out to suit its level and the window."""

from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from hatter_tui.lessons.experiments.frames import Frame, Picture
from hatter_tui.lessons.lesson import Page
from hatter_tui.lessons.schema import MOST_PARTS
from hatter_tui.levels.level import GridLayout
from hatter_tui.ui.boards.scene import Figures, Scene
from hatter_tui.ui.look import SERIES
from hatter_tui.ui.text import Line, centred, counted, notice
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.chart import chart
from hatter_tui.ui.widgets.painted import Drawing


class Exhibit(Container):
    DEFAULT_CSS = """
    Exhibit { height: 1fr; }
    Exhibit Board, Exhibit #chart, Exhibit #boards { width: 1fr; height: 1fr; }
    Exhibit.beside { layout: horizontal; }
    Exhibit.tight Board.framed { border-left: none; border-right: none; border-bottom: none; }
    """

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._frame: Frame | None = None
        self._boards = [Board(whole=True, classes="framed") for _ in range(MOST_PARTS)]
        self._row = Horizontal(*self._boards, id="boards")
        self._chart = Drawing(self._curves, id="chart", classes="framed")

    def compose(self) -> ComposeResult:
        yield self._row
        yield self._chart

    def on_resize(self) -> None:
        self.show(self._page, self._frame)

    def show(self, page: Page, frame: Frame | None) -> None:
        self._page, self._frame = page, frame
        pictures = frame.pictures if frame else [Picture()] * len(page.cast)
        shown = [
            (part.label if page.run != "play" else page.level.name, picture)
            for part, picture in zip(page.cast, pictures, strict=True)
            if part.name in page.boards
        ]
        shown = shown if page.run else [(page.level.name, Picture())]
        self._arrange(len(shown))
        for board, (label, picture) in zip(self._boards, shown, strict=False):
            board.whole = page.run != "play" or bool(frame and frame.facts)
            if self.has_class("tight"):
                board.entitle(" · ".join(filter(None, [label, picture.caption])))
            else:
                board.entitle(label, picture.caption)
            board.show(_scene(page, picture, begun=frame is not None))
        if self._chart.display:
            what = "Error against the exact values" if page.run == "predict" else "Return"
            self._chart.entitle(f"{what}, mean of {counted(page.options['runs'], 'run')}")
            self._chart.repaint()

    def _arrange(self, count: int) -> None:
        layout, world = self._page.level.layout, self._page.level.world
        (width, height), charted = self.size, self._page.learns
        grid = layout.tile_at.shape if isinstance(layout, GridLayout) else None
        for place, board in enumerate(self._boards):
            board.display = place < count
        self._row.display, self._chart.display = count > 0, charted
        beside = bool(charted and count == 1 and grid and grid[1] <= 2 * grid[0])
        self.set_class(beside, "beside")
        self.set_class(not grid and count == 1 and height < 18, "tight")
        if not charted or beside or not count:
            self._row.styles.height = "1fr"
        elif grid:
            # Whole rows of cells, with the frame and the legend. The chart takes what is left.
            wide = (width // count - 2) // grid[1]
            high = min((wide + 1) // 2, (height * 3 // 5 - 3) // grid[0], 4)
            self._row.styles.height = min(grid[0] * max(1, high) + 3, height * 2 // 3)
        else:
            self._row.styles.height = height // 2 if height > 17 else min(world.n_states + 2, 6)
            if world.n_states == 1:
                self._row.styles.height = max(7, height * 2 // 5)

    def _curves(self, width: int, height: int) -> list[Line]:
        page, frame = self._page, self._frame
        if frame is None or not frame.series:
            key = [(f" ━ {part.label} ", ink) for part, ink in zip(page.cast, SERIES, strict=False)]
            words = notice("The curves are drawn here as it runs.", width, height - 1, "faint")
            return [*words, centred(key, width)]
        word = "episode" if page.level.world.can_end else "round"
        # Errors are read from 0, or a small gap would look large.
        top = max(float(each.y[each.y >= 0].max(initial=0)) for each in frame.series)
        span = (0.0, top) if page.run == "predict" and 0 < top < float("inf") else None
        return chart(frame.series, width, height, frame.references, word, y_range=span)


def _scene(page: Page, picture: Picture, begun: bool) -> Scene:
    level = page.level
    rooms = not isinstance(level.layout, GridLayout)
    q = picture.q if page.view == "q" or rooms else None
    figures = None if picture.values is None else Figures(picture.values, picture.greedy, q).at
    return Scene(
        level,
        picture.player if begun else int(level.world.starts[0]),
        figures,
        1 if rooms else {"values": 2, "q": 2}.get(page.view),
        trail=picture.trail,
        paid=picture.paid,
        seen=picture.seen,
        face_up=page.exact,
    )
