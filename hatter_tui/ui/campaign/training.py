"""The base of the challenges that pupils decide: it shows their trial, and their scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from hatter_tui.campaign.attempts import Training
from hatter_tui.campaign.stop import Stop
from hatter_tui.campaign.trial import PUPILS, Trial
from hatter_tui.engine.history import path_of
from hatter_tui.game.evaluator import route_of
from hatter_tui.game.story import Narrator
from hatter_tui.jit import Compile
from hatter_tui.text.chart import chart
from hatter_tui.text.lines import Line, bar, notice, wrapped
from hatter_tui.text.numbers import counted, figure, number
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.story_line import story_line
from hatter_tui.ui.campaign.screen import ChallengeScreen
from hatter_tui.ui.kinds.scene import PATH, Ribbon, Scene, cards_of, learned_by

# ruff: noqa: E501 (a command is one line)

T = TypeVar("T", bound=Training)
PUPILS_WIDTH, CURVE_WIDTH, ROOMY = 22, 40, 116  # columns


def is_idle(screen: Any) -> bool:
    return not screen.trial or bool(screen.verdict)


# fmt: off
TRIAL_KEYS = (
    Command("space", "train", lambda s: "" if s.verdict else "hand over", "Let the pupils practise, and judge them", "Challenge", is_idle),
    Command("space,enter,f", "trial.hurry", "skip ahead", "Skip to the result", "Challenge", lambda s: not is_idle(s)),
    Command("p", "trial.pause", "pause", "Pause, or go on", "Challenge", lambda s: not is_idle(s)),
)
# fmt: on


class TrainingScreen(ChallengeScreen[T]):
    TOPICS = ("Board", "Pupils")
    DEFAULT_CSS = f"""
    TrainingScreen #pupils {{ width: {PUPILS_WIDTH}; height: 100%; padding: 0 1; }}
    TrainingScreen #curve {{ width: {CURVE_WIDTH}; height: 100%; }}
    """

    def __init__(self, stop: Stop) -> None:
        self.trial: Trial | None = None
        self._curve = Drawing(self._paint_curve, "curve", stop.level.curve_title)
        self._pupils = Drawing(self._paint_pupils, "pupils", "")
        super().__init__(stop)

    def beside(self) -> Sequence[Drawing]:
        return self._curve, self._pupils

    def topics(self) -> list[str]:
        return super().topics() + ["Curve"] * self._curve.display

    def idle_scene(self) -> tuple[str, Scene]:
        """Before the trial."""
        raise NotImplementedError

    def marked(self, scene: Scene) -> Scene:
        """With whatever the person has put on the board."""
        return scene

    def on_unmount(self) -> None:
        self.action_again()

    def action_again(self) -> None:
        """Back to what the person had prepared."""
        if self.trial:
            self.trial.close()
        self.trial = self.verdict = None

    def action_restart(self) -> None:
        self.action_again()
        super().action_restart()

    def action_train(self) -> None:
        self.action_again()
        self.trial = self.attempt.trial(Compile.IN_BACKGROUND, self.wake, self.report)
        self.trial.restart()

    def draw(self) -> None:
        if self.trial and self.trial.scores and not self.verdict:
            self.judge(self.attempt.verdict_of(self.trial))
        self._curve.display = bool(self.trial and self.stop.steps) and self.app.size.width >= ROOMY
        self._pupils.display = bool(self.trial and self.stop.steps)
        self._pupils.set_title(
            "Pupils' scores" if self.verdict else "Pupils",
            f"pass mark {number(self.stop.score_to_reach, 1)}",
        )
        super().draw()

    def words_width(self) -> int:
        beside = PUPILS_WIDTH * self._pupils.display + CURVE_WIDTH * self._curve.display
        return super().words_width() - beside

    def rows_below(self) -> int:
        return max(super().rows_below(), PUPILS, 7 * (self.app.size.height >= 30))

    def scene(self) -> tuple[str, Scene]:
        if not (self.trial and self.trial.lanes):
            title, scene = self.idle_scene()
            return title, self.marked(scene)
        trial = self.trial
        lane = trial.lanes[trial.middle]
        at, cards = lane.run.position, cards_of(self.level, lane.history)
        title = f"Pupil {trial.middle + 1}: its best moves; greener is worth more"
        scene = replace(
            cards, player=at.state, figures=partial(learned_by, lane.run), paid=at.last_reward
        )
        if trial.scores:
            scene = replace(scene, player=None, ribbon=Ribbon(route_of(lane.run).outcomes))
            title = f"The way that {'a typical pupil' if self.stop.steps else 'it'} has learned"
        else:
            path = path_of(lane.history.episode(PATH), at.point)
            scene = replace(scene, trail=trial.trail(lane), path=path)
        return title, self.marked(scene)

    def task_line(self) -> Line:
        if self.verdict or not (self.trial and self.trial.lanes):
            return super().task_line()
        lane, evaluator = self.trial.lanes[0], self.trial.evaluator
        best, seen = (
            evaluator.solution.start_value if evaluator.solution else 0.0,
            lane.history.log.seen,
        )
        return story_line(
            Narrator(
                self.trial.level, lane.run, seen, evaluator.evaluations(lane.run), best
            ).story()
        )

    def _paint_words(self, width: int, height: int) -> list[Line]:
        if self.verdict or not self.trial:
            return super()._paint_words(width, height)
        taken = f"Practising: {self.trial.steps:,} of {counted(self.stop.steps, self.level.layout.words.step)}"
        words = f"{PUPILS} copies of the learner, its pupils, practise apart, each with its own luck. Most must pass."
        progress = bar(self.trial.steps / max(1, self.stop.steps), width, "mint")
        return [[(taken, "honey bold")], progress, *wrapped(words, "text", width)]

    def _paint_pupils(self, width: int, height: int) -> list[Line]:
        trial, rows = self.trial, []
        for at, lane in enumerate(trial.lanes if trial else ()):
            if trial and trial.scores:
                passed, score = trial.passes[at], trial.scores[at]
                words = "never ends" if trial.is_lost(at) else figure(score, 8, 1)
                rows.append(
                    styled(
                        "mint bold" if passed else "rose",
                        f"{at + 1} {'✓' if passed else '✗'}",
                        words,
                    )
                )
            else:
                rows.append(
                    styled("muted", f"{at + 1}", f"finished {figure(lane.score.episodes, 5, 0)}×")
                )
        return table(rows, [3, width - 3])

    def _paint_curve(self, width: int, height: int) -> list[Line]:
        lanes = self.trial.lanes if self.trial else []
        if not (self.trial and lanes and lanes[self.trial.middle].score.episodes):
            return notice(f"No {self.level.episode_word} is over yet.", width, height)
        series = [lanes[self.trial.middle].curve._replace(name="")]
        return chart(
            series,
            width,
            height,
            {"pass mark": self.stop.score_to_reach},
            self.level.episode_word,
            log_x=True,
        )
