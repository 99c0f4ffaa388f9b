"""Which panel of the play screen goes where, by the size of the window. Several are tabs."""

from hatter_tui.ui.boards.level_screen import TabsByPanel
from hatter_tui.ui.play.chart_panels import CURVE, ESTIMATE, EXACT
from hatter_tui.ui.play.choices_panel import CHOICES
from hatter_tui.ui.play.equations_panel import EQUATIONS
from hatter_tui.ui.play.feature_panels import ACTIVE_FEATURES, Q_HERE
from hatter_tui.ui.play.futures_panel import FUTURES
from hatter_tui.ui.play.notebook_panel import NOTEBOOK
from hatter_tui.ui.play.q_table_panel import Q_TABLE
from hatter_tui.ui.play.tea_panel import TEA

_Q = Q_TABLE, Q_HERE
_NARROW = {
    "tea": (TEA,),
    "left": (*_Q, NOTEBOOK, ACTIVE_FEATURES, CHOICES, EXACT, ESTIMATE, CURVE, FUTURES, EQUATIONS),
}
# While the person is only playing, the board has the whole width.
PLAIN_LAYOUTS: dict[str, TabsByPanel] = {
    "narrow": _NARROW,
    "wide": {"tea": (TEA,), "left": _Q, "right": (NOTEBOOK, CURVE)},
    "vast": {"tea": (TEA,), "left": _Q, "middle": (CURVE,), "right": (NOTEBOOK,)},
}
LAYOUTS: dict[str, TabsByPanel] = {
    "narrow": _NARROW,
    "wide": {
        "top": _Q,
        "bottom": (NOTEBOOK, ACTIVE_FEATURES, EXACT, FUTURES, EQUATIONS),
        "tea": (TEA,),
        "left": (CURVE,),
        "right": (CHOICES, ESTIMATE),
    },
    "vast": {
        "top": _Q,
        "bottom": (NOTEBOOK, ACTIVE_FEATURES, FUTURES, EQUATIONS),
        "tea": (TEA,),
        "left": (CURVE,),
        "middle": (EXACT, ESTIMATE),
        "right": (CHOICES,),
    },
}
