"""Which panel goes where, by the size of the window. Several in one place are tabs."""

from hatter_tui.ui.play.curves import CURVE, EXACT
from hatter_tui.ui.play.learner import LEARNER
from hatter_tui.ui.play.notebook import NOTEBOOK
from hatter_tui.ui.play.panel import Page
from hatter_tui.ui.play.q_table import Q_TABLE
from hatter_tui.ui.play.tea import TEA

SIDE, BELOW = ("table", "aside"), ("tea", "curve", "exact", "learner")

LAYOUTS: dict[str, dict[str, tuple[Page, ...]]] = {
    "narrow": {"tea": (TEA,), "curve": (Q_TABLE, CURVE, LEARNER, NOTEBOOK, EXACT)},
    "wide": {
        "table": (Q_TABLE,),
        "aside": (NOTEBOOK, EXACT),
        "tea": (TEA,),
        "curve": (CURVE,),
        "learner": (LEARNER,),
    },
    "vast": {
        "table": (Q_TABLE,),
        "aside": (NOTEBOOK,),
        "tea": (TEA,),
        "curve": (CURVE,),
        "exact": (EXACT,),
        "learner": (LEARNER,),
    },
}


def layout_for(width: int, height: int) -> str:
    if width >= 170 and height >= 40:
        return "vast"
    return "wide" if width >= 110 and height >= 30 else "narrow"
