"""Draws a track as a grid, with where each key would take the car."""

from dataclasses import replace
from functools import partial

import numpy as np

from hatter_tui.levels.grid.layout import Event
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.racetrack.layout import TrackLayout
from hatter_tui.text.lines import (
    Line,
    Span,
)
from hatter_tui.ui.kinds.grid.painter import GridPainter
from hatter_tui.ui.kinds.scene import Figures, Ribbon, Scene
from hatter_tui.world import Bools, Ints
from hatter_tui.world.routes import greedy_route

LONGEST_LAP = 100
_PLAINEST = 4, 7, 5, 1, 3, 8, 6, 2, 0  # of the actions that come to one cell, the first is named


class TrackPainter(GridPainter):
    layout: TrackLayout

    def paint(self, scene: Scene, width: int, height: int, zoom: int, whole: bool) -> list[Line]:
        self._car = scene.player
        if scene.yours and scene.player is not None and scene.met is None:
            scene = replace(scene, ribbon=Ribbon(tags=_landings(scene, scene.player)))
        elif scene.figures and not (scene.ribbon and scene.ribbon.outcomes):
            lap = greedy_route(scene.level.world, partial(_greedy, scene), LONGEST_LAP)
            scene = replace(scene, ribbon=Ribbon(lap.outcomes, "mint"))
        return super().paint(replace(scene, per_action=False), width, height, zoom, whole)

    def _figures(self, scene: Scene) -> tuple[Ints, Figures]:
        """A cell has a state for each speed. It shows the best of their values, and no arrow."""
        states = self.layout.state_at[:, self._rows][:, :, self._columns].reshape(
            len(self.layout.state_at), -1
        )
        values = np.full(states.shape, np.nan)
        if scene.figures and (states >= 0).any():
            found = scene.figures(states[states >= 0]).values
            values[states >= 0] = np.nan if found is None else found
        return states.max(axis=0), Figures(np.fmax.reduce(values))

    def _rules(self) -> list[Line]:
        if self._car is None:
            return super()._rules()
        return [
            [("speed ↑{} →{}  ".format(*self.layout.speeds_of(self._car)), "honey bold")],
            *super()._rules(),
        ]


def _greedy(scene: Scene, state: int) -> Bools:
    greedy = scene.figures(np.array([state])).greedy if scene.figures else None
    return np.zeros(0, np.bool_) if greedy is None else greedy[0]


def _landings(scene: Scene, state: int) -> dict[Spot, Span]:
    """Each has the key of its action, as on a keypad. Red ones crash."""
    layout, found = scene.level.layout, dict[Spot, Span]()
    assert isinstance(layout, TrackLayout)
    for action in reversed(_PLAINEST):
        outcome = scene.level.world.outcome_range(state, action)[0]
        style = "auto/rose bold" if layout.events[outcome] & Event.FELL else "auto/mint bold"
        found[layout.spot_of_cell(layout.landing[outcome])] = str(action + 1), style
    found.pop(layout.spot_of(state), None)
    return found
