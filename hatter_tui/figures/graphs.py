"""Draws a small world as states and arrows, with the chosen actions' arrows in bold."""

from typing import Any

import numpy as np

from hatter_tui.figures.shown import Heat, Map, ink_on
from hatter_tui.figures.style import COLOURS, FAINT, INK
from hatter_tui.levels.graph import Edge, edges_from
from hatter_tui.text.lines import clip
from hatter_tui.text.numbers import figure, signed

MOST_LABELLED = 8  # states, up to which arrows name their actions


def draw_graph(shown: Map, axes: Any) -> None:
    world = shown.level.world
    values = np.full(world.n_states, np.nan) if shown.values is None else shown.values
    edges = [edge for state in range(world.n_states) for edge in edges_from(world, state)]
    places = sorted({*range(world.n_states), *(edge.to for edge in edges)})
    size, heat = min(44.0, 330 / len(places)), Heat(values)
    text: dict[str, Any] = {"ha": "center", "va": "center", "size": min(11, 5 + size / 6)}
    for place in (each for each in places if not 0 <= each < world.n_states):
        axes.plot(place, 0, "s", ms=0.7 * size, color="#bdbdbd")
    for state, colour in enumerate(heat.colours(values)):
        axes.plot(state, 0, "o", ms=size, mfc=colour, mec=INK, mew=0.8)
        name = clip(world.state_names[state], 8)
        small = {"size": min(text["size"], 1.5 * size / len(name))}
        axes.text(state, 0, name, color=ink_on(colour), **(text | small))
        if values[state] == values[state]:
            axes.text(state, -0.92, figure(values[state], 6, heat.digits), weight="bold", **text)
    if len(heat.known):
        axes.text(places[0] - 0.5, -0.92, "V", color=FAINT, **text)
    for edge in edges:
        _draw_edge(shown, edge, size, len(places), axes)
    axes.set(xlim=(places[0] - 0.6, places[-1] + 0.6), ylim=(-1, 1), title=shown.title)
    axes.set_axis_off()


def _draw_edge(shown: Map, edge: Edge, size: float, places: int, axes: Any) -> None:
    world, (state, to, outcomes) = shown.level.world, edge
    actions = list(dict.fromkeys(world.origin(each)[1] for each in outcomes))
    likeliest = max(outcomes, key=lambda each: world.probability[each])
    chosen = shown.chosen is not None and any(
        shown.chosen[world.origin(each)] and world.probability[each] >= 0.25 for each in outcomes
    )
    colour = COLOURS[1] if chosen else FAINT
    arrow = {"arrowstyle": "-|>", "color": colour, "lw": 1.8 if chosen else 0.9}
    apart, side = abs(to - state), -1 if to < state else 1
    if apart:  # rightward arrows bow above the row, and leftward ones below
        bow = min(0.4, 1.2 / apart**0.75)
        arrow |= {"connectionstyle": f"arc3,rad={-bow}", "shrinkA": size / 2, "shrinkB": size / 2}
        axes.annotate("", (to, 0), (state, 0), arrowprops=arrow)
        lift = side * (bow * apart * 240 / places + 9)
    else:
        lift = size / 2 + 24
        loop = {"ha": "center", "va": "bottom", "size": 18, "color": colour}
        axes.annotate("↻", (state, 0), (0, size / 2 - 3), textcoords="offset points", **loop)
    words = [signed(world.reward[likeliest])] * bool(world.reward[likeliest])
    if world.n_states <= MOST_LABELLED:
        name = world.action_names[state][world.origin(likeliest)[1]]
        chance = world.probability[likeliest]
        named = f"{len(actions)} actions" if len(actions) > 2 else clip(name, 10)
        words = [named, *[f"{chance:.0%}"] * bool(chance < 1), *words]
    label = {"ha": "center", "va": "center", "size": 9, "color": colour if chosen else INK}
    where = (state + to) / 2, 0
    axes.annotate(" ".join(words), where, (0, lift), textcoords="offset points", **label)
