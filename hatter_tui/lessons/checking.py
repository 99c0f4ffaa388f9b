"""Checks a lesson's claims against its runs: on its own seed, and on others."""

from dataclasses import dataclass

from hatter_tui.lessons.claims import Claim, Facts
from hatter_tui.lessons.lesson import Lesson, Page
from hatter_tui.lessons.lesson_run import LessonRun
from hatter_tui.threads import Progress, do_nothing


@dataclass(frozen=True)
class ClaimResult:
    claim: Claim
    on_own_seed: bool
    held: int
    tried: int  # other seeds

    @property
    def holds(self) -> bool:
        return self.on_own_seed and self.held >= self.claim.share * self.tried - 1e-9


@dataclass(frozen=True)
class CheckedPage:
    number: int  # of the page, from 1
    page: Page
    facts: Facts  # on the lesson's own seed
    verdicts: list[ClaimResult]


def check_lesson(lesson: Lesson, seeds: int, progress: Progress = do_nothing) -> list[CheckedPage]:
    lesson_run = LessonRun(lesson)
    pages = [page for page in lesson.pages if page.run]
    takes = {page: [lesson_run.facts(page)] for page in pages}
    for take in range(seeds):
        progress((take + 1) / (seeds + 1))
        for page in pages:
            lesson_run.retake(page)
            if page.claims and not page.exact:
                takes[page].append(lesson_run.facts(page))
    return [
        CheckedPage(
            lesson.pages.index(page) + 1,
            page,
            own,
            [
                ClaimResult(claim, claim.holds(own), sum(map(claim.holds, others)), len(others))
                for claim in page.claims
            ],
        )
        for page, (own, *others) in takes.items()
    ]
