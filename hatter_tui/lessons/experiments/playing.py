"""A lesson's episode by the person. A stand-in plays what they leave, so a clicker is enough."""

import threading
from collections.abc import Iterator

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.history import path_of
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.learners.prediction import FOLLOWER
from hatter_tui.lessons.experiments.frames import (
    STEP,
    Frame,
    Job,
    Picture,
    best_and_par,
    conclusion,
    page_policy,
)
from hatter_tui.lessons.lesson import Page
from hatter_tui.lessons.prose import format_fact
from hatter_tui.world.policies import draw_action

MOST_MOVES = 1_000
TRAIL = 20


class Play:
    def __init__(self, page: Page, seed: int) -> None:
        self.page = page
        self._game = Game(page.level, FOLLOWER, seed=seed, compile=Compile.NEVER)
        self._dice = np.random.default_rng([seed, 1])  # the stand-in's, apart from the game's
        self._moving = threading.RLock()  # a stand-in that was cancelled may still be mid-move

    @property
    def over(self) -> bool:
        return self._game.finished is not None or self._game.steps >= MOST_MOVES

    @property
    def state(self) -> int:
        return self._game.position.state

    @property
    def score(self) -> float:
        return (
            self._game.finished.score
            if self._game.finished
            else self._game.position.score(self.page.level.world)
        )

    def move(self, action: int) -> None:
        with self._moving:
            if not self.over and action < self.page.level.world.n_actions[self.state]:
                self._game.move(action)

    def frame(self) -> Frame:
        with self._moving:
            game, world = self._game, self.page.level.world
            moves, seen = game.history.moves(), game.history.log.seen.copy()
            trail = moves["outcome"][0 if self.over else -TRAIL :].tolist()
            player = int(world.next_state[trail[-1]]) if self.over else self.state
            limit = f" of {world.max_steps}" * (not world.can_end)
            picture = Picture(
                f"score {format_fact(self.score)} · step {game.steps}{limit}",
                player=None if player == world.end else player,
                trail=trail,
                paid=game.position.last_reward,
                seen=seen,
                averages=game.history.averages(),
                path=path_of(moves, game.position.point),
            )
            return Frame([picture], STEP, 1.0 if self.over else game.steps / world.max_steps)

    def finish(self, job: Job) -> Iterator[Frame]:
        for _ in self._stand_in():
            if job.watched:
                yield self.frame()
        [par] = best_and_par(job)[1].values()
        found = {"score": self.score, "steps": self._game.steps, "par": par}
        yield from conclusion(job, self.frame(), [found])

    def experience(self) -> Experience:
        for _ in self._stand_in():
            pass
        return self._game.history.experience()

    def _stand_in(self) -> Iterator[None]:
        policy = page_policy(self.page)
        while not self.over:
            with self._moving:
                self.move(draw_action(policy, self.state, self._dice))
            yield
