"""The state of the lesson screen: its page, the guesses so far, and what each key does next."""

from collections.abc import Callable
from enum import Enum
from functools import partial

from hatter_tui.lessons.experiments.frames import Frame
from hatter_tui.lessons.experiments.learning import warm_up
from hatter_tui.lessons.experiments.playing import Play
from hatter_tui.lessons.lesson import Lesson, Page
from hatter_tui.lessons.lesson_run import LessonRun
from hatter_tui.threads import OnError, in_background
from hatter_tui.ui.lessons.playback import Playback


class Phase(Enum):
    READING = "Read"
    GUESSING = "Predict"
    PLAYING = "You are driving"
    RUNNING = "Running"
    EXPLAINED = "Result"


class LessonState:
    def __init__(self, lesson: Lesson, on_change: Callable[[], object], on_error: OnError) -> None:
        self._listeners = on_change, on_error
        self.lesson, self.lesson_run = lesson, LessonRun(lesson)
        self.at = 0
        self.guesses: dict[Page, int] = {}  # from 1
        self._answered: set[Page] = set()  # pages whose result was shown, and then left
        self._playbacks: dict[Page, Playback] = {}

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.at]

    @property
    def playback(self) -> Playback | None:
        return self._playbacks.get(self.page)

    @property
    def play(self) -> Play:
        return self.lesson_run.play(self.page)

    @property
    def phase(self) -> Phase:
        if self.playback:
            return Phase.EXPLAINED if self.playback.done else Phase.RUNNING
        if self.page.run == "play":
            return Phase.PLAYING
        return (
            Phase.GUESSING if self.page.ask and not self.is_answered(self.page) else Phase.READING
        )

    @property
    def frame(self) -> Frame | None:
        shown = self.playback.frame if self.playback else None
        return shown or (self.play.frame() if self.page.run == "play" else None)

    @property
    def tally(self) -> tuple[int, int]:
        """Right guesses, and all those whose result has been seen."""
        marks = [
            said == page.answer for page, said in self.guesses.items() if self.is_answered(page)
        ]
        return sum(marks), len(marks)

    def is_answered(self, page: Page) -> bool:
        """Once its answer has been shown, a guess stands."""
        playback = self._playbacks.get(page)
        return page in self._answered or bool(playback and playback.done)

    def arrive(self) -> None:
        if self.page.run == "play" and self.play.over and not self.playback:
            self.run()
        in_background(partial(warm_up, self.page))

    def run(self) -> None:
        self.stop()
        self._playbacks[self.page] = Playback(
            partial(self.lesson_run.frames, self.page), *self._listeners
        )

    def stop(self) -> None:
        if self.is_answered(self.page):
            self._answered.add(self.page)
        if playback := self._playbacks.pop(self.page, None):
            playback.close()

    def forward(self) -> bool:
        """Run, then skip to the result, then turn the page. False past the last."""
        if self.page.run and not self.playback:
            self.run()
        elif self.playback and not (self.playback.done or self.playback.hurried):
            self.playback.hurry()
        else:
            return self._turn(1)
        return True

    def back(self) -> bool:
        """From a result to its question, and then to the page before. False past the first."""
        if self.playback and not (self.page.run == "play" and self.play.over):
            self.stop()
            return True
        return self._turn(-1)

    def move(self, action: int | None) -> None:
        if action is not None:
            self.play.move(action)
        if self.play.over:
            self.run()

    def retake(self) -> None:
        self.stop()
        self.lesson_run.retake(self.page)
        if self.page.run != "play":
            self.run()

    def _turn(self, by: int) -> bool:
        if self.phase is Phase.RUNNING:
            self.stop()
        if not 0 <= self.at + by < len(self.lesson.pages):
            return False
        self.at += by
        if by > 0:  # what was played before it may have changed
            self.stop()
        self.arrive()
        return True
