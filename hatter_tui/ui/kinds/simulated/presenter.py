"""How simulated worlds are played and described in the app."""

from typing import Any

from hatter_tui.levels.chart.layout import action_sign
from hatter_tui.levels.level import Level
from hatter_tui.levels.simulated.kind import simulated_layout
from hatter_tui.ui.base.commands import ARROW_KEY_LIST, DIGIT_KEY_LIST, Command
from hatter_tui.ui.kinds.chart.presenter import ChartPresenter
from hatter_tui.ui.kinds.simulated.painter import SimulatedPainter

# ruff: noqa: E501 (a command is one line)

_ARROWS = {"left": "left", "right": "right", "down": "none", "up": "none"}


def _pushes(screen: Any) -> bool:
    return "left" in screen.presenter.world.action_names[0]


class SimulatedPresenter(ChartPresenter):
    """As it stands here, it serves Gymnasium's simulators."""

    PAINTER = SimulatedPainter
    # fmt: off
    KEYS = (
        Command(ARROW_KEY_LIST, "move({key})", "push", "Push left or right; ↓ does not push", "Play", _pushes, "←→"),
        Command(DIGIT_KEY_LIST, "move({key})", "act", "Take that action", "Play", lambda s: not _pushes(s), lambda s: f"1-{min(s.presenter.world.width, 9)}"),
        Command("T", "clock.toggle", "turns", "Play turn by turn, or in real time", "Play", lambda s: s.presenter.pace),
    )
    # fmt: on
    VERB, TOPICS = "Move", ("Map",)

    def __init__(self, level: Level) -> None:
        super().__init__(level)
        self._layout, self._actions = simulated_layout(level), level.world.action_names[0]
        self.pace, self.heats_arrows = self._layout.pace, self.world.is_continuous
        self.idle_action = self._actions.index("none") if "none" in self._actions else 0

    def how_to_move(self) -> str:
        return "Push with ← and →" if "left" in self._actions else super().how_to_move()

    def action_for(self, key: str, state: int) -> int | None:
        if key.isdecimal():
            return super().action_for(key, state)
        return self._actions.index(_ARROWS[key]) if _ARROWS[key] in self._actions else None

    def off_the_board(self, state: int) -> str:
        pairs = enumerate(
            zip(self._layout.simulator.variables, self.world.coordinates[state], strict=True)
        )
        fixed = (f"{each.label}={x:z.2g}" for at, (each, x) in pairs if at not in self._layout.axes)
        return ", ".join(fixed)

    def usual_aim(self) -> str:
        return (
            f"earn the most tea before the episode ends, in {self.world.max_steps:,} steps at most."
        )

    def cup_share(self, score: float, par: float | None) -> float:
        if par and par < 0:  # it is half empty at the goal
            return par / (par + min(score, 0))
        return super().cup_share(score, par)

    def move_sign(self, state: int, action: int) -> str:
        return action_sign(self._actions, action)


class PendulumPresenter(SimulatedPresenter):
    VERB = "Push"

    def how_to_move(self) -> str:
        return "Tap ← or → to push under the cup"

    def usual_aim(self) -> str:
        return f"keep the cup up for {self.level.steps_to_win:,} steps. Tap the way it falls."


class MountainCarPresenter(SimulatedPresenter):
    VERB, holds_action = "Push", True

    def how_to_move(self) -> str:
        return "← and → push until the next key, and ↓ coasts"

    def usual_aim(self) -> str:
        return "reach the 🍵 in few steps. Each spills 1 cup."
