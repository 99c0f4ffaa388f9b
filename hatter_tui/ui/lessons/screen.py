"""The lesson screen: one lesson, page by page. PgDn alone gets through it."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import ComposeResult

from hatter_tui.lessons.lesson import Lesson
from hatter_tui.ui.base.commands import EVERYWHERE, Command, only_when
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.live_screen import LiveScreen
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.boards.clock import Clock
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.ui.kinds.registry import move_commands, presenter_of
from hatter_tui.ui.lessons import narration
from hatter_tui.ui.lessons.display import PageDisplay
from hatter_tui.ui.lessons.state import LessonState, Phase


def _guessing(screen: "LessonScreen") -> bool:
    return screen.state.phase is Phase.GUESSING


def _guessing_among(count: int) -> Callable[["LessonScreen"], bool]:
    return lambda screen: _guessing(screen) and len(screen.state.page.choices) == count


def _by_chance(screen: "LessonScreen") -> bool:
    return screen.state.phase is Phase.EXPLAINED and not screen.state.page.exact


def _forward(screen: "LessonScreen") -> str:
    state = screen.state
    if state.page.run and state.phase is not Phase.EXPLAINED:
        return {Phase.PLAYING: "play it for me", Phase.RUNNING: "skip ahead"}.get(
            state.phase, "run it"
        )
    return "finish" if state.at + 1 == len(state.lesson.pages) else "next"


class LessonScreen(LiveScreen[bool]):
    """Its result is whether the person reached the end."""

    # fmt: off
    KEYS = (
        *(Command(",".join("1234"[:count]), "guess({key})", "answer", "Answer (or click), and run it", "Predict", _guessing_among(count), f"1-{count}") for count in (2, 3, 4)),
        Command("down,up", "choose({key})", "choose", "Choose an answer; enter runs it", "Predict", _guessing, "↑↓"),
        *only_when(lambda s: s.state.phase is Phase.PLAYING, move_commands()),
        Command("pagedown,space,enter", "forward", _forward, "Onward: run, skip to the result, turn the page", "Pages"),
        Command("pageup,backspace", "backward", "back", "Back to the question, or to the page before", "Pages"),
        Command("r", "state.retake", lambda s: "play again" if s.state.page.run == "play" else "other seeds", "This page again, on fresh seeds", "Pages", _by_chance),
        Command("escape", "close", "lessons", "Back to the list of lessons", "App"),
        *EVERYWHERE,
    )
    # fmt: on
    TOPICS = ("Board", "Curve")
    DEFAULT_CSS = """
    LessonScreen #header { height: 1; }
    LessonScreen #words {
        max-height: 60%; padding: 0 2; border-top: solid $primary;
        border-title-color: $primary; border-title-style: bold;
    }
    LessonScreen.roomy #words { padding: 1 2; border-title-align: center; }
    """
    VERTICAL_BREAKPOINTS = [(0, "usual"), (30, "roomy")]  # noqa: RUF012

    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self.state = LessonState(lesson, self.wake, self.report)
        self.clock = Clock(self, self.state.move, lambda: self.state.phase is Phase.PLAYING)
        self._display = PageDisplay(self.state.page, self.clock)
        self._words = Drawing(partial(narration.page_words, self.state), id="words")

    @property
    def presenter(self) -> Presenter:
        return presenter_of(self.state.page.level)

    def about(self) -> str:
        return self.state.lesson.summary

    def compose(self) -> ComposeResult:
        yield Drawing(partial(narration.header, self.state), "header")
        yield from (self._display, self._words, KeyLine())

    def on_mount(self) -> None:
        self.call_after_refresh(self.state.arrive)

    def on_unmount(self) -> None:
        self.state.stop()

    def on_click(self, event: events.Click) -> None:
        area = self._words.content_region
        if area.contains(*event.screen_offset) and _guessing(self):
            self.action_guess(narration.choice_at(self.state, area.width, event.screen_y - area.y))
            self.draw()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.state.phase is Phase.PLAYING:
            self.state.move(event.action_in(self.state.play.state))
            self.draw()

    def action_guess(self, key: str | int) -> None:
        if 1 <= int(key) <= len(self.state.page.choices):
            self.state.guesses[self.state.page] = int(key)
            self.state.run()

    def action_choose(self, key: str) -> None:
        page, guesses, down = self.state.page, self.state.guesses, key == "down"
        now = guesses.get(page, 0 if down else 1)
        guesses[page] = (now - (0 if down else 2)) % len(page.choices) + 1

    def action_move(self, key: str) -> None:
        if (action := self.presenter.action_for(key, self.state.play.state)) is not None:
            self.clock.press(action)

    def action_forward(self) -> None:
        if not self.state.forward():
            self.action_close(True)

    def action_backward(self) -> None:
        if not self.state.back():
            self.action_close()

    def draw(self) -> None:
        state, (width, height) = self.state, self.app.size
        edges = 3 if height >= 30 else 1
        self._words.styles.height = narration.rows_needed(state, max(1, width - 4)) + edges
        self._words.set_title(state.page.title and f" {state.page.title} ")
        self._display.show(state.page, state.frame)
        super().draw()
