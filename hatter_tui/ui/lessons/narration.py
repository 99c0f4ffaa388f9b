"""The words of the lesson screen: the line at the top, and the page's own in each phase."""

from hatter_tui.lessons import prose
from hatter_tui.lessons.claims import Facts
from hatter_tui.lessons.lesson import Page
from hatter_tui.text.lines import Line, bar, clip, clipped, left, spread, width_of, wrapped
from hatter_tui.ui.lessons.state import LessonState, Phase

WIDEST = 100  # of a line that is easy to read
_CHIPS = {Phase.RUNNING: "auto/mint", Phase.EXPLAINED: "auto/lilac", Phase.READING: "auto/lilac"}


def header(state: LessonState, width: int, height: int) -> list[Line]:
    count, (right, guessed) = len(state.lesson.pages), state.tally
    chip = f" {state.phase.value} ", f"{_CHIPS.get(state.phase, 'coal/spot')} bold"
    where: Line = [(f"page {state.at + 1} of {count} ", "text/floor2")]
    name = clip(state.lesson.title, width - width_of([chip, *where]) - 4)
    start: Line = [(f" {name}  ", "honey/floor2 bold"), chip]
    extras = [f"{right} of {guessed} right"] * bool(guessed)
    extras += [f"seed {state.lesson_run.seed(state.page)}"] * bool(
        state.lesson_run.take(state.page)
    )
    for extra in extras:
        if width_of(start + where) + len(extra) + 4 <= width:
            where.insert(0, (f"{extra} · ", "muted/floor2"))
    return [spread(start, where, width, "/floor2")]


def rows_needed(state: LessonState, width: int) -> int:
    """The same in every phase, as far as can be known, so that the boards keep still."""
    page, width = state.page, min(width, WIDEST)
    guess = dict.fromkeys(prose.BLANK.findall(page.explain), "000")
    after = len(prose.lines_of(page.explain, width, guess)) + bool(page.ask)
    return max(len(_before(page, None, width)), after, len(_now(state, width)), 3)


def page_words(state: LessonState, width: int, height: int) -> list[Line]:
    margin = " " * ((width - min(width, WIDEST)) // 2)
    return [[(margin, ""), *line] for line in _now(state, min(width, WIDEST))]


def choice_at(state: LessonState, width: int, y: int) -> int:
    """The number of the choice on a line, which is out of range on any other line."""
    return y - len(_before(state.page, None, min(width, WIDEST))) + len(state.page.choices) + 1


def _now(state: LessonState, width: int) -> list[Line]:
    page, playback, guess = state.page, state.playback, state.guesses.get(state.page)
    if playback is None:
        return _before(page, guess, width)
    frame = playback.frame
    if playback.trouble:
        return wrapped(playback.trouble, "rose", width)
    if playback.done and frame and frame.facts is not None:
        verdict = [_verdict(page, guess, width)] if page.ask else []
        told = _prose(page.explain, "text", width, frame.facts)
        return [*verdict, *told, *_exceptions(page, frame.facts, width)]
    lines = _prose(page.text, "muted", width) + _prose(page.ask, "text bold", width)
    if guess:
        lines.append(clipped([("You said: ", "muted"), (page.choices[guess - 1], "honey")], width))
    if frame is None:
        waiting = "The kettle is on: the first run of a learner takes a few seconds to compile."
        return lines + _prose(waiting if page.learns else "Working…", "muted", width)
    return [*lines, bar(frame.share, width, "mint")]


def _before(page: Page, guess: int | None, width: int) -> list[Line]:
    lines = _prose(page.text, "text", width) + _prose(page.ask, "text bold", width)
    for number, choice in enumerate(page.choices, 1):
        if number == guess:
            lines.append([(left(f"▸ {number}  {choice}", width), "coal/spot bold")])
        else:
            lines.append(clipped([(f"  {number}  ", "honey bold"), (choice, "text")], width))
    return lines


def _verdict(page: Page, guess: int | None, width: int) -> Line:
    said = {None: ("Answer: ", "lilac bold"), page.answer: ("✓ Quite right. ", "mint bold")}
    opening = said.get(guess, ("✗ Not so. Answer: ", "rose bold"))
    return clipped([opening, (page.choices[(page.answer or 1) - 1], "text bold")], width)


def _exceptions(page: Page, facts: Facts, width: int) -> list[Line]:
    """The words were written beforehand, so a run that belies them must say so."""
    failed = [str(claim) for claim in page.claims if not claim.holds(facts)]
    said = (
        f"Curiouser and curiouser! In this run it is not true that {failed[0]}." if failed else ""
    )
    return _prose(said, "rose", width)


def _prose(text: str, style: str, width: int, facts: Facts | None = None) -> list[Line]:
    return [
        [(piece, "honey bold" if is_fact else style) for piece, is_fact in line]
        for line in prose.lines_of(text, width, facts)
    ]
