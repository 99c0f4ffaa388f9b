"""The boards and charts of any screen, as the parts of a figure."""

from typing import Any

import numpy as np
from textual.screen import Screen

from hatter_tui.figures.figure import Figure
from hatter_tui.figures.maps import Map
from hatter_tui.levels.diagrams import Chart
from hatter_tui.text.curves import Curves, gathering
from hatter_tui.ui.base.painted import Painted
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.kinds.scene import Figures
from hatter_tui.ui.widgets.panel import Area, Panel

ROOM = 100, 30  # in which a chart is asked to draw itself


def figures_on(screen: Screen[Any]) -> dict[str, Figure]:
    """By what they show. The first has everything, if there is more than one thing."""
    widgets = [w for w in screen.query(Painted) if w.display]
    boards = [each for each in widgets if isinstance(each, Board) and each.scene]
    parts: list[Curves | Map] = [*filter(None, map(_map_of, boards))]
    parts += [
        curves for each in widgets if not isinstance(each, Board) for curves in _curves_of(each)
    ]
    level = boards[0].scene.level if boards and boards[0].scene else getattr(screen, "level", None)
    title = level.name if level else ""
    found = {"Everything on one slide": Figure(title, parts)} if len(parts) > 1 else {}
    for part in parts:
        found[(part.title if isinstance(part, Map) else part.y_label) or "Board"] = Figure(
            title, [part]
        )
    return found


def _map_of(board: Board) -> Map | None:
    """Blind play keeps its secret."""
    if not (scene := board.scene) or scene.met is not None:
        return None
    level, title = (
        scene.level,
        board.titles[0].removeprefix("Board").lstrip(": ").partition(" · ")[0],
    )
    if not scene.figures and isinstance(level.layout.diagrams(level.world, 0)[0], Chart):
        return None
    found = scene.figures(np.arange(level.world.n_states)) if scene.figures else Figures()
    route = scene.ribbon.outcomes if scene.ribbon and not scene.figures else ()
    return Map(
        level, found.values, found.greedy, title, scene.layer, scene.ramp, q=found.q, route=route
    )


def _curves_of(widget: Painted) -> list[Curves]:
    """A panel's are those of all its tabs."""
    if not isinstance(widget, Panel):
        with gathering() as drawn:
            widget.paint(*ROOM if widget.titles[0] else widget.size)
        return _named(drawn, widget.titles[0])
    found = []
    for tab in widget.tabs:
        with gathering() as drawn:
            tab.paint(widget.model, Area(*ROOM))
        found += _named(drawn, tab.title(widget.model) if tab.title else tab.name)
    return found


def _named(drawn: list[Curves], title: str) -> list[Curves]:
    return [
        each._replace(y_label=title)
        for each in drawn
        if any(len(series.x) for series in each.series)
    ]
