"""The play screen's top two lines: who drives and how; the aim, the story or the timeline."""

from rich.cells import cell_len

from hatter_tui.game.controls import Driver
from hatter_tui.game.explain import rates_now
from hatter_tui.game.pacer import TURBO, speed_words
from hatter_tui.levels.deals import deal_named
from hatter_tui.text.lines import Line, Span, clip, spread, width_of
from hatter_tui.text.numbers import counted, number
from hatter_tui.ui.base.painted import title_bar
from hatter_tui.ui.boards.story_line import story_line
from hatter_tui.ui.play.remarks import again, remark
from hatter_tui.ui.play.scrubbing import slider
from hatter_tui.ui.play.session import Session

_RATES = {"ε": "exploring", "τ": "exploring", "c": "curiosity", "α": "step size", "γ": "discount"}


def header(session: Session, width: int, height: int) -> list[Line]:
    game, status = session.game, _status(session, width)
    taken = cell_len(game.level.name) + 3 + width_of(status)
    facts = [f"{game.level.episode_word} {game.run.episodes + 1:,}", *_rates(session)]
    while facts and taken + len(" · ".join(facts)) + 2 > width:
        facts.pop()
    top = title_bar(game.level.name, status, [(" · ".join(facts) + " ", "text/floor2")], width)
    return [top, _second_line(session, width)]


def _status(session: Session, width: int) -> Line:
    controls, status = session.controls, [_driver(session)]
    speed = speed_words(TURBO if controls.speed == TURBO else controls.pace)
    if controls.episodes_left is not None:
        speed = f"{counted(controls.episodes_left, session.game.level.episode_word)} to go"
    elif controls.rising and controls.driver is Driver.LEARNER and controls.moving:
        speed += ", rising"
    if controls.driver is not Driver.YOU or not controls.automatic:
        whose = "learner: " if controls.driver is Driver.YOU else ""
        status.append((f" {whose}{speed} ", "muted/floor2"))
    elif session.presenter.pace:
        timed = "real time" if session.clock.running else "a key starts the clock"
        mode = "turn by turn" if session.clock.in_turns else timed
        status.append((f" {mode} ", "muted/floor2"))
    if session.too_fast_to_read and controls.speed == TURBO and session.pace > 0:
        rate = f"{session.pace / 1e6:.1f} M" if session.pace > 1e6 else f"{session.pace:,.0f}"
        status.append((f"{rate} steps/s " if width >= 100 else "", "muted/floor2"))
    return status


def _rates(session: Session) -> list[str]:
    """With every panel on, symbols alone leave room for all of them."""
    rates = rates_now(session.game.run) | {"γ": session.game.level.world.gamma}
    return [
        f"{symbol} {number(value, 3)}"
        if session.every_panel
        else f"{_RATES[symbol]} ({symbol}) {number(value, 2)}"
        for symbol, value in rates.items()
        if not session.is_plain
    ]


def _second_line(session: Session, width: int) -> Line:
    controls = session.controls
    if session.rewound:
        return slider(controls.timeline, width)
    if session.mistake:
        return [(clip(f" Not reloaded: {session.mistake}", width), "rose bold")]
    said = [(f"“{remark(session)}” ", "lilac italic")]
    if controls.driver is Driver.LEARNER:
        if not session.shows_evaluation:
            said = [("x", "honey bold"), (" measures its plan ", "muted")]
        return spread(story_line(session.story(), " (l)"), said, width)
    waiting = session.own_finish and not session.shows_next_start
    words = again(session) if waiting else session.presenter.aim()
    if session.own_finish and deal_named(session.game.level.source.stem):
        words, said = (
            session.results.line(session.par),
            [("y", "honey bold"), (" copies it ", "muted")],
        )
    elif (last := session.reviewable) and not session.own_finish and controls.driver is Driver.YOU:
        said = [(f"Last {session.game.level.episode_word}: {number(last.score)} · ", "muted")]
        said += [("w", "honey bold"), (" reviews it ", "muted")]
    return spread([(f" {words}", "text")], said, width)


def _driver(session: Session) -> Span:
    controls, title = session.controls, clip(session.game.run.learner.title, 20)
    who = {
        Driver.LEARNER: title,
        Driver.SHOWING: "The greedy policy",
        Driver.SOLVED: "The solved policy",
    }
    if session.worker.busy and not session.clock.running:
        return " Working… ", "auto/lilac bold"
    if controls.paused:
        return f" {who.get(controls.driver, 'You')} · paused ", "auto/lilac bold"
    if controls.driver is Driver.YOU:
        return " You are driving ", "coal/spot bold"
    return f" {who[controls.driver]} is driving ", "auto/mint bold"
