"""A policy and its values, as the panels that suit its level."""

from functools import partial

from hatter_tui.figures.charts import chart_panels, draw_profile
from hatter_tui.figures.graphs import draw_actions, draw_graph
from hatter_tui.figures.shown import Map
from hatter_tui.figures.style import Panel
from hatter_tui.figures.tiles import draw_tiles
from hatter_tui.levels.diagrams import Chart, Diagram, TileMap

__all__ = ["Map", "panels_of"]


def panels_of(shown: Map) -> list[Panel]:
    world, layout = shown.level.world, shown.level.layout
    layer = layout.layer_of(int(world.starts[0])) if shown.layer is None else shown.layer
    return [panel for each in layout.diagrams(world, layer) for panel in _panels(shown, each)]


def _panels(shown: Map, diagram: Diagram) -> list[Panel]:
    if isinstance(diagram, Chart):
        return chart_panels(shown, diagram)
    if isinstance(diagram, TileMap):
        rows, columns = diagram.tile_at.shape
        aspect = min(max(columns / rows, 0.5), 4) + 0.2
        return [Panel(partial(draw_tiles, each, diagram), aspect) for each in shown.stages()]
    if shown.level.world.n_states == 1 and shown.q is not None:
        return [Panel(partial(draw_actions, shown), 1.5)]
    if any(each.chosen is None for each in shown.earlier):
        return [Panel(partial(draw_profile, shown), 1.4)]
    return [Panel(partial(draw_graph, each), 3.2) for each in shown.stages()]
