"""Draws states in a row with arrows between, and under them the actions of one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from textual.geometry import Region

from hatter_tui.levels.graph import MOST_OUTCOMES, StateGraph
from hatter_tui.levels.layout import Spot
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    Line,
    Span,
    centre,
    clip,
    follow,
)
from hatter_tui.text.numbers import figure, share_words
from hatter_tui.ui.base.colors import STEPS, span_of, steps_of
from hatter_tui.ui.kinds.graph.arrows import Arrow, Row, arrows_of, draw_arcs, draw_links
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.scene import HAT, Figures, Scene
from hatter_tui.world import Ints

LEAST_PITCH, BOXED_PITCH, MOST_PITCH = 3, 10, 24  # columns for each state
_EIGHTHS = "▁▂▃▄▅▆▇█"


class GraphPainter(Painter):
    def __init__(self) -> None:
        self._graph: StateGraph | None = None
        self._first = 0  # the first place in sight
        self._targets: list[tuple[Region, Spot]] = []

    def spot_at(self, x: int, y: int) -> Spot | None:
        return next((spot for region, spot in self._targets if region.contains(x, y)), None)

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        world, canvas, self._targets = scene.level.world, Canvas(width, height), []
        if self._graph is None or self._graph.world is not world:
            self._graph = StateGraph(world)
        graph, focus = self._graph, scene.cursor[0] if scene.cursor else scene.player
        places = self._in_sight(graph, int(world.starts[0]) if focus is None else focus, width)
        inside = [place for place in places if 0 <= place < world.n_states]
        states = np.array([graph.flip(place) for place in inside])
        found = scene.figures(states) if scene.figures else Figures()
        arrows = arrows_of(scene, graph, inside, found.greedy, focus)
        used = [*inside, *(each.to for each in arrows if each.to in places)]
        places = range(min(used), max(used) + 1)
        menu = [] if focus is None else _menu(scene, focus, width)[: max(0, height - 5)]
        menu += [] if focus is None else _chances(scene, focus, width)[: max(0, height - 10)]
        rows = height - len(menu) - bool(scene.banner)
        row = _row_for(scene, places, states, found.values is not None, width, rows)
        draw_arcs(canvas, row, arrows, rows)
        draw_links(canvas, row, arrows)
        values = np.full(len(states), np.nan) if found.values is None else found.values
        heat = steps_of(values, scene.span or span_of(values)).tolist()
        for place in (each for each in places if each not in inside):
            canvas.put(
                row.middle(place) - row.boxed,
                row.y + row.boxed,
                "███" if row.boxed else "■",
                "wall",
            )
        for at, (place, state) in enumerate(zip(inside, states.tolist(), strict=True)):
            self._node(canvas, scene, row, place, state, float(values[at]), heat[at])
        if not row.boxed and found.greedy is not None:
            _draw_choices(canvas, row, arrows)
        for y, line in enumerate(menu, rows):
            x = max(0, (width + 1 - sum(cell_len(text) + 1 for _, (text, _) in line)) // 2)
            for action, span in line:
                canvas.put(x, y, *span)
                self._targets.append((Region(x, y, cell_len(span[0]), 1), (focus or 0, action)))
                x += cell_len(span[0]) + 1
        return canvas.lines()

    def _in_sight(self, graph: StateGraph, focus: int, width: int) -> range:
        total, shown = graph.world.n_states + 2, max(3, width // LEAST_PITCH)
        self._first = follow(self._first, graph.flip(focus) + 1, shown, total)
        return range(self._first - 1, min(total, self._first + shown) - 1)

    def _node(
        self,
        canvas: Canvas,
        scene: Scene,
        row: Row,
        place: int,
        state: int,
        value: float,
        heat: int,
    ) -> None:
        box, here = row.box(place), scene.player == state
        back = f"{scene.ramp}{heat}" if heat >= 0 else "floor2"
        style = "coal/spot bold" if here else f"auto/{back} bold"
        name = scene.level.world.state_names[state]
        digits = (
            2
            if scene.digits is None
            else max(scene.digits, 2 * (abs(value) < 10 and scene.ramp != "visits"))
        )
        if row.boxed:
            pointed = scene.cursor and scene.cursor[0] == state
            canvas.frame(*box, "honey bold" if here else "text bold" if pointed else "muted")
            name = f"{HAT} {name}" if here and cell_len(name) + 5 <= box.width else name
            canvas.put(box.x + 1, box.y + 1, centre(name, box.width - 2), style)
            if box.height > 3:
                text = figure(value, box.width - 2, digits)
                canvas.put(box.x + 1, box.y + 2, centre(text, box.width - 2), f"auto/{back}")
        else:
            canvas.put(box.x, box.y, centre(name[-box.width :], box.width), style)
            if here:
                canvas.put(row.middle(place) - 1 + box.width % 2, box.y - 1, HAT)
            for level in range(row.bars if heat >= 0 else 0):
                eighths = round((1 + heat) / STEPS * 8 * row.bars) - 8 * level
                if eighths > 0:
                    canvas.put(
                        box.x, box.y - 2 - level, _EIGHTHS[min(eighths, 8) - 1] * box.width, back
                    )
            if heat >= 0 and box.width > 2:
                canvas.put(
                    box.x, box.y + 2, centre(figure(value, box.width, digits), box.width), "text"
                )
        self._targets.append((box, (state, -1)))
        tags = [text for (owner, _), text in scene.labels.items() if owner == state]
        if tags:
            canvas.put(
                box.x + row.boxed,
                box.bottom - 1 if row.boxed else box.y + 2,
                tags[0],
                f"auto/{scene.label_color} bold",
            )


def _menu(scene: Scene, state: int, width: int) -> list[list[tuple[int, Span]]]:
    """Lines of a state's actions, each with its number. The state's name comes first, with −1."""
    found = scene.figures(np.array([state])) if scene.figures else Figures()
    lines = [[(-1, (f"{clip(scene.level.state_label(state), 20)}:", "honey bold"))]]
    for action, name in enumerate(scene.level.action_labels(state)):
        best = found.greedy is not None and found.greedy[0, action]
        style = "auto/mint bold" if best else "text/floor2"
        key = {"left": "←", "right": "→"}.get(name, str(action + 1))
        q = "" if found.q is None else f" {figure(found.q[0, action], 6)}"
        words = f" {key} {'action ' * name.isdecimal()}{clip(name, 14)}{q} "
        if sum(cell_len(text) + 1 for _, (text, _) in lines[-1]) + cell_len(words) > width:
            lines.append([])
        lines[-1].append(
            (action, (words, "coal/china bold" if scene.cursor == (state, action) else style))
        )
    return lines


def _chances(scene: Scene, state: int, width: int) -> list[list[tuple[int, Span]]]:
    """A line for each action that can lead several ways. An arrow names only its likeliest."""
    world, lines = scene.level.world, []
    for action, name in enumerate(scene.level.action_labels(state) if scene.met is None else ()):
        ways = Counter[str]()
        for each in world.outcome_range(state, action)[:MOST_OUTCOMES]:
            after = int(world.next_state[each])
            way = "ends" if after == world.end else f"to {world.state_names[after]}"
            ways[way] += world.probability[each]
        if len(ways) > 1:
            words = ", ".join(f"{share_words(p)} {way}" for way, p in ways.most_common())
            label = f"{'action ' * name.isdecimal()}{name}: {words}"
            lines.append([(action, (clip(label, width), "muted"))])
    return lines[:3]


def _row_for(scene: Scene, places: range, states: Ints, valued: bool, width: int, rows: int) -> Row:
    pitch = max(LEAST_PITCH, min(MOST_PITCH, width // len(places)))
    x = max(0, width - pitch * len(places)) // 2
    if pitch < BOXED_PITCH or rows < 3 + valued:
        bars = max(0, min(rows - 5, 6)) * valued
        return Row(places, x, (rows + bars) // 2, pitch, pitch - 1 - (pitch > 5), 1, bars)
    longest = max(cell_len(scene.level.world.state_names[state]) for state in states.tolist())
    return Row(
        places,
        x,
        (rows - 3 - valued + 1) // 2,
        pitch,
        min(max(longest + 5, 7), pitch - 4, 13),
        3 + valued,
    )


def _draw_choices(canvas: Canvas, row: Row, arrows: Sequence[Arrow]) -> None:
    """Under each state that is too small for arrows of its own, the way that it chooses."""
    for place in row.places:
        ways = {np.sign(each.to - place) for each in arrows if each.start == place and each.chosen}
        signs = "".join("←↺→"[way + 1] for way in sorted(ways))
        canvas.put(row.box(place).x + (row.wide - len(signs)) // 2, row.y + 1, signs, "mint bold")
