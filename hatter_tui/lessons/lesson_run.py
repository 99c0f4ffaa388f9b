"""One run through a lesson: its seeds, what the person has played, and its experiments."""

from collections.abc import Iterator

from hatter_tui.lessons.claims import Facts
from hatter_tui.lessons.experiments import learning, offline, planning
from hatter_tui.lessons.experiments.frames import Frame, Job
from hatter_tui.lessons.experiments.playing import Play
from hatter_tui.lessons.lesson import Lesson, Page
from hatter_tui.threads import Progress, do_nothing

_KINDS = {
    "solve": planning.solve,
    "dp": planning.sweep,
    "train": learning.train,
    "predict": learning.predict,
}


class LessonRun:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._plays: dict[Page, Play] = {}
        self._takes: dict[Page, int] = {}

    def seed(self, page: Page) -> int:
        """Each take's runs follow on from the seeds of the take before."""
        return int(self.lesson.seed + self.take(page) * page.options.get("runs", 1))

    def take(self, page: Page) -> int:
        return self._takes.get(page, 0)

    def retake(self, page: Page) -> None:
        """The same page on fresh seeds."""
        self._takes[page] = self.take(page) + 1
        self._plays.pop(page, None)

    def play(self, page: Page) -> Play:
        if page not in self._plays:
            self._plays[page] = Play(page, self.seed(page))
        return self._plays[page]

    def frames(
        self, page: Page, progress: Progress = do_nothing, *, watched: bool = True
    ) -> Iterator[Frame]:
        """Runs a page as they are asked for. Whether it is `watched` changes no fact."""
        job = Job(page, self.seed(page), progress, watched)
        if page.run == "play":
            return self.play(page).finish(job)
        if page.run == "fit":
            earlier = self.lesson.pages[: self.lesson.pages.index(page)]
            played = [each for each in earlier if each.run == "play" and each.level is page.level]
            return offline.fit(job, [self.play(each) for each in played])
        return _KINDS[str(page.run)](job)

    def facts(self, page: Page) -> Facts:
        found: Facts = {}
        for frame in self.frames(page, watched=False):
            found = frame.facts or found
        return found
