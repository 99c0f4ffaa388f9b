"""Draws a small world as states and arrows, with the chosen actions' arrows in bold."""

from typing import Any

import numpy as np

from hatter_tui.figures.shown import Map, ink_on
from hatter_tui.figures.style import COLOURS, FAINT, INK
from hatter_tui.levels.graph import Edge, StateGraph
from hatter_tui.text.lines import clip
from hatter_tui.text.numbers import figure, signed

MOST_LABELLED = 8  # states, up to which arrows name their actions
MOST_FULLY_LABELLED = 5  # states, up to which unlikely ways are named too


def draw_graph(shown: Map, axes: Any) -> None:
    world, graph = shown.level.world, StateGraph(shown.level.world)
    values = np.full(world.n_states, np.nan) if shown.values is None else shown.values
    edges = [edge for place in range(world.n_states) for edge in graph.edges_from(place)]
    places = sorted({*range(world.n_states), *(edge.to for edge in edges)})
    size, heat = min(48.0, 350 / len(places)), shown.heat(values)
    text: dict[str, Any] = {"ha": "center", "va": "center", "size": min(11, 5 + size / 6)}
    for place in (each for each in places if not 0 <= each < world.n_states):
        axes.plot(place, 0, "s", ms=0.7 * size, color="#bdbdbd")
    for state, colour in enumerate(heat.colours(values)):
        place, name = graph.flip(state), clip(world.state_names[state], 8)
        axes.plot(place, 0, "o", ms=size, mfc=colour, mec=INK, mew=0.8)
        small = {"size": min(text["size"], 1.5 * size / len(name))}
        axes.text(place, 0, name, color=ink_on(colour), **(text | small))
        if values[state] == values[state]:
            axes.text(place, -0.92, figure(values[state], 6, heat.digits), weight="bold", **text)
    if len(heat.known):
        axes.text(places[0] - 0.5, -0.92, "V", color=FAINT, **text)
    for edge in edges:
        _draw_edge(shown, graph, edge, size, len(places), axes)
    axes.set(xlim=(places[0] - 0.6, places[-1] + 0.6), ylim=(-1, 1), title=shown.title)
    axes.set_axis_off()


def _draw_edge(
    shown: Map, graph: StateGraph, edge: Edge, size: float, places: int, axes: Any
) -> None:
    world, (start, to, _, actions) = shown.level.world, edge
    chosen = shown.chosen is not None and shown.chosen[graph.flip(start), list(actions)].any()
    colour = COLOURS[1] if chosen else FAINT if actions else "#d8d8d8"
    arrow = {"arrowstyle": "-|>", "color": colour, "lw": 1.8 if chosen else 0.9}
    if apart := abs(to - start):  # rightward arrows bow above the row, and leftward ones below
        bow = min(0.4, 1.2 / apart**0.75)
        arrow |= {"connectionstyle": f"arc3,rad={-bow}", "shrinkA": size / 2, "shrinkB": size / 2}
        axes.annotate("", (to, 0), (start, 0), arrowprops=arrow, zorder=1)
        lift = np.sign(to - start) * (bow * apart * 275 / places + 9 * (places > MOST_LABELLED))
    else:
        lift, loop = size / 2 + 17, {"ha": "center", "va": "bottom", "size": 18, "color": colour}
        axes.annotate("↻", (start, 0), (0, size / 2 - 3), textcoords="offset points", **loop)
    words = _words(graph, edge)
    if words and (actions or world.n_states <= MOST_FULLY_LABELLED):
        label = {
            "ha": "center",
            "va": "center" if apart else "bottom",
            "size": 9,
            "color": colour if chosen else INK,
        }
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        where = (start + to) / 2, 0
        axes.annotate(words, where, (0, lift), textcoords="offset points", bbox=box, **label)


def _words(graph: StateGraph, edge: Edge) -> str:
    """In a small graph, a line for each action that can go this way."""
    world, parts = graph.world, graph.by_action(edge)
    named = world.n_states <= MOST_LABELLED
    lines = []
    for part in parts if len(parts) <= 3 and world.n_states <= MOST_FULLY_LABELLED else [edge]:
        reward = world.reward[part.outcomes[0]]
        lines.append(f"{graph.label(part) * named} {signed(reward) * bool(reward)}".strip())
    return "\n".join(lines)


def draw_actions(shown: Map, axes: Any) -> None:
    """A bandit has one state, so its picture is the value of each action."""
    world = shown.level.world
    q = np.full(world.width, np.nan) if shown.q is None else shown.q[0]
    chosen = np.zeros(world.width, np.bool_) if shown.chosen is None else shown.chosen[0]
    axes.bar(range(world.width), q, color=np.where(chosen, COLOURS[1], COLOURS[0]))
    axes.axhline(0, color=INK, linewidth=0.8)
    axes.set_xticks(range(world.width), world.action_names[0])
    axes.set(title=shown.title, xlabel="action", ylabel=shown.value_label)
