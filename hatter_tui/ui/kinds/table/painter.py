"""Draws a large world as rows: each state, its value, and what its actions do."""

import numpy as np
from rich.cells import cell_len

from hatter_tui.levels.layout import Spot
from hatter_tui.text.lines import (
    Line,
    Span,
    centred,
    follow,
    window,
)
from hatter_tui.text.numbers import figure, signed
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.base.colors import span_of, steps_of
from hatter_tui.ui.kinds.presenter import Painter
from hatter_tui.ui.kinds.scene import HAT, Figures, Scene

COLUMN = 9  # the least for one action


class TablePainter(Painter):
    def __init__(self) -> None:
        self._top, self._focus = 0, -1
        self._rows = self._actions = range(0)
        self._x, self._wide = 0, 1

    def pan(self, down: int, across: int) -> None:
        self._top += down

    def spot_at(self, x: int, y: int) -> Spot | None:
        if not 0 < y <= len(self._rows):
            return None
        column = (x - self._x) // self._wide
        return self._rows[y - 1], self._actions[column] if 0 <= column < len(self._actions) else -1

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        level, world, shown = scene.level, scene.level.world, max(1, height - 2)
        focus, pointed = scene.cursor or (scene.player or 0, -1)
        aim, self._focus = None if focus == self._focus else focus, focus
        self._top = follow(self._top, aim, shown, world.n_states)
        self._rows = states = range(self._top, min(world.n_states, self._top + shown))
        found = scene.figures(np.array(states)) if scene.figures else Figures()
        names = [level.state_label(state) for state in states]
        margin = min(max(7, *map(cell_len, names)) + 3, width // 3)
        self._x = margin + 9 * (found.values is not None)
        fit = max(1, (width - self._x) // COLUMN)
        self._actions = window(max(pointed, 0), fit, world.width)
        self._wide = max(1, min(22, (width - self._x) // len(self._actions)))
        labels = level.action_labels(focus)
        heads = [f"{at + 1}: {labels[at]}" if at < len(labels) else "" for at in self._actions]
        rows = [styled("muted", "   state", scene.ramp, *heads)]
        values = np.full(len(states), np.nan) if found.values is None else found.values
        heat = steps_of(values, scene.span or span_of(values)).tolist()
        for at, (state, name) in enumerate(zip(states, names, strict=True)):
            label = (
                (f"{HAT} {name}", "coal/spot bold")
                if state == scene.player
                else (f"   {name}", "text")
            )
            label = (f" › {name}", "coal/china bold") if scene.cursor == (state, -1) else label
            value = (
                f"{figure(values[at], 7)} ",
                f"auto/{scene.ramp}{heat[at]}" if heat[at] >= 0 else "faint",
            )
            own = found.at(np.array([at]))
            cells = (
                _cell(scene, own, state, a) for a in self._actions if a < world.n_actions[state]
            )
            rows.append([label, value, *cells])
        lines = table(rows, [margin, self._x - margin, *[self._wide] * len(self._actions)])
        where = f"rows {states[0] + 1:,}–{states[-1] + 1:,} of {world.n_states:,}"
        what = "Q" if found.q is not None else "where each action most often leads"
        return [
            *lines,
            *[[]] * (height - 1 - len(lines)),
            centred([(f"{where} · {what}", "muted")], width),
        ]


def _cell(scene: Scene, own: Figures, state: int, action: int) -> Span:
    world, best = scene.level.world, own.greedy is not None and own.greedy[0, action]
    outcomes = world.outcome_range(state, action)
    outcome = outcomes[int(world.probability[outcomes.start : outcomes.stop].argmax())]
    if scene.met is not None:  # in blind play, what happened last time
        outcome = next((each for each in reversed(scene.met) if each in outcomes), -1)
    if own.q is not None:
        words = figure(own.q[0, action], 7)
    elif outcome < 0:
        words = "?"
    else:
        to, noisy = int(world.next_state[outcome]), len(world.spread) and not scene.face_up
        words = "ends" if to == world.end else f"→{world.state_names[to]}"
        words += f" {signed(world.reward[outcome])}" * bool(world.reward[outcome] and not noisy)
    if label := scene.labels.get((state, action)):
        return f"{label} {words}", f"auto/{scene.label_color} bold"
    style = "mint bold" if best else "text" if state == scene.player else "muted"
    return "▸" * bool(best) + words, "coal/china bold" if scene.cursor == (state, action) else style
