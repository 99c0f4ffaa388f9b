"""The way into the laboratories, and from one to the next."""

from typing import Any
from weakref import WeakKeyDictionary

from textual.app import App

from hatter_tui.game.controls import Controls
from hatter_tui.levels.level import Level
from hatter_tui.ui.labs.bench import Bench
from hatter_tui.ui.labs.header import LABS
from hatter_tui.ui.labs.offline.screen import OfflineLab
from hatter_tui.ui.labs.planning.screen import PlanningLab
from hatter_tui.ui.labs.prediction.screen import PredictionLab
from hatter_tui.ui.labs.screen import LabScreen

MOST_STATES = 250_000

_SCREENS: dict[str, type[LabScreen[Any]]] = dict(
    zip(LABS, (PlanningLab, PredictionLab, OfflineLab), strict=True)
)


class _Visit:
    """The benches of one level, which keep their work while their screens come and go."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.benches: dict[str, Bench] = {}
        self.lab = _suited_to(level)

    def screen(self, lab: str, controls: Controls | None) -> LabScreen[Any]:
        self.lab, kind = lab, _SCREENS[lab]
        if lab not in self.benches:
            self.benches[lab] = kind.BENCH(self.level)
        return kind(lab, self.benches[lab], controls, lambda other: self.screen(other, controls))


_visits: WeakKeyDictionary[App[Any], _Visit] = WeakKeyDictionary()


def open_labs(
    app: App[Any], level: Level, controls: Controls | None = None, lab: str | None = None
) -> None:
    """`lab` is one of `LABS`: by default the last one open, or the one that suits the level."""
    if (states := level.world.n_states) > MOST_STATES:
        app.notify(
            f"This level has {states:,} states, and the labs take {MOST_STATES:,} at most, since "
            'they keep several tables. "hatter solve", "evaluate" and "fit" take any size.',
            title="Too large for the labs",
            severity="warning",
            timeout=10,
        )
        return
    visit = _visits.get(app)
    if visit is None or visit.level is not level:
        for bench in visit.benches.values() if visit else ():
            bench.close()
        visit = _visits[app] = _Visit(level)
    if controls and controls.moving:
        controls.pause(True)
    app.push_screen(visit.screen(lab or visit.lab, controls))


def _suited_to(level: Level) -> str:
    """A level that suggests features is about fitting."""
    tables = level.settings, level.settings.get("lspi", {}), level.settings.get("fqi", {})
    return "offline" if any("features" in table for table in tables) else "dp"
