"""Which panel of the play screen goes where, by the size of the window. Several are tabs."""

from hatter_tui.ui.boards.level_screen import TabsByPanel
from hatter_tui.ui.play.chart_panels import CURVE, EXACT
from hatter_tui.ui.play.learner_panel import LEARNER_TAB
from hatter_tui.ui.play.notebook_panel import NOTEBOOK
from hatter_tui.ui.play.q_table_panel import Q_TABLE
from hatter_tui.ui.play.tea_panel import TEA

LAYOUTS: dict[str, TabsByPanel] = {
    "narrow": {"tea": (TEA,), "curve": (Q_TABLE, CURVE, LEARNER_TAB, NOTEBOOK, EXACT)},
    "wide": {
        "table": (Q_TABLE,),
        "aside": (NOTEBOOK, EXACT),
        "tea": (TEA,),
        "curve": (CURVE,),
        "learner": (LEARNER_TAB,),
    },
    "vast": {
        "table": (Q_TABLE,),
        "aside": (NOTEBOOK,),
        "tea": (TEA,),
        "curve": (CURVE,),
        "exact": (EXACT,),
        "learner": (LEARNER_TAB,),
    },
}
