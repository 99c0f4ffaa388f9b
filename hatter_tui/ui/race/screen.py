"""The race screen: a board for each learner, their curves on one chart, and the standings."""
# ruff: noqa: E501 (a command is one line)

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Grid, Horizontal

from hatter_tui.engine.history import path_of
from hatter_tui.game import personal_bests
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.pacer import speed_words
from hatter_tui.game.race import FEWEST, MOST, Lane, Race, first_racers, labelled, usual_racer
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Timing
from hatter_tui.learners.registry import learners_for
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, clipped, notice, wrapped
from hatter_tui.text.numbers import number
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command, faster_and_slower
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.live_screen import TURNS
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.level_screen import LevelScreen
from hatter_tui.ui.kinds.scene import PATH, Ribbon, Scene, learned_by
from hatter_tui.ui.race import standings
from hatter_tui.ui.race.seeds import SeedsScreen
from hatter_tui.ui.widgets.method_dialog import MethodDialog


class RaceScreen(LevelScreen):
    # fmt: off
    KEYS = (
        Command("M", "seeds", "100 seeds", "Repeat this race over 100 seeds", "Race"),
        Command("W", "measure", "measure", "Choose what is measured, and restart", "Race"),
        Command("p,space", "race.pause", lambda s: "go on" if s.race.paused else "pause", "Pause, or go on", "Race"),
        *faster_and_slower("race.change_speed", "speed", "Race"),
        Command("1,2,3,4", "change({key})", "change", "Change that learner or its settings (or click it)", "Line-up", shown_as="1-4"),
        Command("l", "change(1)", "", "Change the first learner", "Line-up"),
        Command("greater_than_sign", f"change({MOST})", "add", "Add a learner", "Line-up", lambda s: len(s.race.racers) < MOST),
        BACK,
        Command("r", "race.restart(0)", "restart", "Restart the race on the same seed", "Race"),
        Command("v,V", "view", "view", "Greedy paths, or all arrows over value", "Look"),
        Command("less_than_sign", "drop", "drop", "Drop the last learner", "Line-up", lambda s: len(s.race.racers) > FEWEST),
        Command("D", "race.restart(1)", "next seed", "Restart on the next seed", "Race"),
        Command("n", "race.step", "step", "One step each, then pause", "Race"),
        *EVERYWHERE,
    )
    # fmt: on
    TOPICS = ("Lanes", "Curve", "Standings")
    DEFAULT_CSS = """
    RaceScreen #lanes { height: 1fr; grid-size: 2; }
    RaceScreen #lanes > Board { width: 100%; height: 100%; }
    RaceScreen #curves { width: 3fr; height: 100%; }
    RaceScreen #standings { width: 2fr; min-width: 38; max-width: 72; height: 100%; }
    RaceScreen.roomy #standings { padding: 0 1; }
    """

    def __init__(self, level: Level, game: Game | None = None) -> None:
        super().__init__(level)
        seed, compile = (game.seed, game.compile) if game else (0, Compile.IN_BACKGROUND)
        self.race = Race(level, first_racers(level, game), seed, compile, self.wake, self.report)
        own = [each.learner for each in self.race.racers if not each.learner.builtin]
        self._learners = [*own, *learners_for(level.world)]
        record = personal_bests.best(level)
        bests = record.score if record else None, game.score(YOU).best if game else None
        self._best = max((each for each in bests if each is not None), default=None)
        self.detailed = self._interrupted = False
        self.boards = [Board(whole=True) for _ in range(MOST)]
        self._heading = Drawing(self._paint_heading, "heading")
        self._curves = Drawing(self._paint_curves, "curves", "")
        self._table = Drawing(self._paint_standings, "standings", "Standings")
        self._results = Horizontal(self._curves, self._table)

    def compose(self) -> ComposeResult:
        yield self._heading
        yield Grid(*self.boards, id="lanes")
        yield self._results
        yield KeyLine()

    def on_mount(self) -> None:
        self.race.restart()

    def on_unmount(self) -> None:
        self.race.close()

    def on_screen_suspend(self) -> None:
        self._interrupted = self._interrupted or not self.race.paused
        self.race.pause(True)

    def on_screen_resume(self) -> None:
        if self._interrupted:
            self._interrupted = False
            self.race.pause(False)

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.dragged and self.is_active:
            self.action_change(self.boards.index(event.board) + 1)

    def action_view(self) -> None:
        self.detailed = not self.detailed

    def action_measure(self) -> None:
        self.ask(standings.measure_menu(self.level, self.race.measure), self.race.measure_by)

    def action_drop(self) -> None:
        self.race.replace_racer(len(self.race.racers) - 1)

    def action_change(self, number: int | str) -> None:
        """A lane past the last is a new one."""
        racers, lane = self.race.racers, min(int(number) - 1, len(self.race.racers))
        drafts = {each: usual_racer(each, self.level) for each in self._learners}
        idle = [each for each in drafts if each not in [racer.learner for racer in racers]]
        newcomer = min(idle, key=lambda each: each.timing is not Timing.EACH_STEP)
        racer = racers[lane] if lane < len(racers) else drafts[newcomer]
        entrants = list((drafts | {racer.learner: racer}).values())
        dialog = MethodDialog(
            f"Lane {lane + 1}", entrants, entrants.index(racer), "race", self.level.world
        )
        self.ask(dialog, lambda answer: self.race.replace_racer(lane, answer[1][answer[0]]))

    def action_seeds(self) -> None:
        entrants = labelled(self.race.racers, self.level)
        self.app.push_screen(
            SeedsScreen(
                self.level, entrants, self.race.seed, self.race.measure.name, self.references
            )
        )

    def next_frame(self) -> None:
        self.draw(everything=self.race.paused or self.race.speed <= 12)

    def draw(self, everything: bool = True) -> None:
        self.stale, lanes, turn = False, self.race.lanes, self.frames % TURNS
        if everything or not turn:
            self._arrange(lanes)
        for board, lane, color in zip(self.boards, lanes, standings.COLORS, strict=False):
            if lane.trouble:
                board.say(lane.trouble, "rose")
            else:
                board.show(self._scene(lane, color))
        panels = self._heading, self._curves, self._table
        for panel in panels if everything else panels[turn - 1 : turn]:
            panel.repaint()

    def _arrange(self, lanes: list[Lane]) -> None:
        room = self.app.size.height - 3
        below = max(8, room * 3 // 10) if len(lanes) > FEWEST else max(6, room * 9 // 20)
        self._results.styles.height = below + (room - below) % 2  # so that lanes are alike
        self.set_class(self.app.size.width >= 100, "roomy")
        measure, scored = self.race.measure, self.race.measure.name == self.level.world.score_word
        title = self.level.curve_title if scored else measure.title
        best = f"your best: {number(self._best)}" if scored and self._best is not None else ""
        self._curves.set_title(
            title + ", smoothed" * (not (measure.is_total or measure.is_staged)), best
        )
        for at, board in enumerate(self.boards):
            board.display = at < max(len(lanes), FEWEST)
            if at < len(lanes):
                note = standings.lane_note(lanes[at], self.presenter.draws_routes)
                board.set_title(f"{at + 1} {lanes[at].entrant.label}", note)
        self.boards[2].styles.column_span = 2 if len(lanes) == 3 else 1
        self.update_keys()

    def _scene(self, lane: Lane, color: str) -> Scene:
        position, trail = lane.run.position, self.race.trail(lane)
        level = self.level.at(lane.run.seed, position.steps)
        scene = Scene(level, position.state, trail=trail, paid=position.last_reward)
        if self.level.world.simulator:
            path = path_of(lane.history.episode(PATH), position.point)
            scene = replace(scene, path=path, pace=self.race.speed, per_action=self.detailed)
        if self.presenter.draws_actions and not self.presenter.has_cards:
            scene = replace(scene, seen=lane.history.log.seen)
        if self.presenter.draws_routes and not self.detailed:
            return replace(scene, ribbon=Ribbon(lane.route.outcomes, color))
        return replace(
            scene,
            figures=partial(
                learned_by, lane.run, with_q=self.detailed or level.world.n_states == 1
            ),
        )

    def references(self, measure: str) -> dict[str, float]:
        evaluator, lines = self.race.evaluator, dict[str, float | None]()
        if measure == self.level.world.score_word:
            lines = {
                "par": evaluator.par,
                "goal": self.level.layout.target,
                "your best": self._best,
            }
        elif measure == "greedy-value" and evaluator.solution:
            lines = {"best": evaluator.solution.start_value}
        return {name: value for name, value in lines.items() if value is not None}

    def _measured(self) -> list[float | None]:
        curves = ((lane.curve.y, lane.trouble) for lane in self.race.lanes)
        return [float(y[-1]) if len(y) and not trouble else None for y, trouble in curves]

    def _paint_heading(self, width: int, height: int) -> list[Line]:
        race, lanes = self.race, self.race.lanes
        badge = (
            (" Race · paused ", "auto/lilac bold") if race.paused else (" Race ", "auto/mint bold")
        )
        steps = max((lane.run.steps for lane in lanes), default=0)
        measure = standings.unless_usual(race.measure, self.level)
        said = standings.verdict(
            [lane.entrant.label for lane in lanes],
            self._measured() if measure else [None if e.trouble else e.score.lately for e in lanes],
            [None if lane.trouble else lane.greedy_value for lane in lanes],
            measure=measure,
        )
        facts = f"step {steps:,} · seed {self.race.seed}"
        return [self.title_line(badge, speed_words(race.speed), facts, width), clipped(said, width)]

    def _paint_curves(self, width: int, height: int) -> list[Line]:
        series = [lane.curve for lane in self.race.lanes]
        if not any(len(each.x) for each in series):
            words = (
                f"The curves begin when the first {self.level.episode_word} is over. + is faster."
            )
            return notice(words, width, height)
        if sum(len(each.name) + 3 for each in series) > width - 16:
            series = [each._replace(name=str(at)) for at, each in enumerate(series, 1)]
        measure, word = self.race.measure, "step" if self.race.by_steps else self.level.episode_word
        lines = self.references(measure.name)
        return standings.curves(series, measure, lines, word, width, height, not measure.is_total)

    def _paint_standings(self, width: int, height: int) -> list[Line]:
        if not (lanes := self.race.lanes):
            return notice("Lining up…", width, height)
        digits = 2 if abs(self.race.evaluator.par or 10) < 10 else 1
        columns = standings.live_columns(lanes, self.level, digits)
        if measure := standings.unless_usual(self.race.measure, self.level):
            columns.insert(0, standings.measure_column(self._measured(), measure))
        names = [lane.entrant.label for lane in lanes]
        lines = standings.standings_table(names, columns, width, height >= 2 * len(lanes) + 6)
        words = "Return includes exploring; greedy value does not."
        if self.level.world.simulator:
            words = "The greedy score is estimated by simulation."
        words += " One seed proves little: M runs 100." * (height > 9)
        note = wrapped(words, "muted", width)
        gap = height - len(lines) - len(note)
        return [*lines, *[[]] * gap, *note] if gap > 0 else lines
