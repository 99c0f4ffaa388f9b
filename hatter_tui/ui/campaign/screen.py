"""The base of each challenge's screen: its task, a board, and its words with the verdict."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Horizontal

from hatter_tui.campaign.attempts import Attempt, Verdict
from hatter_tui.campaign.progress import note_win
from hatter_tui.campaign.stop import Stop
from hatter_tui.text.lines import Line, clipped, wrapped
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing, title_bar
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.level_screen import LevelScreen
from hatter_tui.ui.kinds.scene import Scene

# ruff: noqa: E501 (a command is one line)

A = TypeVar("A", bound=Attempt)
LOSSES_BEFORE_A_HINT = 2


def has_won(screen: Any) -> bool:
    return bool(screen.verdict and screen.verdict.won)


# fmt: off
def keys(*own: Command) -> tuple[Command, ...]:
    return (
        Command("enter,j,pagedown", "close(True)", "go on", "On to the next stop", "Challenge", has_won),
        Command("enter", "again", "try again", "Try again", "Challenge", lambda s: s.verdict),
        *own,
        Command("h", "hint", "hint", "Show the hint, or put it away", "Challenge", lambda s: s.stop.hint),
        Command("r", "restart", "restart", "Start this challenge afresh", "Challenge"),
        BACK._replace(label="stops"),
        Command("z", "board.zoom(1)", "", "Zoom out, and round again", "Challenge"),
        *EVERYWHERE,
    )
# fmt: on


class ChallengeScreen(LevelScreen, Generic[A]):
    """Its result is whether the stop was won, and the next one is wanted."""

    ATTEMPT: ClassVar[Any]
    TOPICS: ClassVar[tuple[str, ...]] = ("Board",)
    SCOPED_CSS = False
    DEFAULT_CSS = """
    ChallengeScreen #board { height: 1fr; }
    ChallengeScreen #words { width: 1fr; height: 100%; padding: 0 1; }
    """

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.level)
        self.stop = stop
        self.attempt: A = self.ATTEMPT(stop, random.getrandbits(31))
        self.verdict: Verdict | None = None
        self._hinting, self._losses = False, 0
        self.board, self._words = Board("board"), Drawing(self._paint_words, "words", "")
        self._below = Horizontal(self._words, *self.beside())

    def beside(self) -> Sequence[Drawing]:
        """Panels to the right of the words."""
        return ()

    def scene(self) -> tuple[str, Scene]:
        """With the board's title."""
        raise NotImplementedError

    def advice(self) -> str:
        """What to press."""
        raise NotImplementedError

    def task_line(self) -> Line:
        return [(f" {self.attempt.task()}", "text bold")]

    def about(self) -> str:
        return f"{self.stop.title}\n{self.stop.text}\n{self.attempt.task()}"

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint_heading, "heading")
        yield from (self.board, self._below, KeyLine())

    def judge(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self._losses += not verdict.won
        self._hinting |= self._losses == LOSSES_BEFORE_A_HINT and not verdict.won
        if verdict.won:
            note_win(self.stop, verdict.score)

    def action_hint(self) -> None:
        self._hinting = not self._hinting

    def action_again(self) -> None:
        self.action_restart()

    def action_restart(self) -> None:
        self.attempt, self.verdict = self.ATTEMPT(self.stop, random.getrandbits(31)), None

    def draw(self) -> None:
        title, scene = self.scene()
        if self.verdict:
            won = ("Won! Enter goes on.", "coal/spot bold")
            scene = replace(
                scene,
                banner=won
                if self.verdict.won
                else ("Not yet. Enter tries again.", "auto/rose bold"),
            )
        self.board.show(scene)
        self.board.set_title(title)
        self._words.set_title(self.stop.idea)
        self._below.styles.height = 2 + self.rows_below()
        super().draw()

    def rows_below(self) -> int:
        """Enough for the words before and after, so that the board keeps its size."""
        width = self.words_width()
        longest = max(len(wrapped(text, "", width)) for text in (self.stop.text, self.stop.explain))
        return max(longest + 2, len(self._paint_words(width, 0)))

    def words_width(self) -> int:
        return self.app.size.width - 4

    def _paint_heading(self, width: int, height: int) -> list[Line]:
        badge = [(f" {self.stop.challenge.title()} ", "coal/spot bold")]
        end = [(f"{self.stop.campaign} ", "muted/floor2")]
        return [title_bar(self.stop.title, badge, end, width), clipped(self.task_line(), width)]

    def _paint_words(self, width: int, height: int) -> list[Line]:
        stop, verdict = self.stop, self.verdict
        hint = (f"Hint: {stop.hint}", "lilac") if self._hinting and stop.hint else None
        if verdict is None:
            parts = [hint or (stop.text, "text"), (self.advice(), "honey")]
        elif verdict.won:
            parts = [(verdict.words, "mint bold"), (stop.explain, "text")]
        else:
            parts = [
                (verdict.words, "rose bold"),
                hint or ("h gives a hint." * bool(stop.hint), "text"),
            ]
        paragraphs = (self.attempt.standing(), "honey bold"), *parts
        return [line for text, style in paragraphs for line in wrapped(text, style, width)]
