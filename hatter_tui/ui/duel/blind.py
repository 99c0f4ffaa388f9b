"""The screen of blind play: the person's board in fog, and afterwards both sides' exploring."""

# ruff: noqa: E501 (a command is one line)
import random
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from hatter_tui.campaign.progress import note_win
from hatter_tui.campaign.stop import Stop
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.game.blind import (
    FEWEST_STEPS,
    MOST_STEPS,
    BlindMatch,
    Side,
    can_play_blind,
    usual_steps,
)
from hatter_tui.game.exploring import explored
from hatter_tui.game.race import usual_racer
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import DEFAULT_LEARNER, REGISTRY
from hatter_tui.levels.level import Level
from hatter_tui.solvers.exact import solve
from hatter_tui.solvers.finite_horizon import par_of
from hatter_tui.text.lines import Line, wrapped
from hatter_tui.text.numbers import counted, number, signed
from hatter_tui.threads import QUICK
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command, more_and_fewer, only_when
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing, title_bar
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.level_screen import LevelScreen
from hatter_tui.ui.duel import exploring
from hatter_tui.ui.duel.scores import SideScore, result_banner, score_lines
from hatter_tui.ui.kinds.registry import move_commands, presenter_of
from hatter_tui.ui.kinds.scene import Figures, Scene, cards_of
from hatter_tui.ui.widgets.method_dialog import MethodDialog
from hatter_tui.world.arrays import Bools


def _free(screen: "BlindScreen") -> bool:
    """No challenge has set the terms."""
    return screen.stop is None


class BlindScreen(LevelScreen):
    """Its result is whether a stop of a campaign was won, and the next one is wanted."""

    # fmt: off
    KEYS = (
        *only_when(lambda s: s.match and not s.over, move_commands(choosing=True) + move_commands()),
        Command("enter,j,pagedown", "close(True)", "go on", "On to the next stop", "Blind play", lambda s: s.has_won_stop),
        Command("enter", "again", "again", "Play again, with other luck", "Blind play", lambda s: s.over),
        Command("y", "copy_result", "copy result", "Copy the result as one line", "Blind play", lambda s: s.over and _free(s)),
        Command("h", "hint", "hint", "Show the hint, or put it away", "Blind play", lambda s: s.stop and s.stop.hint and not s.over),
        BACK,
        Command("l", "rival", "rival", "Choose the rival and its settings, and start again", "Blind play", _free),
        *only_when(_free, more_and_fewer("length", "steps", "Start again with twice the steps", "Start again with half the steps", "Blind play")),
        Command("D", "new_deal", "new deal", "A fresh casino or maze", "Blind play", _free),
        Command("r", "again", "restart", "Start again, with other luck", "Blind play"),
        Command("z", "board.zoom(1)", "", "Zoom out, and round again", "Blind play"),
        *EVERYWHERE,
    )
    # fmt: on
    TOPICS = ("Scores", "Explore or exploit")
    DEFAULT_CSS = """
    BlindScreen #sides { height: 1fr; }
    BlindScreen Board { width: 1fr; height: 100%; }
    BlindScreen #scores { padding: 0 1; }
    """

    def __init__(
        self, level: Level, rival: Entrant | None = None, stop: Stop | None = None
    ) -> None:
        level.world.need_table("Blind play")
        super().__init__(level)
        fair = rival and can_play_blind(rival.learner)
        self._rival = rival if rival and fair else usual_racer(DEFAULT_LEARNER, level)
        self.stop, self._tries, self._hinting = stop, 0, False
        self._steps = (stop and stop.steps) or usual_steps(level.world)
        self._pars: dict[Level, float] = {}
        self.match: BlindMatch | None = None
        self._explored: list[Bools] = []  # by side, once the match is over and reviewed
        self.board, self._theirs = Board(), Board(whole=True)
        self._scores = Drawing(self._paint_scores, "scores", "")
        self.worker.on_change = self.wake

    @property
    def over(self) -> bool:
        return bool(self.match and self.match.over)

    @property
    def has_won_stop(self) -> bool:
        return bool(self.stop and self.match and self.over and self.match.lead > 0)

    @property
    def rival(self) -> str:
        return self._rival.learner.title

    def topics(self) -> list[str]:
        return ["Fog"] * bool(self.presenter.map_shape) + super().topics()

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint_heading, "heading")
        yield Horizontal(self.board, self._theirs, id="sides")
        yield from (self._scores, KeyLine())

    def on_mount(self) -> None:
        self.action_again()

    def action_again(self) -> None:
        """A class shares the luck of each try. A challenge's luck cannot be learned by heart."""
        self._tries += bool(self.match and self.match.you.game.steps)
        self.worker.cancel()
        self.match, self._explored = None, []
        self.worker.do(
            partial(self._begin, random.getrandbits(31) if self.stop else self._tries), QUICK
        )

    def action_length(self, by: int) -> None:
        if FEWEST_STEPS // 2 <= (steps := round(self._steps * 2.0**by)) <= MOST_STEPS:
            self._steps = steps
            self.action_again()

    def action_rival(self) -> None:
        def take(answer: tuple[int, list[Entrant]]) -> None:
            self._rival = answer[1][answer[0]]
            self.action_again()

        own, level = self._rival.learner, self.level
        racers = {
            each: usual_racer(each, level)
            for each in (*REGISTRY.values(), own)
            if can_play_blind(each)
        }
        racers[own].settings.update(self._rival.settings)
        self.ask(
            MethodDialog(
                "Rival", [*racers.values()], [*racers].index(own), "play", self.level.world
            ),
            take,
        )

    def action_new_deal(self) -> None:
        self.hatter.open("deal", self.level, self._rival, self)

    def action_copy_result(self) -> None:
        if self.match:
            self.copy(self.match.line())

    def action_hint(self) -> None:
        self._hinting = not self._hinting

    def player(self) -> int | None:
        return self.match.you.game.position.state if self.match else None

    def move(self, action: int) -> None:
        if self.match:
            self.worker.do(partial(self._play, self.match, action, self._explored), QUICK)

    def _begin(self, seed: int) -> None:
        level = self.stop.level_for(seed) if self.stop else self.level
        if level not in self._pars:
            world, progress = level.world, self.worker.check_cancelled
            self._pars = {level: par_of(world, solve(world, None, progress), progress)}
        match = BlindMatch(
            level, self._rival, self._steps, self._pars[level], seed, Compile.IN_BACKGROUND
        )
        self.worker.check_cancelled()
        self.level, self.presenter, self.match = level, presenter_of(level), match

    def _play(self, match: BlindMatch, action: int, review: list[Bools]) -> None:
        """It fills in the `review` after the last move."""
        if match.over:
            return
        match.move(action)
        if match.over:
            if self.stop and match.lead > 0:
                note_win(self.stop, match.lead)
            self.wake()
            sides = (side.game.history.moves() for side in (match.you, match.rival))
            review += [explored(match.level, moves, self.worker.check_cancelled) for moves in sides]

    def draw(self) -> None:
        match, over = self.match, self.over
        self._theirs.display = self.board.whole = over
        if not match:
            self.board.say("Laying the table…")
        elif over:
            self.board.show(self._visits(match.you))
            self._theirs.show(self._visits(match.rival))
        else:
            self.board.show(self._fogged(match.you))
        counts = "made each move" if self.presenter.draws_actions else "went where"
        self.board.set_title(
            f"How often you {counts}" if over else "You see only what you have met"
        )
        self._theirs.set_title(f"The same for {self.rival}")
        titles = "Each step, from the first to the last", exploring.KEY
        self._scores.set_title(*titles if over else ["Tea"])
        self._scores.styles.height = 2 + len(self._paint_scores(self.app.size.width - 4, 0))
        super().draw()

    def _fogged(self, side: Side) -> Scene:
        game, banner = side.game, None
        if game.finished and game.finished.at_step == game.steps:
            banner = "Back to the start, with all that you have found out.", "coal/spot bold"
        return replace(self.played(game), met=side.outcomes.tolist(), banner=banner)

    def _visits(self, side: Side) -> Scene:
        visits = side.game.run.knowledge(fresh=False).visits
        cards = cards_of(self.level, side.game.history)
        return replace(cards, figures=Figures.visited(visits).at, digits=0, ramp="visits")

    def _paint_heading(self, width: int, height: int) -> list[Line]:
        match, step = self.match, self.level.layout.words.step
        taken = f"{step} {match.you.game.steps if match else 0:,} of {self._steps:,}"
        status = [(" Blind ", "coal/spot bold"), (f" you against {self.rival} ", "muted/floor2")]
        name = self.stop.title if self.stop else self.level.name
        words = f"Aim: the most tea in {counted(self._steps, step)}."
        if match and match.over and not self.stop:
            words = match.line()
        elif self.stop and self.stop.aim:
            words = self.stop.aim
        elif match and match.prize:
            words += f" Each time that you find the goal pours {number(match.prize)}."
        else:
            words += " Neither of you knows what pays."
        return [
            title_bar(name, status, [(f"{taken} ", "text/floor2")], width),
            [(f" {words}", "text")],
        ]

    def _score(self, name: str, side: Side, secret: bool) -> SideScore:
        last, game = "", side.game
        if game.steps:
            move = self.presenter.move_name(game.position.last_state, game.position.last_action)
            last = f"{'' if secret else move} {signed(round(side.paid[-1], 1))}"
        return SideScore(name, round(side.tea, 1), last, f"{self._steps - game.steps:,} left")

    def _paint_scores(self, width: int, height: int) -> list[Line]:
        if not (match := self.match):
            return [[]]
        if match.over:
            return self._paint_review(match, width)
        scores = self._score("You", match.you, False), self._score(self.rival, match.rival, True)
        words = f"{self.rival} gets a step for each of yours, in the same world, and sees no more."
        if self.stop:
            words = f"Hint: {self.stop.hint}" if self._hinting else self.stop.text
        style = "lilac" if self._hinting else "text"
        return [*score_lines(*scores, width), *wrapped(words, style, width)]

    def _paint_review(self, match: BlindMatch, width: int) -> list[Line]:
        lines = [result_banner(round(match.lead, 1) or match.lead, self.rival, width)]
        if len(review := self._explored) < 2:
            return [*lines, [("Looking back…", "muted")]]
        lines += exploring.timeline("You", "honey", review[0], match.you.paid, width)
        lines += exploring.timeline(self.rival, "mint", review[1], match.rival.paid, width)
        lines += wrapped(
            exploring.summary(review, (match.you.paid, match.rival.paid), match.lead), "text", width
        )
        return lines + wrapped(
            self.stop.explain if self.stop and self.has_won_stop else "", "mint", width
        )
