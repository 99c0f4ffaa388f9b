"""Opens a lab, and keeps each lab's work while its screen comes and goes."""

from typing import Any
from weakref import WeakKeyDictionary

from textual.app import App

from hatter_tui.errors import HatterError
from hatter_tui.game.controls import Controls
from hatter_tui.learners.own_planner import Planner
from hatter_tui.levels.level import Level
from hatter_tui.ui.labs.header import LABS
from hatter_tui.ui.labs.model import LabModel
from hatter_tui.ui.labs.offline.screen import OfflineLab
from hatter_tui.ui.labs.planning.model import PlanningModel
from hatter_tui.ui.labs.planning.screen import PlanningLab
from hatter_tui.ui.labs.prediction.screen import PredictionLab
from hatter_tui.ui.labs.screen import LabScreen

MOST_STATES = 250_000

_SCREENS: dict[str, type[LabScreen[Any]]] = dict(
    zip(LABS, (PlanningLab, PredictionLab, OfflineLab), strict=True)
)


class _OpenLabs:
    """The models of one level."""

    def __init__(self, level: Level, planner: Planner | None) -> None:
        self.level, self._planner = level, planner
        self.models: dict[str, LabModel] = {}
        self.lab = _suited_to(level)

    def screen(self, lab: str, controls: Controls | None) -> LabScreen[Any]:
        if lab != "offline":
            self.level.world.need_table(f"The {LABS[lab].lower()} lab")
        self.lab, kind = lab, _SCREENS[lab]
        if lab not in self.models:
            model = self.models[lab] = kind.MODEL(self.level)
            if isinstance(model, PlanningModel):
                model.planner = self._planner
        return kind(lab, self.models[lab], controls, lambda other: self.screen(other, controls))


_open_labs: WeakKeyDictionary[App[Any], _OpenLabs] = WeakKeyDictionary()


def lab_screen(
    app: App[Any], level: Level, controls: Controls | None = None, lab: str | None = None
) -> LabScreen[Any]:
    """`lab` is one of `LABS`: by default the last one open, or the one that suits the level."""
    if (states := level.world.n_states) > MOST_STATES:
        raise HatterError(
            f"This level has {states:,} states, and the labs take {MOST_STATES:,} at most, since "
            'they keep several tables. "hatter solve", "evaluate" and "fit" take any size.'
        )
    labs = _open_labs.get(app)
    if labs is None or labs.level is not level:
        for model in labs.models.values() if labs else ():
            model.close()
        labs = _open_labs[app] = _OpenLabs(level, getattr(app, "planner", None))
    return labs.screen(lab or labs.lab, controls)


def _suited_to(level: Level) -> str:
    """A level that suggests features is about fitting, and a simulated one has no other lab."""
    if level.world.simulator:
        return "offline"
    tables = level.settings, level.settings.get("lspi", {}), level.settings.get("fqi", {})
    return "offline" if any("features" in table for table in tables) else "dp"
