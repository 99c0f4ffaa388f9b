"""The play screen's top two lines: who drives and how; the aim, or the timeline after a rewind."""

from rich.cells import cell_len

from hatter_tui.game.controls import DEFAULT_SPEED, Driver
from hatter_tui.game.explain import rates_now
from hatter_tui.game.pacer import TURBO, speed_words
from hatter_tui.text.lines import Line, Span, clip, spread, width_of
from hatter_tui.text.numbers import counted, number
from hatter_tui.ui.base.painted import title_bar
from hatter_tui.ui.play.remarks import again, remark
from hatter_tui.ui.play.scrubbing import slider
from hatter_tui.ui.play.session import Session


def header(session: Session, width: int, height: int) -> list[Line]:
    game, controls = session.game, session.controls
    speed = speed_words(TURBO if controls.speed == TURBO else min(controls.speed, controls.pace))
    if controls.episodes_left is not None:
        speed = f"{counted(controls.episodes_left, session.game.level.episode_word)} to go"
    status: Line = [_driver(session)]
    if controls.driver is not Driver.YOU or controls.speed != DEFAULT_SPEED:
        whose = "learner: " if controls.driver is Driver.YOU else ""
        status.append((f" {whose}{speed} ", "muted/floor2"))
    if session.too_fast_to_read and controls.speed == TURBO and session.pace > 0:
        rate = f"{session.pace / 1e6:.1f} M" if session.pace > 1e6 else f"{session.pace:,.0f}"
        status.append((f"{rate} steps/s " if width >= 100 else "", "muted/floor2"))
    taken = cell_len(game.level.name) + 3 + width_of(status)
    rates = rates_now(game.run) | {"γ": game.level.world.gamma}
    facts = [f"{session.game.level.episode_word} {game.run.episodes + 1:,}"]
    facts += [f"{symbol} {number(value, 3)}" for symbol, value in rates.items()]
    while facts and taken + len(" · ".join(facts)) + 2 > width:
        facts.pop()
    top = title_bar(game.level.name, status, [(" · ".join(facts) + " ", "text/floor2")], width)
    if session.rewound:
        return [top, slider(controls.timeline, width)]
    if session.mistake:
        return [top, [(clip(f" Not reloaded: {session.mistake}", width), "rose bold")]]
    words = again(session) if session.own_finish else session.presenter.aim()
    said = [(f"“{remark(session)}” ", "lilac italic")]
    if (last := session.reviewable) and not session.own_finish and controls.driver is Driver.YOU:
        said = [(f"Last {session.game.level.episode_word}: {number(last.score)} · ", "muted")]
        said += [("w", "honey bold"), (" reviews it ", "muted")]
    return [top, spread([(f" {words}", "text")], said, width)]


def _driver(session: Session) -> Span:
    controls, title = session.controls, clip(session.game.run.learner.title, 20)
    who = {
        Driver.LEARNER: title,
        Driver.SHOWING: "The greedy policy",
        Driver.SOLVED: "The solved policy",
    }
    if session.worker.busy:
        return " Working… ", "auto/lilac bold"
    if controls.paused:
        return f" {who.get(controls.driver, 'You')} · paused ", "auto/lilac bold"
    if controls.driver is Driver.YOU:
        return " You are driving ", "coal/spot bold"
    return f" {who[controls.driver]} is driving ", "auto/mint bold"
