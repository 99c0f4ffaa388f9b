"""The `WorldKind` of a world from arrays that is laid out by its coordinates."""

from hatter_tui.levels.chart.layout import ChartLayout
from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.world_kind import WorldKind, not_from_a_file

CHART_KIND = WorldKind(ChartLayout.kind, {}, not_from_a_file, draw_policy)
