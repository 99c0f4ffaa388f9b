"""A page's boards and its chart, laid out to suit its level and the window."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Container, Horizontal

from hatter_tui.lessons.experiments.frames import GLIDING_STEP, Frame, Picture
from hatter_tui.lessons.lesson import Page
from hatter_tui.lessons.schema import MOST_PARTS
from hatter_tui.text.chart import SERIES, chart
from hatter_tui.text.lines import Line
from hatter_tui.ui.base.colors import span_of
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.clock import Clock
from hatter_tui.ui.kinds.registry import presenter_of
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.world import Floats

_CHARTS = {
    "train": "Mean return",
    "predict": "Error against the exact values",
    "fit": "The value of each state, as fitted",
}


class PageDisplay(Container):
    DEFAULT_CSS = """
    PageDisplay { height: 1fr; }
    PageDisplay Board, PageDisplay #chart, PageDisplay #boards { width: 1fr; height: 1fr; }
    PageDisplay.beside { layout: horizontal; }
    PageDisplay.beside #boards { width: 3fr; }
    PageDisplay.beside #chart { width: 2fr; }
    """

    def __init__(self, page: Page, clock: Clock) -> None:
        super().__init__()
        self._page, self._clock = page, clock
        self._frame: Frame | None = None
        self._boards = [Board(whole=True) for _ in range(MOST_PARTS)]
        self._row = Horizontal(*self._boards, id="boards")
        self._chart = Drawing(self._curves, "chart", "")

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
        charted = bool(frame and frame.series)
        if not (shown or charted):
            shown = [(page.level.name, Picture())]
        self._arrange(len(shown), charted)
        values = [picture.values for _, picture in shown if picture.values is not None]
        heat = np.concatenate([np.zeros(0), *values])  # one scale, so that boards can be compared
        for board, (label, picture) in zip(self._boards, shown, strict=False):
            board.whole = page.run != "play" or bool(frame and frame.facts)
            board.set_title(label, picture.caption)
            scene = _scene(page, picture, heat, begun=frame is not None)
            board.show(self._clock.timed(scene) if page.run == "play" else scene)
        if charted:
            runs = page.options.get("runs", 1)
            self._chart.set_title(
                _CHARTS[str(page.run)].replace("return", page.level.world.score_word)
                + f", over {runs} runs" * (runs > 1)
            )

    def _arrange(self, count: int, charted: bool) -> None:
        shape, (width, height) = presenter_of(self._page.level).map_shape, self.size
        for place, board in enumerate(self._boards):
            board.display = place < count
        self._row.display, self._chart.display = count > 0, charted
        beside = bool(charted and count == 1 and shape and shape[1] <= 2 * shape[0])
        self.set_class(beside, "beside")
        if not charted or beside or not count:
            self._row.styles.height = "1fr"
        elif shape:
            # Whole rows of cells, with the frame and the legend. The chart takes what is left.
            wide = (width // count - 2) // shape[1]
            high = min((wide + 1) // 2, (height * 3 // 5 - 3) // shape[0], 4)
            self._row.styles.height = min(shape[0] * max(1, high) + 3, height * 2 // 3)
        else:
            as_lines = min(self._page.level.world.n_states + 2, height * 3 // 5)
            self._row.styles.height = height // 2 if height > 27 else as_lines

    def _curves(self, width: int, height: int) -> list[Line]:
        page, frame = self._page, self._frame
        if frame is None or not frame.series:
            return []
        if page.run == "fit":
            return chart(frame.series, width, height, None, "state", ("muted", *SERIES))
        # Errors are read from 0, or a small gap would look large.
        top = max(float(each.y[each.y >= 0].max(initial=0)) for each in frame.series)
        span = (0.0, top) if page.run == "predict" and 0 < top < np.inf else None
        return chart(
            frame.series, width, height, frame.references, page.level.episode_word, y_range=span
        )


def _scene(page: Page, picture: Picture, heat: Floats, begun: bool) -> Scene:
    level = page.level
    figures = (
        None if picture.values is None else Figures(picture.values, picture.greedy, picture.q).at
    )
    known = heat[np.isfinite(heat)]
    digits = {"values": 2 if (known % 1).any() else 0, "q": 2}.get(page.view)
    return Scene(
        level,
        picture.player if begun else int(level.world.starts[0]),
        figures,
        1 if presenter_of(level).draws_actions else digits,
        span=span_of(heat),
        per_action=(page.view == "q" or bool(level.world.simulator)) and picture.q is not None,
        trail=picture.trail,
        paid=picture.paid,
        seen=picture.seen,
        averages=picture.averages,
        face_up=page.exact,
        path=picture.path,
        pace=1 / GLIDING_STEP,
    )
