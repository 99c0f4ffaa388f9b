"""The two lines at the top: who drives and how; the aim, or the timeline after a rewind."""

from bisect import bisect_left

from hatter_tui.game.controls import TURBO, Driver
from hatter_tui.game.explain import number, rates_now
from hatter_tui.ui.play.remarks import aim, episode_word, remark
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.text import Line, Span, clip, spread, width_of

SLIDER_AT = 10  # the column at which the timeline begins


def header(session: Session, width: int, height: int) -> list[Line]:
    game, controls = session.game, session.controls
    speed = "turbo" if controls.speed == TURBO else f"{controls.speed:,} steps/s"
    status: Line = [_driver(session), (f" {speed} ", "muted/floor2")]
    if session.racing and controls.speed == TURBO and session.pace > 0:
        rate = f"{session.pace / 1e6:.1f} M" if session.pace > 1e6 else f"{session.pace:,.0f}"
        status.append((f"{rate} steps/s " if width >= 100 else "", "muted/floor2"))
    name = clip(game.level.name, width - width_of(status) - 3)
    start: Line = [(f" {name}  ", "honey/floor2 bold"), *status]
    rates = rates_now(game.run) | {"γ": game.level.world.gamma}
    facts = [f"{episode_word(session)} {game.run.episodes + 1:,}"]
    facts += [f"{symbol} {number(value, 3)}" for symbol, value in rates.items()]
    while facts and width_of(start) + len(" · ".join(facts)) + 2 > width:
        facts.pop()
    top = spread(start, [(" · ".join(facts) + " ", "text/floor2")], width, "/floor2")
    if session.rewound:
        return [top, _timeline(session, width)]
    said = [(f"“{remark(session)}” ", "lilac italic")]
    return [top, spread([(f" {aim(session)}", "text")], said, width)]


def stage_at(session: Session, x: int, width: int) -> int:
    """The step that a click on the timeline means."""
    stages = session.controls.timeline.stages()
    share = min(max((x - SLIDER_AT) / max(1, _slider_width(width) - 1), 0), 1)
    if len(stages) < 8:
        return round(stages[0] + share * (stages[-1] - stages[0]))
    return stages[round(share * (len(stages) - 1))]


def _driver(session: Session) -> Span:
    controls, title = session.controls, clip(session.game.run.learner.title, 20)
    who = {Driver.LEARNER: title, Driver.SHOWING: "Greedy run", Driver.SOLVED: "The solved policy"}
    if session.errands.busy:
        return " Working… ", "auto/lilac bold"
    if controls.paused:
        return f" {who.get(controls.driver, 'You')} · paused ", "auto/lilac bold"
    if controls.driver is Driver.YOU:
        return " You are driving ", "coal/spot bold"
    return f" {who[controls.driver]} is driving ", "auto/mint bold"


def _slider_width(width: int) -> int:
    return max(2, width - SLIDER_AT - 36)


def _timeline(session: Session, width: int) -> Line:
    stages, step, length = (
        session.controls.timeline.stages(),
        session.game.steps,
        _slider_width(width),
    )
    share = bisect_left(stages, step) / max(1, len(stages) - 1)
    if len(stages) < 8:
        share = (step - stages[0]) / max(1, stages[-1] - stages[0])
    at = round(min(max(share, 0), 1) * (length - 1))
    return [
        (" Rewound".ljust(SLIDER_AT), "lilac bold"),
        ("━" * at + "●", "lilac"),
        ("─" * (length - 1 - at), "line"),
        (f" step {step:,} of {stages[-1]:,}", "text"),
    ]
