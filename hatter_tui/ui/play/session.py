"""The state of the play screen: a game, and what is chosen, revealed and pointed at."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from hatter_tui.engine.history import Moves, last_episode
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.engine.loop import NONE
from hatter_tui.game import preferences
from hatter_tui.game.controls import Controls, Driver
from hatter_tui.game.evaluator import SMALL, Evaluator
from hatter_tui.game.game import YOU, Finished, Game
from hatter_tui.game.greedy_episode import GreedyEpisode
from hatter_tui.game.personal_bests import Results
from hatter_tui.game.story import Narrator, Phase, Story
from hatter_tui.levels.layout import Spot
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import Solution
from hatter_tui.threads import QUICK, OnError, Worker
from hatter_tui.ui.boards.clock import Clock
from hatter_tui.ui.kinds.registry import presenter_of
from hatter_tui.ui.kinds.scene import Scene, cards_of
from hatter_tui.ui.play.snapshot import Snapshot
from hatter_tui.world import Ints

READABLE = 1_000  # steps a second, past which single steps are not drawn or explained
FOLLOWABLE = 12  # steps a second, up to which each backup is drawn
FELT = 30  # steps a second, up to which a fall shakes the board
JOLTS = (2, -2, 2, -1, 1, -1, 1, 0, 0, 0)  # a frame each
HUGE = 250_000  # states, past which even solving waits to be asked for


class Session:
    """Change the game only in a job given to `do`. `wake` is called from any thread."""

    clock: Clock  # the screen's

    def __init__(self, game: Game, wake: Callable[[], object], on_error: OnError) -> None:
        self.game, self.wake = game, wake
        self.controls = Controls(game, wake, on_error)
        self.worker = Worker(wake, self.controls.note_error)
        self.mistake = ""  # in the level's file, as it was last saved
        self.view: int | None = None  # until one is chosen, it suits who is driving
        self.peeking = False
        self.every_panel = preferences.is_on(preferences.EVERY_PANEL)
        self.pace = 0.0  # steps a second, as measured
        self._fell_at = -np.inf
        self._observed = game.steps
        self._timed: tuple[float, int] | None = None
        self._fitted: object = None
        self._asked: object = None
        self._take_level()

    def _take_level(self) -> None:
        level = self.game.level
        self.presenter, self.results = presenter_of(level), Results(self.game)
        self.evaluator = Evaluator(level.world, self.wake, self.controls.on_error)
        self.cursor: Spot | None = None  # on what is inspected
        self.inspecting = False  # the arrows and the mouse belong to the cursor
        self.showing: GreedyEpisode | None = None  # stays on the board until play goes on
        self.snapshot = Snapshot(self.controls, None, None)  # what the panels draw

    def begin(self) -> None:
        """Start on the slow things. Call it after the first frame."""
        if self.game.level.world.n_states <= HUGE:
            self.evaluator.solve()
        self.game.run.warm_up()

    def change_level(self, level: Level) -> None:
        """From the screen's thread."""
        self.controls.change_level(level)
        self.evaluator.close()
        self._take_level()
        self.begin()

    def close(self) -> None:
        self.do(self.controls.close)
        self.worker.close()
        self.evaluator.close()

    def do(self, job: Callable[[], object]) -> None:
        self.worker.do(job, QUICK)

    def change(self, job: Callable[[Game], object]) -> None:
        """As `do`, for a change other than a step: a setting, a learner, a restart."""

        def held() -> None:
            with self.controls.changing() as game:
                job(game)

        self.do(held)

    @property
    def shown(self) -> Game | GreedyEpisode:
        return self.showing or self.game

    @property
    def state(self) -> int:
        """The one that panels are about: under the cursor, or else the player's."""
        return self.snapshot.state

    @property
    def solution(self) -> Solution | None:
        return self.evaluator.solution

    @property
    def par(self) -> float | None:
        """With no exact answer, it is the goal of whoever is driving."""
        layout = self.game.level.layout
        if layout.stars and self.controls.driver is Driver.YOU and not self.showing:
            return layout.stars[-1]
        return self.evaluator.par if layout.target is None else layout.target

    @property
    def par_word(self) -> str:
        return "goal" if self.game.level.world.simulator else "par"

    @property
    def shows_evaluation(self) -> bool:
        """Whether the learner is shown against the exact answer."""
        small = self.game.level.world.n_states <= SMALL or bool(self.game.level.world.simulator)
        return self.peeking or (small and not self.is_plain)

    @property
    def is_plain(self) -> bool:
        """The person is only playing, so the learner's workings stay out of the way."""
        return not (self.every_panel or self.controls.handed_over or self.peeking)

    def is_watching(self) -> bool:
        return self.controls.driver is Driver.LEARNER

    @property
    def is_followable(self) -> bool:
        """The learner has the controls, and single steps can be followed."""
        controls = self.controls
        return self.is_watching() and (controls.paused or controls.pace <= FOLLOWABLE)

    def story(self) -> Story:
        game, best = self.game, self.solution.start_value if self.solution else 0.0
        evaluations = self.evaluator.evaluations(game.run) if self.shows_evaluation else []
        return Narrator(game.level, game.run, game.history.log.seen, evaluations, best).story()

    @property
    def too_fast_to_read(self) -> bool:
        controls = self.controls
        return controls.moving and controls.driver is Driver.LEARNER and controls.pace > READABLE

    @property
    def rewound(self) -> bool:
        return not self.controls.moving and self.game.steps < self.controls.timeline.last

    @property
    def just_finished(self) -> Finished | None:
        finished = self.game.finished
        fresh = finished and finished.at_step == self.game.steps and not self.showing
        return finished if fresh and self.game.position.last_outcome != NONE else None

    @property
    def own_finish(self) -> Finished | None:
        """The episode that has just finished, if it was all the person's."""
        finished = self.just_finished
        return finished if finished and finished.player == YOU else None

    @property
    def reviewable(self) -> Finished | None:
        """The last episode, if it was all the person's, though the next may have begun."""
        finished = self.game.finished
        judged = not self.game.level.world.simulator  # by an exact answer
        return finished if finished and finished.player == YOU and judged else None

    @property
    def personal_best(self) -> float | None:
        """Of every game on the level as it now is."""
        record = self.results.record
        return record.score if record else self.game.score(YOU).best

    @property
    def jolt(self) -> int | None:
        """How far the board is shaken, while a fall is being felt."""
        frame = (time.monotonic() - self._fell_at) * 25
        return JOLTS[int(frame)] if frame < len(JOLTS) else None

    def knowledge(self, states: Ints) -> Knowledge:
        """At γ = 1, a fit's stand-in for where it has no data is huge, and is no estimate."""
        known, fit = self.snapshot.knowledge(states), self.game.run.fit(fresh=False)
        if fit and fit.pessimistic and self.game.level.world.gamma == 1 and not fit.generalises:
            known.hide_below(0.99 * fit.pessimistic)
        return known

    def cards(self) -> Scene:
        """A scene of no more than what is known of the cards."""
        return replace(cards_of(self.game.level, self.game.history), face_up=self.peeking)

    def episode(self, most: int) -> Ints:
        """The last outcomes of the episode under way, or of the one that has just finished."""
        return self.moves(most)["outcome"] if not self.too_fast_to_read else np.zeros(0, np.int64)

    def moves(self, most: int) -> Moves:
        moves = self.snapshot.moves
        if self.snapshot.position.last_outcome == NONE or self.shows_next_start:
            return moves[:0]
        return last_episode(self.game.level.world, moves[-most:])

    @property
    def shows_next_start(self) -> bool:
        """In a simulated world, the person sees where an episode starts before they move."""
        if self.showing or self.clock.shows_ending or not self.game.level.world.simulator:
            return False
        return self.controls.driver is Driver.YOU and not self.game.position.episode_steps

    def fell(self, outcomes: Ints) -> int:
        return int(self.game.level.layout.is_fall(outcomes).sum())

    def observe(self) -> None:
        """Notice what has happened since the last frame."""
        controls, now = self.controls, time.monotonic()
        if controls.driver is Driver.SHOWING:
            self.showing = controls.greedy_episode
        elif controls.moving:
            self.showing = None
        if (level := self.game.level) is not self.presenter.level:  # its map has changed
            self.presenter = presenter_of(level)
            self.evaluator.follow(level.world)
        self.snapshot = Snapshot(controls, self.showing, self.cursor)
        steps, slow = self.shown.history.steps, not controls.moving or controls.pace <= FELT
        if steps > self._observed and slow and self.fell(self.episode(1)):
            self._fell_at = now
        self._observed = steps
        if not controls.moving:
            self.pace, self._timed = 0.0, None
        elif self._timed is None or now - self._timed[0] > 0.5:
            if self._timed:
                self.pace = (self.game.steps - self._timed[1]) / (now - self._timed[0])
            self._timed = now, self.game.steps
        if controls.may_slow_down and self.story().phase is Phase.SETTLED:
            controls.slow_down_to_watch()
        self._ask_for_results()

    def _ask_for_results(self) -> None:
        """A fit of all the samples, stars for an episode, and the learner's evaluation."""
        run, fit = self.game.run, self.game.run.fit(fresh=False)
        stage = run, run.position, run.settings, self.game.steps
        idle = not (self.controls.moving or self.worker.busy or self.clock.running)
        if run.refitter and stage != self._fitted and idle:
            self._fitted = stage
            self.worker.do(run.fit)
        if self.results.awaits_stars and self.solution and not self.worker.busy:
            self.worker.do(partial(self.results.find_stars, self.solution))
        if self.peeking:
            self.evaluator.solve()
        if self.shows_evaluation and (asked := (self.evaluator, stage, id(fit))) != self._asked:
            self._asked = asked
            self.evaluator.ask(run)
