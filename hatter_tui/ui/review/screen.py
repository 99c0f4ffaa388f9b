"""The review screen: the person's last episode against the exact answer, and the ways on."""
# ruff: noqa: E501 (a command is one line)

from dataclasses import replace

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from hatter_tui.errors import HatterError
from hatter_tui.game import personal_bests
from hatter_tui.game.evaluator import Evaluator
from hatter_tui.game.game import Game
from hatter_tui.game.records import Record
from hatter_tui.game.review import Mistake, Review, lures, own_episode, review
from hatter_tui.levels.catalogue import Entry, catalogue
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import load_level
from hatter_tui.solvers.exact import Solution
from hatter_tui.text.lines import Line, notice, spread
from hatter_tui.threads import QUICK
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.level_screen import LevelScreen
from hatter_tui.ui.kinds.scene import Figures, Ribbon, Scene, cards_of
from hatter_tui.ui.review import summary
from hatter_tui.ui.review.explanation import clue, points_of, why

TAGGED = 5  # mistakes marked on the board at once


class ReviewScreen(LevelScreen):
    # fmt: off
    KEYS = (
        Command("enter,r", "close", "again", "Play this level again", "Next"),
        Command("x", "view", lambda s: "hide the cards" if s.answering else "turn the cards", "Turn the cards over, which gives the puzzle away", "Review", lambda s: s.presenter.has_cards),
        Command("d", "duel", lambda s: f"duel {s.game.run.learner.title}", "Duel a learner on the same deal", "Next"),
        Command("j,pagedown", "next", "next level", "Go on to the next level", "Next", lambda s: s.following),
        Command("down,right", "choose(1)", "moves", "Next costly move", "Review", lambda s: len(s.points) > 1, "↑↓"),
        Command("up,left", "choose(-1)", "", "Previous costly move", "Review", lambda s: len(s.points) > 1),
        Command("v,x", "view", lambda s: "your walk" if s.answering else "best policy", "Your walk, or the best policy", "Review", lambda s: s.presenter.draws_routes),
        BACK._replace(label=""),
        *EVERYWHERE,
    )
    # fmt: on
    TOPICS = ("Verdict", "Costliest moves", "Why")
    FRAME = 0.1
    DEFAULT_CSS = """
    ReviewScreen #body { height: 1fr; }
    ReviewScreen #board { width: 1fr; height: 100%; }
    ReviewScreen #notes { width: 35%; min-width: 44; max-width: 60; }
    ReviewScreen #verdict { height: 13; padding: 0 1; }
    ReviewScreen #moves { height: 1fr; padding: 0 1; }
    ReviewScreen #why { height: 8; padding: 0 1; }
    ReviewScreen.small #notes { width: 38; min-width: 38; }
    ReviewScreen.small #verdict { height: 7; }
    """

    def __init__(self, game: Game, evaluator: Evaluator) -> None:
        game.level.world.need_table("A review")
        if not len(own_episode(game)):
            raise HatterError(
                "Finish an episode by yourself, and there will be something to review."
            )
        super().__init__(game.level)
        self.game, self.evaluator = game, evaluator
        self.review: Review | None = None
        self._points: list[Mistake] = []
        self.answering = False
        self.following = _after(game.level)
        self._lures = np.zeros_like(game.level.world.real)
        self._record: Record | None = None
        self._kept, self._chosen = True, 0
        # A walk must be seen whole. Any other board scrolls to the chosen move.
        self._board = Board("board", whole=self.presenter.draws_routes)
        self._moves = Drawing(self._paint_moves, "moves", "")
        self._why = Drawing(self._paint_why, "why", "")

    @property
    def face_down(self) -> bool:
        """Turning the cards over ends the puzzle, so that waits to be asked for."""
        return self.presenter.has_cards and not self.answering

    @property
    def points(self) -> list[Mistake]:
        """What the arrows go through."""
        return self.review.mistakes if self.review and self.face_down else self._points

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint_heading, "heading")
        with Horizontal(id="body"):
            yield self._board
            verdict = Drawing(self._paint_verdict, "verdict", f"Your {self.level.episode_word}")
            yield Vertical(verdict, self._moves, id="notes")
        yield self._why
        yield KeyLine()

    def on_mount(self) -> None:
        self._board.say("Working out the exact answer…")
        self.evaluator.solve()
        self.next_frame()

    def on_resize(self) -> None:
        width, height = self.app.size
        self.set_class(width < 100 or height < 32, "small")

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self.points)

    def action_view(self) -> None:
        self.answering = not self.answering
        self._chosen = self._chosen if self._chosen < len(self.points) else 0

    def action_duel(self) -> None:
        self.hatter.open("duel", self.game)

    def action_next(self) -> None:
        if (entry := self.following) and not self.worker.busy:
            self.worker.do(lambda: self.call_later(self.hatter.open_level, load_level(entry.path)))

    def draw(self) -> None:
        if self.review and (solution := self.evaluator.solution):
            point = self.points[self._chosen] if self.points else None
            show = self._show_walk if self.presenter.draws_routes else self._show_actions
            show(Figures.exact(solution), point)
            self._moves.set_title("Costliest moves", self.presenter.STATE_NAMING or "tea lost")
            lured = point and self._lures[point.state].any() and not point.steps_left
            basis = f"with the {self.level.layout.words.step}s that were left"
            title = (
                "A clue" if self.face_down else "Why not the richest machine?" if lured else "Why"
            )
            self._why.set_title(title, basis if point and point.times else "")
        super().draw()

    def _show_actions(self, answer: Figures, point: Mistake | None) -> None:
        layout = self.level.layout
        labels = {layout.spot_of_action(each.state, each.action): tag for each, tag in self._tags()}
        cursor = point and layout.spot_of_action(point.state, point.action)
        scene = Scene(self.level) if self.answering else cards_of(self.level, self.game.history)
        scene = replace(
            scene, labels=labels, cursor=cursor, bag=point and layout.layer_of(point.state)
        )
        if self.face_down:
            self._board.show(scene)
            self._board.set_title("Cards face down")
        else:
            self._board.show(replace(scene, figures=answer.at, face_up=True))
            cards = "Cards face up" if self.presenter.has_cards else "The best moves"
            self._board.set_title(f"{cards}, and true values (Q*)")

    def _show_walk(self, answer: Figures, point: Mistake | None) -> None:
        layout = self.level.layout
        tags = {}
        for each, tag in reversed(self._tags()):
            style = "coal/china bold" if each is point else "auto/rose bold"
            tags[layout.spot_of(each.state)] = tag, style
        walk = self.review.outcomes.tolist() if self.review and not self.answering else ()
        figures, bag = answer.at if self.answering else None, point and layout.layer_of(point.state)
        self._board.show(
            Scene(self.level, None, figures, ribbon=Ribbon(walk, "honey", tags), bag=bag)
        )
        self._board.set_title(
            "The best moves; greener is worth more" if self.answering else "Your walk"
        )

    def next_frame(self) -> None:
        """It runs until the exact answer is there."""
        if not (solution := self.evaluator.solution):
            self.wake()
            return
        self.worker.do(
            lambda: self.call_later(self._take, review(self.game, solution), solution), QUICK
        )

    def _take(self, found: Review | None, solution: Solution) -> None:
        if found is None:
            self._board.say("There is no episode of yours to review.")
            return
        personal_bests.note(self.level, found.score, found.stars)
        self._record = personal_bests.best(self.level)
        self._kept = personal_bests.is_kept(self.level)
        if self.presenter.has_cards:
            self._lures = lures(self.level.world, solution)
        self.review, self._points = found, points_of(found, solution, self._lures)
        self.draw()

    def _tags(self) -> list[tuple[Mistake, str]]:
        """What the costliest moves lost, the chosen one first."""
        mistakes = self.review.mistakes if self.review else []
        shown = dict.fromkeys([self._chosen, *range(TAGGED)])
        made = (mistakes[at] for at in shown if at < len(mistakes))
        narrow = self.presenter.draws_actions
        return [
            (each, f"-{summary.cost(each, 3 if narrow and each.cost >= 1 else 4)}") for each in made
        ]

    def _paint_heading(self, width: int, height: int) -> list[Line]:
        facts = f"next: {self.following.name}" if self.following else ""
        top = self.title_line((" Review ", "coal/spot bold"), "", facts, width)
        if not self.review:
            return [top]
        said = [(f"“{summary.remark(self.review)}” ", "lilac italic")]
        return [top, spread([(f" {summary.summary(self.review)}", "text")], said, width)]

    def _paint_verdict(self, width: int, height: int) -> list[Line]:
        if not (found := self.review):
            return []
        result = summary.result(found, self.evaluator.par, self._record, self._kept, width)
        ledger = summary.ledger(found, self.level, width)
        if height > 9:
            return [*summary.big_stars(found.stars, width), [], *result, [], *ledger]
        return [*result, *ledger[-3:]]

    def _paint_moves(self, width: int, height: int) -> list[Line]:
        if not self.review:
            return []
        mistakes, size = self.review.mistakes, (width, height)
        return summary.mistake_rows(self.presenter, mistakes, self._chosen, size, self.face_down)

    def _paint_why(self, width: int, height: int) -> list[Line]:
        if not self.review:
            return []
        if not self.points:
            return notice(
                "Nothing to mend. Press d, and see if a learner can match you.", width, height
            )
        if self.face_down:
            return clue(self.level, self.points[self._chosen], width)
        return why(self.presenter, self._lures, self.points[self._chosen], width, height)


def _after(level: Level) -> Entry | None:
    """The next level of the catalogue. One that is not in it leads to the first."""
    entries = catalogue()
    at = next((at for at, each in enumerate(entries) if each.path.stem == level.source.stem), -1)
    return entries[at + 1] if at + 1 < len(entries) else None
