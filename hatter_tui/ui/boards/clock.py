"""Turns the person's keys into moves: at once, or in real time at the pace of the level."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textual.timer import Timer

from hatter_tui.game import preferences
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.ui.kinds.scene import GLIDE, Scene

REST = 0.8  # seconds after an episode's end, in which keys that were meant for it are dropped


class Clock:
    """A key starts it, and it stops when the person may not move. The screen has a presenter."""

    def __init__(
        self, screen: Any, move: Callable[[int], object], may_move: Callable[[], object]
    ) -> None:
        self._screen, self._move, self._may_move = screen, move, may_move
        self._timer: Timer | None = None
        self._ended_at: float | None = None
        self.chosen: int | None = None  # for the next step
        self.in_turns = preferences.is_on(preferences.IN_TURNS)

    @property
    def running(self) -> bool:
        return self._timer is not None

    @property
    def shows_ending(self) -> bool:
        """The board still has the last episode's end, and a key will bring the next one's start."""
        return self._ended_at is not None

    def press(self, action: int) -> None:
        presenter: Presenter = self._screen.presenter
        if self._ended_at is not None:
            if time.monotonic() - self._ended_at < REST:
                return
            self._ended_at = None
        elif self.in_turns or not presenter.pace:
            self._move(action)
        else:
            self.chosen = action
        if presenter.pace and not (self.in_turns or self.running):
            self._timer = self._screen.set_interval(1 / presenter.pace, self._tick)

    def stop(self, *, at_an_ending: bool = False) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.chosen = None
        self._ended_at = time.monotonic() if at_an_ending else None

    def toggle(self) -> None:
        self.stop(at_an_ending=self.shows_ending)
        self.in_turns = not self.in_turns
        preferences.turn(preferences.IN_TURNS, self.in_turns)
        words = "Turn by turn: each key is one step, and ↓ is a step with no push."
        self._screen.app.clear_notifications()
        self._screen.notify(
            words if self.in_turns else "Real time: a key starts the clock.", timeout=3
        )

    def timed(self, scene: Scene) -> Scene:
        """The person's own scene, with the pace and the move that is to come."""
        pace = self._screen.presenter.pace
        chosen = self.chosen if pace else self._screen.presenter.chosen
        glide = GLIDE if self.in_turns or not pace else pace
        return replace(scene, yours=True, chosen=chosen, pace=glide)

    def _tick(self) -> None:
        presenter: Presenter = self._screen.presenter
        if not (self._screen.is_active and self._may_move()):
            self.stop(at_an_ending=self.shows_ending)
        else:
            action = presenter.idle_action if self.chosen is None else self.chosen
            self.chosen = self.chosen if presenter.holds_action else None
            self._move(action)
        self._screen.draw()
