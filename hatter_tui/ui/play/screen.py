"""The play screen: draws a session 30 times a second while it changes, and takes its commands."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events

from hatter_tui.game import personal_bests, preferences
from hatter_tui.game.controls import Driver
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.levels.level import Level
from hatter_tui.ui.base.commands import ARROW_KEYS, Command
from hatter_tui.ui.base.live_screen import TURNS
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.base.screen import Start
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.clock import Clock
from hatter_tui.ui.boards.level_screen import Dashboard
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.ui.play import last_step, reloading
from hatter_tui.ui.play.board_views import scene_of, view_number, views_of
from hatter_tui.ui.play.chart_panels import EXACT
from hatter_tui.ui.play.choices_panel import alerts_of
from hatter_tui.ui.play.header import header
from hatter_tui.ui.play.held_key import HeldKey
from hatter_tui.ui.play.keys import KEYS
from hatter_tui.ui.play.layouts import LAYOUTS, PLAIN_LAYOUTS
from hatter_tui.ui.play.learner_dialog import LearnerDialog
from hatter_tui.ui.play.navigation import Navigation
from hatter_tui.ui.play.notebook_panel import NOTEBOOK
from hatter_tui.ui.play.reloading import Reloader
from hatter_tui.ui.play.scrubbing import neighbour, step_under
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.form import Ask, whole_number

MOST_EPISODES = 10**9
_AWAY_FROM_THE_EDITOR = ("navigation.levels", "navigation.new_deal", "navigation.edit")


class PlayScreen(Dashboard):
    KEYS: ClassVar[tuple[Command, ...]] = KEYS
    SIDE, BELOW = ("top", "bottom"), ("tea", "left", "middle", "right")
    TOPICS = ("Last step",)

    def __init__(self, game: Game, start: Start | None = None) -> None:
        self.session = session = Session(game, self.wake, self.report)
        words = Drawing(partial(last_step.last_step, session), "step")
        super().__init__(session, Drawing(partial(header, session), "header"), words)
        self.plays, self.controls, self._start = game, session.controls, start
        self._reloader = Reloader(self, session)
        self.navigation = Navigation(self, session, self._reloader)
        self._held, self.clock = HeldKey(), Clock(self, self._step, self._may_move)
        session.clock = self.clock
        self._alerts: set[str] = set()
        self._fresh_at: int | None = None  # the step of the last `R`
        for panel in self.panels.values():
            panel.can_focus = True

    @property
    def presenter(self) -> Presenter:
        return self.session.presenter

    def about(self) -> str:
        level = self.session.game.level
        return "\n".join(filter(None, [level.name, level.description, self.presenter.aim()]))

    def topics(self) -> list[str]:
        first, *rest = super().topics()
        return [first, *self.presenter.TOPICS * bool(rest), *rest]

    def on_mount(self) -> None:
        # The compiler and the solver take the interpreter's time, so the first frame goes first.
        self.call_after_refresh(self.set_timer, 2 * self.FRAME, self.session.begin)
        if self.navigation.kept:
            self.hatter.games.autosavers[self.session.game].controls = self.controls
            self.set_interval(reloading.POLL, self._reloader.poll)
        if self._start:
            self.call_after_refresh(self._go_on, partial(self._start, self.controls))

    def on_unmount(self) -> None:
        self.session.close()

    def on_screen_suspend(self) -> None:
        if self.app.screen_stack and not self.app.screen.is_modal and self.controls.moving:
            self.session.do(partial(self.controls.pause, True))

    def on_screen_resume(self) -> None:
        # A screen above may have set a personal best.
        self.session.results.record = personal_bests.best(self.session.game.level)
        self.navigation.come_back()
        self.draw()

    def on_click(self, event: events.Click) -> None:
        session = self.session
        if event.screen_y == 1 and session.rewound:
            stage = step_under(session.controls.timeline, event.screen_x, self.size.width)
            session.do(partial(session.controls.go_to, stage))

    def on_board_clicked(self, event: Board.Clicked) -> None:
        session, state = self.session, self.session.game.position.state
        if not session.inspecting and (action := event.action_in(state)) is not None:
            self._move(action, "mouse")
        elif session.inspecting or not (self.presenter.draws_actions and event.state == state):
            session.cursor = event.spot
        self.draw()

    def next_frame(self) -> None:
        self.draw(everything=not (self.controls.moving and self.controls.pace > 12))

    def draw(self, everything: bool = True) -> None:
        session, self.stale = self.session, False
        session.observe()
        view = views_of(session)[view_number(session)]
        title, scene = scene_of(session, view)
        self.board.show(scene)
        self.board.set_class(session.jolt is not None, "hurt")
        if self.board.has_class("hurt"):
            self.wake()
        # At speed the charts take turns. What shows the player's place must agree with the board.
        turn = self.frames % TURNS
        if everything or not turn:
            self._arrange(title)
        panels = [each for each in self.panels.values() if each.tab]
        charts = [each for each in panels if each.tab and not each.tab.follows_player]
        waiting = [] if everything else [self.header, *charts]
        for part in self.header, self.words, *panels:
            if part not in waiting or part in waiting[turn::TURNS]:
                part.repaint()

    def _arrange(self, title: str) -> None:
        shape = self.presenter.map_shape
        self.set_class(self.app.size.height < (24 if shape and shape[0] <= 4 else 28), "tight")
        self.set_class(bool(NOTEBOOK.when(self.session)), "notebook")
        self.set_class(self.session.game.level.world.is_continuous, "continuous")
        layouts = PLAIN_LAYOUTS if self.session.is_plain else LAYOUTS
        self.fill_panels(layouts[self.window], title)
        self.words.set_title(last_step.title(self.session))
        alerts = alerts_of(self.session)
        for alert in alerts - self._alerts:
            self.notify(alert, severity="error", timeout=8)
        # While it drives, one that comes and goes is said once.
        self._alerts = alerts | self._alerts if self.controls.moving else alerts

    def action_panel(self, by: int) -> None:
        """Through every tab of every panel, and then back to the board."""
        stops = [(each, tab) for each in self.panels.values() for tab in each.tabs]
        if self.window == "narrow":
            stops = [stop for stop in stops if len(stop[0].tabs) > 1]
        now = [at for at, (each, tab) in enumerate(stops) if each.has_focus and each.tab is tab]
        entry = 0 if by > 0 else len(stops) - 1
        at = now[0] + by if now else entry
        if not 0 <= at < len(stops):
            self.set_focus(None)
            return
        stops[at][0].turn_to(stops[at][1])
        self.set_focus(stops[at][0])

    def action_move(self, key: str) -> None:
        session = self.session
        if session.inspecting and session.cursor and not key.isdecimal():
            (row, column), (down, across) = session.cursor, ARROW_KEYS.get(key, (1, 0))
            session.cursor = session.game.level.layout.nearest(row + down, column + across)
            return
        action = self.presenter.action_for(key, session.game.position.state)
        if action is not None or self.controls.driver is not Driver.YOU:
            self._move(action or 0, key)

    def action_control(self, method: str, *arguments: object) -> None:
        """Call a method of the controls that sets play going."""
        self._go_on(partial(getattr(self.controls, method), *arguments))

    def action_run_episodes(self) -> None:
        ask = Ask("Run how many episodes?", "100", whole_number(1, MOST_EPISODES))
        self.ask(ask, partial(self.action_control, "finish"))

    def action_follow_solved(self) -> None:
        if self._lacks_table("The best policy"):
            return
        if solution := self.session.solution:
            self.action_control("follow", solution.policy)
        else:
            self.session.evaluator.solve()
            self.notify("The exact answer is still being worked out.")

    def action_learner(self) -> None:
        self.ask(LearnerDialog(self.session))

    def action_review_finish(self) -> None:
        """`enter` may also take an action, and held down it must not run on into the review."""
        if not self._held.runs_on("enter", True):
            self.navigation.review()

    def action_back(self) -> None:
        if self.focused or self.session.cursor:
            self.session.cursor, self.session.inspecting = None, False
            self.set_focus(None)
        elif self.hatter.picked:
            self.navigation.levels()

    def action_pause(self) -> None:
        if self.clock.running:
            self.clock.stop()
        else:
            self.session.do(self.controls.pause)

    def action_restart(self) -> None:
        self._change(Game.restart)

    def action_fresh_learner(self) -> None:
        self._change(Game.fresh_learner)
        self._fresh_at = self.session.game.steps
        self.notify("A fresh learner. ctrl+z brings the old one back.", timeout=4)

    def action_undo_fresh(self) -> None:
        self._fresh_at = None
        self.app.clear_notifications()
        self._change(Game.undo_fresh_learner)
        if len(self.session.game.set_aside) > 1:
            self.notify("There are more that were set aside: ctrl+z again brings the next.")

    def action_rewind(self, by: int) -> None:
        game = self.session.game
        if by < 0 and self._fresh_at == game.steps and game.set_aside:
            self.action_undo_fresh()
        else:
            self._go_to(lambda: game.steps + by)

    def action_scrub(self, by: int) -> None:
        self._go_to(partial(neighbour, self.controls.timeline, by))

    def action_view(self, by: int) -> None:
        views = views_of(self.session)
        self.session.view = (view_number(self.session) + by) % len(views)
        if views[self.session.view].exact:
            self.session.evaluator.solve()

    def action_inspect(self) -> None:
        session = self.session
        here = session.game.level.layout.spot_of(session.shown.position.state)
        session.inspecting = not session.inspecting
        session.cursor = (session.cursor or here) if session.inspecting else None
        self.set_focus(None)

    def action_find(self) -> None:
        session, layout = self.session, self.session.game.level.layout

        def inspect(state: int) -> None:
            if layout.layer_of(state) != layout.layer_of(session.game.position.state):
                self.notify("The board has the player's own layer. The labs (a) can show any.")
            else:
                session.cursor, session.inspecting = layout.spot_of(state), True

        self.find_state(session.game.level, session.state, inspect)

    def action_peek(self) -> None:
        if self._lacks_table("A peek at the exact answer"):
            return
        self.session.peeking = not self.session.peeking
        if self.session.peeking and self.controls.handed_over:
            self.reveal(EXACT)

    def action_every_panel(self) -> None:
        self.session.every_panel = not self.session.every_panel
        preferences.turn(preferences.EVERY_PANEL, self.session.every_panel)

    def action_copy_result(self) -> None:
        self.copy(self.session.results.line(self.session.par))

    def _go_on(self, job: Callable[[], object]) -> None:
        self.clock.stop()
        self.session.showing = None
        self.session.do(job)

    def _change(self, job: Callable[[Game], object]) -> None:
        self.clock.stop()
        self.session.showing = None
        self.session.change(job)

    def _go_to(self, step: Callable[[], int]) -> None:
        with self.reporting():
            self.controls.timeline.check_possible()
            self._go_on(lambda: self.controls.go_to(step()))

    def _lacks_table(self, what: str) -> bool:
        with self.reporting():
            self.session.game.level.world.need_table(what)
            return False
        return True

    def _move(self, action: int, key: str) -> None:
        session, yours = self.session, self.controls.driver is Driver.YOU
        session.cursor = session.cursor if session.inspecting else None  # a click only glances
        held = self._held.runs_on(key, yours and session.just_finished is not None)
        if held and not self.presenter.pace:
            return
        if yours:
            self.clock.press(action)
        else:
            self._step(action)

    def _may_move(self) -> bool:
        return self.controls.driver is Driver.YOU and not (self.session.inspecting or self.focused)

    def _step(self, action: int) -> None:
        session, controls = self.session, self.controls

        def move() -> None:
            game = session.game
            exists = action < game.level.world.n_actions[game.position.state]
            played = (exists or controls.driver is not Driver.YOU) and controls.move(action)
            if played and (finished := session.own_finish):
                session.results.note(finished, session.solution)
            if played and session.just_finished and game.level.world.simulator:
                self.call_later(self._come_to_an_end)

        session.showing = None
        if not (self.clock.running and session.worker.busy):  # time waits for a slow step
            session.do(move)

    def _come_to_an_end(self) -> None:
        self.clock.stop(at_an_ending=True)
        self.draw()


class TrialScreen(PlayScreen):
    """Plays a draft, over the editor."""

    KEYS = (
        Command("e", "close", "back to the editor", "Back to the editor", "App"),
        *(each for each in PlayScreen.KEYS if each.action not in _AWAY_FROM_THE_EDITOR),
    )

    def __init__(self, level: Level) -> None:
        super().__init__(Game(level, compile=Compile.IN_BACKGROUND))

    def action_back(self) -> None:
        if self.focused or self.session.cursor:
            super().action_back()
        else:
            self.action_close()
