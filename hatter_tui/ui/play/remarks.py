"""The banner at an episode's end, and the Hatter's remarks."""

from hatter_tui.game.controls import Driver
from hatter_tui.game.game import UNSCORED, YOU
from hatter_tui.game.pacer import TURBO
from hatter_tui.game.records import star_text
from hatter_tui.text.lines import Span
from hatter_tui.text.numbers import number
from hatter_tui.ui.play.session import Session

_SAYINGS = {
    "welcome": ("Sit down! There is plenty of room.",),
    "riding": ("Mind the china.", "Steady does it.", "Not a drop, if you please."),
    "walking": ("Mind the china.", "Do keep up: the tea is cooling.", "One foot, then another."),
    "fell": ("That was my best china!", "Down is not a short cut.", "Another cup. Another!"),
    "poured": ("Take some more tea.", "A fine cup. Was it a wise one?", "Clean cup! Move down!"),
    "dry": ("You can't take less than none.", "No tea. But look where you are."),
    "won": ("Butter couldn't have done better.",),
    "done": ("Again! It is always six o'clock.", "Time will allow another."),
    "watching": ("It learns by spilling.", "Mad, but there is method in it."),
    "turbo": ("Who has been winding my watch?",),
    "peeking": ("Peeking! How very sensible.",),
    "showing": ("No guessing now. Only what it knows.",),
}


def remark(session: Session) -> str:
    sayings, controls = _SAYINGS[_mood(session)], session.controls
    turn = session.game.steps // 5 if controls.driver is Driver.YOU else controls.speed // 7
    return sayings[turn % len(sayings)]


def banner(session: Session) -> Span | None:
    par = "" if session.par is None else f" ({session.par_word} {number(session.par, 1)})"
    if (showing := session.showing) and showing.over:
        if showing.score is None:
            return "The greedy policy goes in circles: it has more to learn.", "auto/rose bold"
        return f"The greedy policy scored {number(showing.score)}{par}.", "auto/mint bold"
    if (
        session.controls.moving
        or session.shows_next_start
        or not (finished := session.just_finished)
    ):
        return None
    fell = session.fell(session.episode(1))
    won = finished.ended or session.game.level.world.scored_by_steps
    over = "Fallen!" if fell else "Tea is served!" if won else "Time is up!"
    if finished.ended and not (fell or session.game.level.world.is_repeatable):
        over = "It is over."  # another's simulator does not say whether an ending is a good one
    over, color = session.presenter.ending(session.game.position.last_outcome) or (
        over,
        "rose" if fell else "spot",
    )
    if finished.player == YOU:
        words = f"{over} You scored {number(finished.score)}{par}. {_result(session)}"
    elif finished.player == UNSCORED:
        words = f"{over} The level was edited on the way, so this one is not scored."
    else:
        words = f"{over} It scored {number(finished.score)}{par}. {again(session)}"
    return words, f"auto/{color} bold"


def again(session: Session) -> str:
    if session.controls.driver is not Driver.YOU:
        return "p goes on."
    return f"{session.presenter.VERB} to play again."


def _result(session: Session) -> str:
    results, words = session.results, []
    if results.finished == session.game.finished:
        words += [] if results.stars is None else [star_text(results.stars)]
        words += ["New best!"] if results.new_best and results.stars != 0 else []
    return " ".join(words + ["enter: review"] * bool(session.reviewable))


def _mood(session: Session) -> str:
    controls, position = session.controls, session.game.position
    if session.showing:
        return "showing"
    if controls.driver is not Driver.YOU:
        return "turbo" if controls.speed == TURBO else "watching"
    if session.fell(session.episode(2)):
        return "fell"
    if finished := session.just_finished:
        return "won" if session.par is not None and finished.score >= session.par - 1e-9 else "done"
    if session.peeking:
        return "peeking"
    if not position.episode_steps:
        return "welcome"
    if session.game.level.world.simulator:
        return "riding"
    cup = "poured" if position.last_reward > 0 else "dry"
    return cup if session.presenter.counts_cups else "walking"
