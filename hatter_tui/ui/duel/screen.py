"""The duel screen: the person on the left, a learner on the right, and their tea."""
# ruff: noqa: E501 (a command is one line)

from dataclasses import replace

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal

from hatter_tui.game.duel import Duel, Duellist, Ladder
from hatter_tui.game.game import YOU, Game
from hatter_tui.text.lines import Line, centred, wrapped
from hatter_tui.text.numbers import counted, signed
from hatter_tui.ui.base.commands import (
    BACK,
    EVERYWHERE,
    Command,
    more_and_fewer,
    only_when,
)
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.level_screen import LevelScreen
from hatter_tui.ui.duel.scores import SideScore, result_banner, score_lines
from hatter_tui.ui.kinds.registry import move_commands
from hatter_tui.ui.kinds.scene import PATH, Ribbon, Scene

RIBBON = 200  # the latest steps that are drawn


class DuelScreen(LevelScreen):
    # fmt: off
    KEYS = (
        *only_when(lambda s: s.duel and not s.duel.you.over, move_commands(choosing=True) + move_commands()),
        Command("enter", "ladder.rematch", lambda s: "a stronger rival" if s.ladder.promoted else "rematch", "Play again: a stronger rival, if you won", "Duel", lambda s: s.duel and s.duel.over),
        *more_and_fewer("ladder.climb", "its practice", "A rival with more practice", "A rival with less practice", "Duel"),
        BACK,
        Command("r", "ladder.climb(0)", "restart", "Shuffle, and start again", "Duel"),
        *EVERYWHERE,
    )
    # fmt: on
    TOPICS = ("Scores",)
    FRAME = 1 / 15
    DEFAULT_CSS = """
    DuelScreen #sides { height: 1fr; }
    DuelScreen Board { width: 1fr; height: 100%; }
    DuelScreen #yours.broad { width: 2fr; min-width: 62; }
    DuelScreen.vast #yours.broad { width: 1fr; }
    DuelScreen #scores { height: 6; padding: 0 1; }
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game.level)
        self.ladder, self.rival = Ladder(game, self.wake, self.report), game.run.learner.title
        self.board, self._theirs = Board("yours", whole=True), Board(whole=True)
        self.board.set_class(self.presenter.draws_actions, "broad")
        self._scores = Drawing(self._paint_scores, "scores", "")

    @property
    def duel(self) -> Duel | None:
        return self.ladder.duel

    @property
    def _winning(self) -> str:
        return (
            "Whoever lasts longer wins."
            if self.level.world.scored_by_steps
            else "The most tea wins."
        )

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint_heading, "heading")
        yield Horizontal(self.board, self._theirs, id="sides")
        yield from (self._scores, KeyLine())

    def on_mount(self) -> None:
        self.board.set_title("You")
        self._theirs.set_title(self.rival, "greedy")
        self._scores.set_title(self.level.tea_word.title(), self.presenter.SAME_LUCK)
        self.ladder.climb(0, seeking=True)

    def on_unmount(self) -> None:
        self.ladder.close()

    def player(self) -> int | None:
        return self.duel.you.state if self.duel and not self.duel.you.over else None

    def move(self, action: int) -> None:
        self.ladder.move(action)

    def draw(self) -> None:
        yours, theirs, ladder = self.board, self._theirs, self.ladder
        if duel := self.duel:
            mine = self._scene(duel.you, "honey")
            cursor = None if mine.player is None else self.presenter.cursor(mine.player)
            yours.show(self.clock.timed(replace(mine, cursor=cursor)))
            theirs.show(replace(self._scene(duel.rival, "mint"), pace=self.clock.timed(mine).pace))
        else:
            yours.show(Scene(self.level))
            waiting = f"{self.rival} is practising… {ladder.share:.0%}"
            theirs.say(ladder.trouble or waiting, "rose" if ladder.trouble else "muted")
        super().draw()

    def _scene(self, side: Duellist, color: str) -> Scene:
        return Scene(
            self.level,
            None if side.state == self.level.world.end else side.state,
            ribbon=Ribbon(side.outcomes[-RIBBON:], color),
            trail=side.outcomes[-1:],
            paid=side.paid,
            seen=side.seen,
            averages=side.averages,
            path=np.array(side.path[-PATH:]),
        )

    def on_resize(self) -> None:
        self.set_class(self.app.size.width >= 150, "vast")

    def _score(self, name: str, side: Duellist) -> SideScore:
        last, moves = "", counted(len(side.outcomes), self.level.layout.words.step)
        if side.outcomes:
            move = self.presenter.move_name(*self.level.world.origin(side.outcomes[-1]))
            last = f"{move}, {signed(round(side.paid, 2))}"
        return SideScore(name, side.score, last, moves)

    def _paint_heading(self, width: int, height: int) -> list[Line]:
        ladder = self.ladder
        rung = f"rival {ladder.rung + 1} of {len(ladder.rungs)}"
        top = self.title_line(
            (" Duel ", "coal/spot bold"), f"you against {self.rival}", rung, width
        )
        practice = counted(ladder.rungs[ladder.rung], self.level.episode_word)
        yours = ", as you have" if not ladder.rung else f" to your {ladder.rungs[0]:,}"
        if not ladder.game.score(YOU).episodes:
            yours = ""
        elif ladder.seeking and ladder.rung:
            yours += ": with fewer it gets lost"
        return [top, *wrapped(f" {self.rival} has practised for {practice}{yours}.", "text", width)]

    def _paint_scores(self, width: int, height: int) -> list[Line]:
        if not (duel := self.duel):
            return []
        lines = score_lines(
            self._score("You", duel.you), self._score(self.rival, duel.rival), width
        )
        if not duel.over:
            limit = f"{self._winning} At most {duel.you.limit:,} moves."
            said = f"{self.rival} is finishing…" if duel.you.over else f"Your move. {limit}"
            return [*lines, [], centred([(said, "text")], width)]
        return [*lines, [], result_banner(duel.lead, self.rival, width)]
