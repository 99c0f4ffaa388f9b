"""The presenter of every kind of world, under the name of its layout's `look`."""

from functools import partial
from typing import Any

from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import Command, only_when
from hatter_tui.ui.kinds.blackjack.presenter import BlackjackPresenter
from hatter_tui.ui.kinds.car_rental.presenter import CarRentalPresenter
from hatter_tui.ui.kinds.chart.presenter import ChartPresenter
from hatter_tui.ui.kinds.gambler.presenter import GamblerPresenter
from hatter_tui.ui.kinds.graph.presenter import GraphPresenter
from hatter_tui.ui.kinds.grid.presenter import GridPresenter
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.ui.kinds.racetrack.presenter import TrackPresenter
from hatter_tui.ui.kinds.rooms.presenter import RoomsPresenter
from hatter_tui.ui.kinds.simulated.presenter import (
    MountainCarPresenter,
    PendulumPresenter,
    SimulatedPresenter,
)
from hatter_tui.ui.kinds.table.presenter import TablePresenter
from hatter_tui.ui.kinds.testbed.presenter import BanditPresenter
from hatter_tui.ui.kinds.toy_text.presenter import TaxiPresenter, ToyPresenter

PRESENTERS: dict[str, type[Presenter]] = {
    "grid": GridPresenter,
    "rooms": RoomsPresenter,
    "graph": GraphPresenter,
    "table": TablePresenter,
    "chart": ChartPresenter,
    "testbed": BanditPresenter,
    "gambler": GamblerPresenter,
    "car-rental": CarRentalPresenter,
    "blackjack": BlackjackPresenter,
    "racetrack": TrackPresenter,
    "toy-text": ToyPresenter,
    "taxi": TaxiPresenter,
    "pendulum": PendulumPresenter,
    "mountain-car": MountainCarPresenter,
    "simulator": SimulatedPresenter,
}


def presenter_of(level: Level) -> Presenter:
    return PRESENTERS[level.layout.look](level)


def move_commands(*, choosing: bool = False) -> list[Command]:
    """Every kind's keys, or choosing keys, for a screen with a `presenter` and `action_move`."""

    def shows(kind: type[Presenter], screen: Any) -> bool:
        return type(screen.presenter) is kind

    return [
        command
        for kind in PRESENTERS.values()
        for command in only_when(
            partial(shows, kind), kind.CHOOSING_KEYS if choosing else kind.KEYS
        )
    ]
