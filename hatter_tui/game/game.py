"""A level in play: whose turn it was, what each learner knows, and the scores."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from hatter_tui.engine.history import Bookmark, History
from hatter_tui.engine.loop import Position
from hatter_tui.engine.run import FOR_EVER, Run, RunState
from hatter_tui.engine.transfer import transfer
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.experiments.score import Score
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.learners.own_rule import AnyLearner, as_learner
from hatter_tui.learners.registry import resolve
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import AnyLevel, as_level
from hatter_tui.world import Floats
from hatter_tui.world.matching import GONE, Matching

# Who played an episode, besides a learner by its name.
YOU, SOLVED, TOGETHER = "you", "solved policy", "together"
UNSCORED = "nobody"  # an episode during which the level was edited
MOST_SET_ASIDE = 8

CatchUp = Literal["nothing", "mine", "all"]


class Finished(NamedTuple):
    player: str
    score: float
    ended: bool  # and not cut at `max_steps`
    at_step: int  # of the game, just after it


class SetAside(NamedTuple):
    """A learner that a fresh one replaced."""

    run: Run
    score: Score
    falls: int


class GameState(NamedTuple):
    """A game as it was, to go back to. Its level and its history are kept elsewhere."""

    learner: Learner
    runs: dict[Learner, RunState]
    left_at: dict[str, int]
    scores: dict[str, Score]
    falls: dict[str, int]
    player: str | None
    began_at: int
    finished: Finished | None
    bookmark: Bookmark


class Game:
    """One position on the board, which the person and the chosen learner move in turn."""

    def __init__(
        self,
        level: AnyLevel,
        learner: AnyLearner | None = None,
        settings: Settings | None = None,
        seed: int = 0,
        compile: Compile = Compile.WHEN_WORTH_IT,
    ) -> None:
        level = as_level(level)
        self.loaded, self.seed, self.compile = level.at(seed), seed, compile
        chosen = as_learner(learner or level.learner)
        self.run = self._new_run(chosen, settings)  # the chosen learner's
        self.runs = {self.run.learner.name: self.run}
        self.left_at: dict[str, int] = {}  # the step at which each other learner stopped watching
        self.scores: dict[str, Score] = {}  # by player
        self.falls: dict[str, int] = {}  # by player
        self.history = History(level.world)
        self.player: str | None = None  # of this episode so far
        self.began_at = 0  # the step at which this episode began
        self.finished: Finished | None = None  # the last episode
        self.set_aside: list[SetAside] = []  # the next to be brought back comes first

    @property
    def level(self) -> Level:
        """As it is now. A map that changes goes by the chosen learner's count of steps."""
        return self.loaded.at(self.seed, self.run.steps)

    @property
    def position(self) -> Position:
        return self.run.position

    @property
    def steps(self) -> int:
        return self.history.steps

    def score(self, player: str) -> Score:
        return self.scores.get(player) or Score()

    def move(self, action: int | str, player: str = YOU) -> None:
        """Take an action, by number or name. The chosen learner learns from it."""
        if isinstance(action, str):
            names = self.level.world.action_names[self.position.state]
            if action not in names:
                raise HatterError(
                    f'There is no action "{action}" here.{did_you_mean(action, names)}'
                )
            action = names.index(action)
        elif action < 0:
            raise HatterError(f"There is no action number {action} in this state.")
        with self._counting_falls(player):
            limit = self.level.steps_to_win if (self.player or player) == player == YOU else None
            returns = self.run.advance(1, action=action, log=self.history.log, max_steps=limit)
        if player == YOU:
            self.history.keep_as_own()
        self._score_episodes(player, self.run.scores(returns))

    def advance(
        self, steps: int = FOR_EVER, episodes: int = FOR_EVER, seconds: float = 0.05
    ) -> Floats:
        """Let the learner drive for one slice, as `Run.advance` does."""
        with self._counting_falls(self.run.learner.name):
            returns = self.run.advance(steps, episodes, seconds=seconds, log=self.history.log)
        self._score_episodes(self.run.learner.name, self.run.scores(returns))
        return returns

    def drive(self, steps: int | None = None, episodes: int | None = None) -> Floats:
        """Let the learner drive for so many steps or episodes. Gives their returns."""
        return self.run.play(steps, episodes, advance=self.advance)

    def restart(self) -> None:
        """Abandon the episode, unscored. The learner takes it for a cut."""
        self.run.restart()
        if self.player:
            self.history.set_last_cut(True)
        self.player, self.began_at = None, self.steps

    def unseen(self, name: str, catch_up: CatchUp) -> int:
        """How many steps a learner would catch up on, if it were chosen now."""
        if catch_up == "nothing" or name == self.run.learner.name:
            return 0
        since = self.left_at.get(name, 0)
        return len(self.history.experience(since, own_only=catch_up == "mine").state)

    def choose(
        self, learner: AnyLearner, settings: Settings | None = None, catch_up: CatchUp = "mine"
    ) -> None:
        """Choose a learner, or change its settings. Each keeps all that it has learned."""
        learner = as_learner(learner)
        run = self.runs.get(learner.name) or self._new_run(learner, None)
        if settings:
            run.configure(settings)
        if run is self.run:
            return
        if catch_up != "nothing":
            since = self.left_at.get(learner.name, 0)
            run.replay(self.history.experience(since, own_only=catch_up == "mine"))
        self.run.break_off()
        self.left_at[self.run.learner.name] = self.steps
        self._take_over(run)

    def fresh_learner(self) -> None:
        """The same learner, settings and seed, knowing nothing, on a new episode."""
        old, name = self.run, self.run.learner.name
        self.restart()
        if old.agent.visits.any():  # the most practised first, so that a second press hides none
            self.set_aside.append(self._taken_out(name))
            self.set_aside.sort(key=lambda each: -each.run.agent.visits.sum())
            del self.set_aside[MOST_SET_ASIDE:]
        self.run = self.runs[name] = self._like(old.learner, old.settings)

    def undo_fresh_learner(self) -> None:
        """Bring back a learner that was set aside. The one in its place goes to the back."""
        if self.set_aside:
            run, score, falls = self.set_aside[0]
            name = run.learner.name
            self.run.break_off()
            self.left_at[self.run.learner.name] = self.steps
            replaced = [self._taken_out(name)] if name in self.runs else []
            self.set_aside, self.falls[name] = self.set_aside[1:] + replaced, falls
            if score.episodes:
                self.scores[name] = score
            self._take_over(run)

    def change_level(self, level: Level) -> None:
        """Go on in an edited level. Where states and actions still match, learners keep all.

        Settings follow the level's, unless they were chosen otherwise. No best score carries over.
        """
        level = level.at(self.seed)
        matching, position = Matching(self.level.world, level.world), self.position

        def edited(run: Run) -> Run:
            before, after = (resolve(run.learner, None, at.settings) for at in (self.level, level))
            changes = {k: v for k, v in after.items() if v != before[k] == run.settings[k]}
            alike = run.world.is_continuous == level.world.is_continuous
            run = transfer(run, matching, run.settings if alike else after)
            if changes and alike:
                run.configure(changes)
            return run

        self.runs = {name: edited(run) for name, run in self.runs.items()}
        self.set_aside = [
            SetAside(edited(run), replace(score, best=None), falls)
            for run, score, falls in self.set_aside
        ]
        self.scores = {name: replace(score, best=None) for name, score in self.scores.items()}
        self.player = self.player and UNSCORED
        self.loaded, self.run = level, self.runs[self.run.learner.name]
        self.history, self.finished = self.history.carried(matching), None
        if matching.state[position.state] == GONE or not level.world.is_repeatable:
            self.restart()

    def reload_learner(self, learner: Learner) -> None:
        """Go on with a student's edited file. Settings follow it, unless they were chosen."""
        for run in *self.runs.values(), *(each.run for each in self.set_aside):
            if run.learner.name == learner.name and run.learner.file:
                before, after = (
                    resolve(e, None, self.level.settings) for e in (run.learner, learner)
                )
                chosen = {k: v for k, v in run.settings.items() if k in after and v != before[k]}
                run.reload(learner, after | chosen)

    def state(self, *, copy: bool = True) -> GameState:
        runs = {run.learner: run.state(copy=copy, variables=copy) for run in self.runs.values()}
        progress = self.player, self.began_at, self.finished, self.history.bookmark()
        left_at, scores, falls = dict(self.left_at), dict(self.scores), dict(self.falls)
        return GameState(self.run.learner, runs, left_at, scores, falls, *progress)

    def restore(self, game_state: GameState) -> None:
        runs = {}
        for learner, state in game_state.runs.items():
            runs[learner.name] = self.runs.get(learner.name) or self._like(learner, state.settings)
            runs[learner.name].restore(state)
        self.runs, self.run = runs, runs[game_state.learner.name]
        self.left_at, self.scores = dict(game_state.left_at), dict(game_state.scores)
        self.falls = dict(game_state.falls)
        self.player, self.began_at = game_state.player, game_state.began_at
        self.finished = game_state.finished
        self.history.go_back(game_state.bookmark)

    def _new_run(self, learner: Learner, given: Settings | None) -> Run:
        return self._like(learner, resolve(learner, given, self.loaded.settings))

    def _like(self, learner: Learner, settings: Settings) -> Run:
        return Run(self.loaded.world, learner, settings, self.seed, compile=self.compile)

    def _taken_out(self, name: str) -> SetAside:
        return SetAside(self.runs[name], self.scores.pop(name, Score()), self.falls.pop(name, 0))

    @contextmanager
    def _counting_falls(self, player: str) -> Iterator[None]:
        seen, falls = self.history.log.seen, self.level.falls
        before = seen[falls].sum()
        yield
        self.falls[player] = self.falls.get(player, 0) + int(seen[falls].sum() - before)

    def _take_over(self, run: Run) -> None:
        """Give a run the board as it stands."""
        if not run.world.is_repeatable:  # another's simulator keeps its place itself
            run.dynamics = self.run.dynamics
        run.stand_at(self.position)
        run.forget_report()
        self.run = self.runs[run.learner.name] = run

    def _score_episodes(self, player: str, returns: Floats) -> None:
        """Score the episodes that `player` has just finished. One that changed hands is shared."""
        first = self.player or player
        first = first if first in (player, UNSCORED) else TOGETHER
        if not len(returns):
            self.player = first
            return
        shared = int(first != player)
        for name, theirs in (first, returns[:shared]), (player, returns[shared:]):
            if len(theirs) and name != UNSCORED:
                self.scores[name] = self.score(name).after(np.asarray(theirs))
        under_way = self.position.episode_steps
        self.player, self.began_at = player if under_way else None, self.steps - under_way
        log = self.history.log
        ended = not log.cut[(self.began_at - 1) % len(log.cut)]
        last = first if len(returns) == 1 else player
        self.finished = Finished(last, float(returns[-1]), ended, self.began_at)
