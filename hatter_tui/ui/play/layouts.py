"""Which panel of the play screen goes where, by the size of the window. Several are tabs."""

from hatter_tui.ui.boards.level_screen import TabsByPanel
from hatter_tui.ui.play.chart_panels import CURVE, EXACT
from hatter_tui.ui.play.choices_panel import CHOICES
from hatter_tui.ui.play.equations_panel import EQUATIONS
from hatter_tui.ui.play.futures_panel import FUTURES
from hatter_tui.ui.play.notebook_panel import NOTEBOOK
from hatter_tui.ui.play.q_table_panel import Q_TABLE
from hatter_tui.ui.play.tea_panel import TEA

_NARROW = {"tea": (TEA,), "left": (Q_TABLE, NOTEBOOK, CHOICES, EXACT, CURVE, FUTURES, EQUATIONS)}
# While the person is only playing, the board has the whole width.
PLAIN_LAYOUTS: dict[str, TabsByPanel] = {
    "narrow": _NARROW,
    "wide": {"tea": (TEA,), "left": (Q_TABLE,), "right": (NOTEBOOK, CURVE)},
    "vast": {"tea": (TEA,), "left": (Q_TABLE,), "middle": (CURVE,), "right": (NOTEBOOK,)},
}
LAYOUTS: dict[str, TabsByPanel] = {
    "narrow": _NARROW,
    "wide": {
        "top": (Q_TABLE,),
        "bottom": (NOTEBOOK, EXACT, FUTURES, EQUATIONS),
        "tea": (TEA,),
        "left": (CURVE,),
        "right": (CHOICES,),
    },
    "vast": {
        "top": (Q_TABLE,),
        "bottom": (NOTEBOOK, FUTURES, EQUATIONS),
        "tea": (TEA,),
        "left": (CURVE,),
        "middle": (EXACT,),
        "right": (CHOICES,),
    },
}
