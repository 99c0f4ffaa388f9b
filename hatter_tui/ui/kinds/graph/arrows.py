"""The arrows of a graph: short links between neighbours, and arcs over and under the row."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region

from hatter_tui.levels.graph import Edge, StateGraph
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    centre,
)
from hatter_tui.text.numbers import signed
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.world import Bools


class Row(NamedTuple):
    """Where the states in sight are drawn."""

    places: range
    x: int
    y: int
    pitch: int
    wide: int  # of a state
    high: int
    bars: int = 0  # rows for bars of value, over states that are too small for a number

    @property
    def boxed(self) -> bool:
        return self.high > 1

    def box(self, place: int) -> Region:
        x = self.x + (place - self.places.start) * self.pitch + (self.pitch - self.wide) // 2
        return Region(x, self.y, self.wide, self.high)

    def middle(self, place: int) -> int:
        return self.box(place).x + self.wide // 2


class Arrow(NamedTuple):
    start: int
    to: int
    label: str
    pays: str
    chosen: bool
    style: str
    rank: int  # the lowest are drawn first, while there is room


def arrows_of(
    scene: Scene, graph: StateGraph, places: Sequence[int], greedy: Bools | None, focus: int | None
) -> list[Arrow]:
    """In blind play, only those that were taken."""
    found, met = [], None if scene.met is None else set(scene.met)
    for at, place in enumerate(places):
        for edge in graph.edges_from(place):
            if met is not None and met.isdisjoint(edge.outcomes):
                continue
            chosen = greedy is not None and bool(greedy[at, list(edge.actions)].any())
            taken = len(scene.trail) and scene.trail[-1] in edge.outcomes
            own = graph.flip(place) == focus
            quiet = "text" if own else "muted" if edge.actions else "faint"
            style = "honey bold" if taken else "mint bold" if chosen else quiet
            label = graph.label(edge) if met is None else ""
            rank = 4 * (not edge.actions) + 2 * (not own) + (not chosen)
            found.append(Arrow(place, edge.to, label, _pays(scene, edge), chosen, style, rank))
    return found


def _pays(scene: Scene, edge: Edge) -> str:
    """The mean of a noisy reward is a secret."""
    world, outcome = scene.level.world, edge.outcomes[0]
    if scene.met is not None:
        outcome = next(each for each in edge.outcomes if each in scene.met)
    if not (len(world.spread) and world.spread[outcome]):
        return signed(world.reward[outcome]) * bool(world.reward[outcome])
    return f"≈{signed(world.reward[outcome])}" if scene.face_up or scene.seen is None else "(noisy)"


def _words(arrow: Arrow, room: int) -> str:
    short = arrow.label.replace(" ways", "×").split(" ")[0]  # a bare number would be a reward
    choices = (f"{name} {arrow.pays}".strip() for name in (arrow.label, short, ""))
    return next((each for each in choices if cell_len(each) <= room), "")


def draw_links(canvas: Canvas, row: Row, arrows: Sequence[Arrow]) -> None:
    pairs = {(each.start, each.to) for each in arrows}
    for arrow in (each for each in arrows if abs(each.to - each.start) <= 1):
        start, to, box = arrow.start, arrow.to, row.box(min(arrow.start, arrow.to))
        gap = row.pitch - row.wide
        if to == start:
            words = "↺" + f" {_words(arrow, row.pitch - 3)}".rstrip() * row.boxed
            if row.boxed:
                canvas.put(row.middle(start) - len(words) // 2, row.y - 1, words, arrow.style)
        elif to not in row.places:
            continue
        elif row.boxed:
            y = row.y + (1 if (to, start) not in pairs else 0 if to > start else box.height - 1)
            line = _words(arrow, gap - 1).center(gap - 1, "─")
            canvas.put(box.right, y, line + "→" if to > start else "←" + line, arrow.style)
        else:
            sign = "⇄" if (to, start) in pairs else "→" if to > start else "←"
            canvas.put(box.right, row.y, centre(sign, gap), "muted")
            x = row.middle(to) - len(arrow.pays) // 2
            if not 0 <= to < row.places.stop - 1 and arrow.pays:
                canvas.put(
                    min(max(0, x), canvas.width - len(arrow.pays)), row.y + 1, arrow.pays, "honey"
                )


def draw_arcs(canvas: Canvas, row: Row, arrows: Sequence[Arrow], rows: int) -> None:
    """Those that lead right go over the row. Each takes the nearest line that is free."""
    far = [each for each in arrows if abs(each.to - each.start) > 1 and each.to in row.places]
    far.sort(key=lambda each: (each.rank, abs(each.to - each.start)))
    for side, edge, lines in (
        (1, row.y - 1, row.y - 1),
        (-1, row.y + row.high, rows - row.y - row.high - 1),
    ):
        lanes: list[list[tuple[int, int, Arrow]]] = [[] for _ in range(max(0, lines))]
        for arrow in (each for each in far if (each.to - each.start) * side > 0):
            inset = side * (row.wide // 2 - row.boxed)
            ends = row.middle(arrow.start) + inset, row.middle(arrow.to) - inset
            low, high = min(ends), max(ends)
            free = (lane for lane in lanes if all(b < low or high < a for a, b, _ in lane))
            next(free, []).append((low, high, arrow))
        for depth, lane in reversed(list(enumerate(lanes, 1))):
            for low, high, arrow in lane:
                line = _words(arrow, high - low - 3).center(high - low - 1, "─")
                canvas.put(
                    low, edge - side * depth, f"╭{line}╮" if side > 0 else f"╰{line}╯", arrow.style
                )
                for step, x in product(range(depth), (low, high)):
                    head = not step and x == (high if side > 0 else low)
                    canvas.put(x, edge - side * step, "│↓↑"[side * head], arrow.style)
