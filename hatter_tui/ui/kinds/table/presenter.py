"""How a world that is drawn as a table is played and described in the app."""

from hatter_tui.ui.kinds.graph.presenter import GraphPresenter
from hatter_tui.ui.kinds.table.painter import TablePainter


class TablePresenter(GraphPresenter):
    PAINTER, TOPICS, is_searched = TablePainter, ("Table",), True
