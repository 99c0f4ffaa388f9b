"""The presenter of every kind of world, under the kind's name in `levels/registry.py`."""

from functools import partial
from typing import Any

from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import Command, only_when
from hatter_tui.ui.kinds.grid.presenter import GridPresenter
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.ui.kinds.rooms.presenter import RoomsPresenter
from hatter_tui.ui.kinds.simulated.presenter import (
    MountainCarPresenter,
    PendulumPresenter,
    SimulatedPresenter,
)

PRESENTERS: dict[str, type[Presenter]] = {
    "grid": GridPresenter,
    "rooms": RoomsPresenter,
    "pendulum": PendulumPresenter,
    "mountain-car": MountainCarPresenter,
    "simulator": SimulatedPresenter,
}


def presenter_of(level: Level) -> Presenter:
    return PRESENTERS[level.layout.kind](level)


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
