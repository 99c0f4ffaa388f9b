"""An attempt at each kind of challenge but blind play: what was done so far, and the verdict."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.campaign.stop import Stop
from hatter_tui.campaign.trial import Trial
from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.game.evaluator import route_of
from hatter_tui.game.game import Game
from hatter_tui.game.records import star_text
from hatter_tui.game.review import Review, review
from hatter_tui.game.rewind import Timeline
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.learners.registry import active
from hatter_tui.levels.layout import Spot
from hatter_tui.text.numbers import counted, number, share_words
from hatter_tui.world.arrays import Floats

MOST_TRIED = 0.8  # of the moves: a pupil that fails with fewer is told so


class Verdict(NamedTuple):
    won: bool
    words: str
    score: float  # higher is better. The best of a win is kept


class Attempt:
    def __init__(self, stop: Stop, seed: int = 0) -> None:
        self.stop = stop

    def task(self) -> str:
        """What wins, in a line."""
        return self.stop.aim or self._usual_task()

    def _usual_task(self) -> str:
        raise NotImplementedError

    def standing(self) -> str:
        """What has been done so far."""
        raise NotImplementedError

    @staticmethod
    def best_words(score: float) -> str:
        return f"your best: {number(score, 1)}"


class Stars(Attempt):
    """The review of an episode gives the stars. The cards seen are kept for the next try."""

    def __init__(self, stop: Stop, seed: int = 0) -> None:
        super().__init__(stop)
        self.game = Game(stop.level, FOLLOWER, seed=seed, compile=Compile.NEVER)
        self.review: Review | None = None
        self.verdict: Verdict | None = None

    def _usual_task(self) -> str:
        return f"Earn {'★' * self.stop.stars}."

    def standing(self) -> str:
        at, world, step = (
            self.game.position,
            self.stop.level.world,
            self.stop.level.layout.words.step,
        )
        tea, steps = at.episode_return, at.episode_steps
        if self.review:
            tea, steps = self.review.score, len(self.review.outcomes)
        happened = self.stop.level.layout.happenings(at.last_outcome) if at.episode_steps else []
        taken = f"{step} {steps:,}" + f" of {world.max_steps:,}" * (not world.can_end)
        news = ", ".join(happened) or f"the best play averages {number(self.stop.par, 1)} (par)"
        return f"Tea {number(tea)} · {taken} · {news}"

    def move(self, action: int) -> None:
        if self.verdict or action >= self.stop.level.world.n_actions[self.game.position.state]:
            return
        self.game.move(action)
        if not self.game.position.episode_steps and (
            found := review(self.game, self.stop.solution)
        ):
            self.review, won = found, found.stars >= self.stop.stars
            moves = counted(len(found.outcomes), "move")
            words = f"{star_text(found.stars)} {found.best_moves:,} of your {moves} were best."
            self.verdict = Verdict(won, words, found.score)

    def again(self) -> None:
        self.game.restart()
        self.review = self.verdict = None


class ScoredStars(Stars):
    """In a simulated level no move can be judged, so the score gives the stars."""

    def __init__(self, stop: Stop, seed: int = 0) -> None:
        super().__init__(stop, seed)
        self.score = 0.0

    def _usual_task(self) -> str:
        return f"Score {number(self.stop.par)} or more."

    def standing(self) -> str:
        word = self.stop.level.tea_word.title()
        return f"{word} {number(self.score)} · goal {number(self.stop.par)}"

    def move(self, action: int) -> None:
        if self.verdict or action >= self.stop.level.world.width:
            return
        game, by_steps = self.game, self.stop.level.world.scored_by_steps
        game.move(action)
        at, over = game.position, not game.position.episode_steps
        self.score = game.finished.score if over and game.finished else at.score(game.level.world)
        reached = self.score >= self.stop.par
        # Steps only ever rise, and the mountain car's tea only falls.
        if over or reached == by_steps:
            words = f"You scored {number(self.score)}." if over or reached else "Out of tea."
            self.verdict = Verdict(reached, words, self.score)

    def again(self) -> None:
        super().again()
        self.score = 0.0


def stars_attempt(stop: Stop, seed: int = 0) -> Stars:
    return (ScoredStars if stop.level.world.simulator else Stars)(stop, seed)


class Training(Attempt):
    """A challenge that pupils decide, by a `Trial`."""

    def trial(self, *options: Any) -> Trial:
        """With the last arguments of `Trial`."""
        raise NotImplementedError

    def verdict_of(self, trial: Trial) -> Verdict:
        middle, target = trial.scores[trial.middle], number(self.stop.score_to_reach, 1)
        run = trial.lanes[trial.middle].run
        scored = (
            "never finishes"
            if trial.is_lost(trial.middle)
            else f"averages {number(middle, 1)} {self.stop.level.tea_word}"
        )
        words = f"{sum(trial.passes)} of {len(trial.scores)} pupils passed. A typical one {scored}"
        if len(trial.scores) == 1:
            words = f"Its plan {scored}"
        words += f", and the pass mark is {target}."
        tried, pairs = np.count_nonzero(run.agent.visits), int(run.world.n_actions.sum())
        if (
            not trial.passes[trial.middle]
            and tried < MOST_TRIED * pairs
            and not run.world.simulator
        ):
            words += f" It tried only {share_words(tried / pairs)} of the level's moves."
        return Verdict(trial.passes[trial.middle], trial.lanes[0].trouble or words, middle)

    def _target(self) -> str:
        stop, step = self.stop, self.stop.level.layout.words.step
        score = f"score {number(stop.score_to_reach, 1)} or more"
        if stop.measure == "learning":
            return f"{score} while it still explores"
        return f"{score} after {counted(stop.steps, step)} alone" if stop.steps else score


class Coach(Training):
    """The person chooses the learner and its settings."""

    def __init__(self, stop: Stop, seed: int = 0) -> None:
        super().__init__(stop)
        self.pupils, self.chosen = list(stop.learners), 0

    def _usual_task(self) -> str:
        return f"Coach a learner to {self._target()}."

    def standing(self) -> str:
        pupil = self.offered()[self.chosen]
        settings = (
            f"{name.replace('_', ' ')} {value}" for name, value in active(pupil.settings).items()
        )
        return " · ".join([f"Your pupil: {pupil.label}", *settings])

    def offered(self) -> list[Entrant]:
        """Each with only the settings that may be changed."""
        return [
            each._replace(settings={k: v for k, v in each.settings.items() if k in self.stop.tune})
            for each in self.pupils
        ]

    def choose(self, chosen: int, settings: Settings) -> None:
        pupil, self.chosen = self.pupils[chosen], chosen
        self.pupils[chosen] = pupil._replace(settings={**pupil.settings, **settings})

    def trial(self, *options: Any) -> Trial:
        return Trial(self.stop, self.stop.level, self.pupils[self.chosen], None, *options)


class Teach(Training):
    """The person shows a few moves, and the pupils go on from where those lead."""

    def __init__(self, stop: Stop, seed: int = 0) -> None:
        super().__init__(stop)
        _, learner, settings = stop.entrant
        self.game = Game(stop.level, learner, active(settings), stop.seed, Compile.IN_BACKGROUND)
        self._timeline = Timeline(self.game)

    def _usual_task(self) -> str:
        return f"Show it at most {counted(self.stop.moves, 'move')}. It must {self._target()}."

    def standing(self) -> str:
        return f"You have shown it {self.game.steps} of {counted(self.stop.moves, 'move')}"

    @staticmethod
    def best_words(score: float) -> str:
        return f"your fewest: {counted(int(-score), 'move')}"

    def move(self, action: int) -> None:
        exists = action < self.stop.level.world.n_actions[self.game.position.state]
        if exists and self.game.steps < self.stop.moves:
            self._timeline.move(action)
            self.game.run.fit()  # so that an offline learner's arrows show this move

    def undo(self) -> None:
        self._timeline.go_to(self.game.steps - 1)
        self.game.run.fit()

    def trial(self, *options: Any) -> Trial:
        return Trial(self.stop, self.stop.level, self.stop.entrant, self.game, *options)

    def verdict_of(self, trial: Trial) -> Verdict:
        return super().verdict_of(trial)._replace(score=-self.game.steps)


class Reward(Training):
    """The person places rewards. The pupils are paid them, and are judged without them."""

    def __init__(self, stop: Stop, seed: int = 0) -> None:
        super().__init__(stop)
        self.placed: dict[Spot, float] = {}

    def _usual_task(self) -> str:
        most, target = counted(self.stop.most, "reward"), number(self.stop.score_to_reach, 1)
        return f"Place up to {most}. It must score {target} or more, not counting them."

    def standing(self) -> str:
        return f"You have placed {len(self.placed)} of {counted(self.stop.most, 'reward')}"

    @staticmethod
    def best_words(score: float) -> str:
        return f"your fewest: {counted(int(-score), 'reward')}"

    def place(self, spot: Spot, reward: float | None) -> None:
        """With none, or the same again, the spot is cleared."""
        level = self.stop.level
        if reward is None or self.placed.get(spot) == reward:
            self.placed.pop(spot, None)
        elif level.layout.nearest(*spot) != spot or not len(
            level.layout.outcomes_on(level.world, spot)
        ):
            raise HatterError("Nobody can step there, so a reward would never be paid.")
        elif len(self.placed.keys() | {spot}) > self.stop.most:
            raise HatterError(f"All {self.stop.most} are placed. Take one back first.")
        else:
            self.placed[spot] = reward

    def trial(self, *options: Any) -> Trial:
        level = self.stop.level
        world = replace(level.world, reward=level.world.reward + self._bonus())
        return Trial(self.stop, replace(level, world=world), self.stop.entrant, None, *options)

    def verdict_of(self, trial: Trial) -> Verdict:
        won, words, _ = super().verdict_of(trial)
        route = route_of(trial.lanes[trial.middle].run)
        if not (won or route.ends) and (self._bonus()[list(route.outcomes)] > 0).any():
            words = "It games your reward: it goes back for more and more, and never finishes."
        return Verdict(won, words, -len(self.placed))

    def _bonus(self) -> Floats:
        """By outcome."""
        level = self.stop.level
        bonus = np.zeros(len(level.world.reward))
        for spot, reward in self.placed.items():
            bonus[level.layout.outcomes_on(level.world, spot)] += reward
        return bonus


ATTEMPTS: dict[str, type[Attempt]] = {
    "stars": Stars,
    "coach": Coach,
    "teach": Teach,
    "reward": Reward,
}
