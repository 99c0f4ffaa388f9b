"""The screen of each kind of challenge. Blind play has its own, beside the duel's."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hatter_tui.campaign.attempts import Coach, Reward, Stars, Teach, stars_attempt
from hatter_tui.campaign.stop import Stop
from hatter_tui.game import personal_bests
from hatter_tui.learners.learner import Settings
from hatter_tui.text.lines import Line
from hatter_tui.text.numbers import signed
from hatter_tui.ui.base.commands import (
    ARROW_KEY_LIST,
    ARROW_KEYS,
    DIGIT_KEY_LIST,
    Command,
    only_when,
)
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.campaign.screen import ChallengeScreen, keys
from hatter_tui.ui.campaign.training import TRIAL_KEYS, TrainingScreen, is_idle
from hatter_tui.ui.kinds.registry import move_commands
from hatter_tui.ui.kinds.scene import Ribbon, Scene, cards_of, learned_by
from hatter_tui.ui.widgets.form import FormDialog
from hatter_tui.ui.widgets.method_dialog import MethodDialog, setting_fields

# ruff: noqa: E501 (a command is one line)


class StarsScreen(ChallengeScreen[Stars]):
    ATTEMPT = staticmethod(stars_attempt)
    KEYS = keys(*only_when(lambda s: not s.verdict, move_commands() + move_commands(choosing=True)))

    def task_line(self) -> Line:
        aim = "" if self.level.world.simulator else f" {self.presenter.aim()}"
        return [*super().task_line(), (aim, "text")]

    def advice(self) -> str:
        return f"{self.presenter.how_to_move()}."

    def scene(self) -> tuple[str, Scene]:
        scene, found = self.played(self.attempt.game), self.attempt.review
        if not (self.verdict or self.attempt.game.position.episode_steps):
            scene = replace(scene, path=np.array([self.attempt.game.position.point]))
            scene = replace(scene, trail=()) if self.level.world.simulator else scene
        if not found:
            return "", scene
        spot = self.level.layout.spot_of_action
        labels = {
            spot(each.state, each.action): "✗" for each in found.mistakes if not each.steps_left
        }
        title = "✗ marks where another move was better" if labels else "Your play"
        return title, replace(
            scene, player=None, trail=(), labels=labels, ribbon=Ribbon(found.outcomes.tolist())
        )

    def player(self) -> int | None:
        return None if self.verdict else self.attempt.game.position.state

    def action_restart(self) -> None:
        self.clock.stop()
        self.attempt.again()
        self.verdict = None

    def move(self, action: int) -> None:
        self.attempt.move(action)
        if found := self.attempt.review:
            personal_bests.note(self.level, found.score, found.stars)
        if self.attempt.verdict:
            self.judge(self.attempt.verdict)


class CoachScreen(TrainingScreen[Coach]):
    ATTEMPT = Coach
    KEYS = keys(
        Command(
            "l", "learner", "change the pupil", "Choose the learner and its settings", "Challenge"
        ),
        *TRIAL_KEYS,
    )

    def advice(self) -> str:
        return "l changes the pupil. Space hands over, and it practises."

    def idle_scene(self) -> tuple[str, Scene]:
        return "", Scene(self.level, int(self.level.world.starts[0]))

    def action_learner(self) -> None:
        def take(chosen: int, settings: Settings) -> None:
            self.action_again()
            self.attempt.choose(chosen, settings)

        offered = self.attempt.offered()
        if len(offered) == 1:
            form = FormDialog(
                f"Your pupil: {offered[0].label}",
                setting_fields(offered[0].settings, self.level.world, plain=True),
                dict,
            )
            self.ask(form, partial(take, 0))
        else:
            dialog = MethodDialog(
                "Your pupil", offered, self.attempt.chosen, "choose", self.level.world, plain=True
            )
            self.ask(dialog, lambda answer: take(answer[0], answer[1][answer[0]].settings))


class TeachScreen(TrainingScreen[Teach]):
    ATTEMPT = Teach
    # fmt: off
    KEYS = keys(
        *only_when(lambda s: not s.trial, move_commands() + move_commands(choosing=True)),
        *TRIAL_KEYS,
        Command("u", "undo", "undo", "Take back the last move", "Challenge", lambda s: s.attempt.game.steps),
    )
    # fmt: on

    def advice(self) -> str:
        if self.attempt.game.steps >= self.stop.moves:
            return "That was your last move. Space hands over, and u takes one back."
        return f"{self.presenter.how_to_move()}. Space hands over."

    def idle_scene(self) -> tuple[str, Scene]:
        game = self.attempt.game
        return "What it has learned from you so far", replace(
            self.played(game), figures=partial(learned_by, game.run)
        )

    def marked(self, scene: Scene) -> Scene:
        """A pupil with no practice has seen only the person's cards."""
        cards = cards_of(self.level, self.attempt.game.history)
        return (
            scene if self.stop.steps else replace(scene, seen=cards.seen, averages=cards.averages)
        )

    def player(self) -> int | None:
        return None if self.trial else self.attempt.game.position.state

    def action_undo(self) -> None:
        self.action_again()
        with self.reporting():
            self.attempt.undo()

    def move(self, action: int) -> None:
        with self.reporting():
            self.attempt.move(action)


class RewardScreen(TrainingScreen[Reward]):
    ATTEMPT = Reward
    # fmt: off
    KEYS = keys(
        Command(ARROW_KEY_LIST, "arrow({key})", "cursor", "Move the cursor (or click)", "Challenge", is_idle, "←↑↓→"),
        Command(DIGIT_KEY_LIST, "place({key})", "", "Place that reward here, or take it back", "Challenge", is_idle, "1-9"),
        *TRIAL_KEYS,
        Command("delete,backspace", "place('0')", "", "Take back the reward here", "Challenge", is_idle),
    )
    # fmt: on

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop)
        self._start = int(stop.level.world.starts[0])
        row, column = stop.level.layout.spot_of(self._start)
        self._cursor = stop.level.layout.nearest(row, column + 1)

    def advice(self) -> str:
        offers = ", ".join(
            f"{key} places {signed(each)}" for key, each in enumerate(self.stop.rewards, 1)
        )
        return f"Arrows move. {offers} (again removes it). Space hands over."

    def idle_scene(self) -> tuple[str, Scene]:
        return "A reward is paid each time that it steps there", Scene(
            self.level, self._start, cursor=self._cursor
        )

    def marked(self, scene: Scene) -> Scene:
        return replace(
            scene, labels={spot: signed(each) for spot, each in self.attempt.placed.items()}
        )

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if is_idle(self):
            self.action_again()
            self._cursor = event.spot
            self.draw()

    def action_arrow(self, key: str) -> None:
        self.action_again()
        (row, column), (down, across) = self._cursor, ARROW_KEYS[key]
        self._cursor = self.level.layout.nearest(row + down, column + across)

    def action_place(self, key: str) -> None:
        if int(key) <= len(self.stop.rewards):
            self.action_again()
            with self.reporting():
                self.attempt.place(self._cursor, [None, *self.stop.rewards][int(key)])


SCREENS: dict[str, type[ChallengeScreen[Any]]] = {
    "stars": StarsScreen,
    "coach": CoachScreen,
    "teach": TeachScreen,
    "reward": RewardScreen,
}
