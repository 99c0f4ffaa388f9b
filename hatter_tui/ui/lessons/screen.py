"""One lesson, page by page. PgDn alone gets through it."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import ComposeResult

from hatter_tui.errors import HatterError
from hatter_tui.lessons.experiments.frames import Frame
from hatter_tui.lessons.lesson import Lesson
from hatter_tui.levels.level import GridLayout
from hatter_tui.ui.commands import EVERYWHERE, Command
from hatter_tui.ui.lessons import telling
from hatter_tui.ui.lessons.exhibit import Exhibit
from hatter_tui.ui.lessons.visit import Phase, Visit
from hatter_tui.ui.live import LiveScreen
from hatter_tui.ui.moves import ARROWS, DIGITS, action_of
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing


def _guessing(screen: "LessonScreen") -> bool:
    return screen.visit.phase is Phase.GUESSING


def _guessing_among(count: int) -> Callable[["LessonScreen"], bool]:
    return lambda screen: _guessing(screen) and len(screen.visit.page.choices) == count


def _walking(screen: "LessonScreen") -> bool:
    visit = screen.visit
    return visit.phase is Phase.PLAYING and isinstance(visit.page.level.layout, GridLayout)


def _pulling(screen: "LessonScreen") -> bool:
    return screen.visit.phase is Phase.PLAYING and not _walking(screen)


def _by_chance(screen: "LessonScreen") -> bool:
    return screen.visit.phase is Phase.EXPLAINED and not screen.visit.page.exact


def _forward(screen: "LessonScreen") -> str:
    visit = screen.visit
    if visit.page.run and visit.phase is not Phase.EXPLAINED:
        return {Phase.PLAYING: "play it for me", Phase.RUNNING: "skip ahead"}.get(
            visit.phase, "run it"
        )
    return "finish" if visit.at + 1 == len(visit.lesson.pages) else "next"


class LessonScreen(LiveScreen[bool]):
    """Its result is whether the person reached the end."""

    # fmt: off
    KEYS = (
        *(Command(",".join("1234"[:count]), "guess({key})", "answer", "Answer (or click), and run it", "Predict", _guessing_among(count), f"1-{count}") for count in (2, 3, 4)),
        Command("down,up", "choose({key})", "choose", "Choose an answer; enter runs it", "Predict", _guessing, "↑↓"),
        Command(ARROWS, "move({key})", "move", "Move", "Play", _walking, "←↑↓→"),
        Command(DIGITS, "move({key})", "", "Move as on a keypad, diagonals too", "Play", _walking, "1-9"),
        Command(DIGITS, "move({key})", "pull", "Pull a machine (or click it)", "Play", _pulling, "1-9"),
        Command("pagedown,space,enter", "forward", _forward, "Onward: run, skip to the result, turn the page", "Pages"),
        Command("pageup,backspace", "backward", "back", "Back to the question, or to the page before", "Pages"),
        Command("r", "retake", lambda s: "play again" if s.visit.page.run == "play" else "other seeds", "This page again, on fresh seeds", "Pages", _by_chance),
        Command("escape", "leave", "lessons", "Back to the list of lessons", "App"),
        *EVERYWHERE,
    )
    # fmt: on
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
        self.visit = Visit(lesson)
        self._header = Drawing(partial(telling.header, self.visit), id="header")
        self._exhibit = Exhibit(self.visit.page)
        self._words = Drawing(partial(telling.telling, self.visit), id="words")
        self._drawn: tuple[bool, Frame | None] | None = None

    def about(self) -> str:
        return self.visit.lesson.summary

    def compose(self) -> ComposeResult:
        yield from (self._header, self._exhibit, self._words, KeyLine())

    def on_mount(self) -> None:
        self.draw()
        self.call_after_refresh(self.visit.arrive)

    def on_unmount(self) -> None:
        self.visit.stop()

    def on_resize(self) -> None:
        self.draw()

    def on_click(self, event: events.Click) -> None:
        area = self._words.content_region
        if area.contains(*event.screen_offset) and _guessing(self):
            self.action_guess(telling.choice_at(self.visit, area.width, event.screen_y - area.y))
            self.draw()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if _pulling(self) and event.state == self.visit.play.state and not event.dragged:
            self.visit.move(event.spot[1])
            self.draw()

    def action_guess(self, key: str | int) -> None:
        if 1 <= int(key) <= len(self.visit.page.choices):
            self.visit.guesses[self.visit.page] = int(key)
            self.visit.run()

    def action_choose(self, key: str) -> None:
        page, guesses, down = self.visit.page, self.visit.guesses, key == "down"
        now = guesses.get(page, 0 if down else 1)
        guesses[page] = (now - (0 if down else 2)) % len(page.choices) + 1

    def action_move(self, key: str) -> None:
        self.visit.move(action_of(self.visit.page.level, key))

    def action_forward(self) -> None:
        if not self.visit.forward():
            self.action_leave(True)

    def action_backward(self) -> None:
        if not self.visit.back():
            self.action_leave()

    def action_retake(self) -> None:
        self.visit.retake()

    def action_leave(self, finished: bool = False) -> None:
        if self.is_active:
            self.dismiss(finished)

    def next_frame(self) -> None:
        performance = self.visit.performance
        if not performance or (performance.done, performance.frame) != self._drawn:
            self.draw()
        elif self._drawn and not self._drawn[0]:
            self.wake()

    def draw(self) -> None:
        visit, performance = self.visit, self.visit.performance
        self._drawn = (performance.done, performance.frame) if performance else None
        # Asked first: a run that ends while this draws is drawn again at the next tick.
        if self._drawn and not self._drawn[0]:
            self.wake()
        if performance and performance.error and not isinstance(performance.error, HatterError):
            raise performance.error
        width, height = self.app.size
        edges = 3 if height >= 30 else 1
        self._words.styles.height = telling.rows_needed(visit, max(1, width - 4)) + edges
        self._words.entitle(visit.page.title and f" {visit.page.title} ")
        self._exhibit.show(visit.page, visit.frame)
        self._header.repaint()
        self._words.repaint()
        self.update_keys()
