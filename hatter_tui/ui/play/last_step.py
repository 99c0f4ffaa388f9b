"""The play screen's bottom lines: the last step, what the cursor is on, or what went wrong."""

import numpy as np

from hatter_tui.game.controls import Driver
from hatter_tui.learners.agent import NEW
from hatter_tui.levels.layout import Spot
from hatter_tui.text.lines import Line, clipped, width_of, wrapped
from hatter_tui.text.numbers import counted, figure, number
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.ui.play.session import Session

MORE = "… (? shows the rest)"


def title(session: Session) -> str:
    if session.controls.trouble:
        return "Trouble"
    if session.cursor:
        return "Inspect"
    return "Last step" if session.game.steps or session.showing else "Welcome"


def last_step(session: Session, width: int, height: int) -> list[Line]:
    return [clipped(line, width) for line in _lines(session, width, height)]


def _lines(session: Session, width: int, height: int) -> list[Line]:
    step = session.snapshot.explanation
    if session.controls.trouble:
        return wrapped(session.controls.trouble, "rose bold", width)
    if session.cursor:
        return _inspected(session, session.cursor)
    if session.showing:
        words = "No exploring and no learning: the game itself waits."
        return [[(step.move, "text")], [(words, "muted")]]
    if session.too_fast_to_read:
        words, learner = (
            "Too fast to read each step. The - key slows it, and g shows its best play.",
            session.game.run.learner,
        )
        rule = [(learner.rule, "lilac")] if session.every_panel else [(learner.summary, "text")]
        return [[(words, "muted")], rule]
    if not step.move:
        return _welcome(session, width, height)
    if session.is_plain:
        return _watched(session)
    lines = _explained(session, width, height)
    if session.every_panel or not (step.plainly or height > 2):
        return lines
    return [
        lines[0],
        [(step.plainly or step.note, "text")],
        lines[1],
    ]  # the symbols, if there is room


def _move(session: Session) -> Line:
    return [
        (
            session.snapshot.explanation.move,
            "rose bold" if session.fell(session.episode(1)) else "text",
        )
    ]


def _watched(session: Session) -> list[Line]:
    """What the learner made of the person's move, with no symbols."""
    run, position = session.game.run, session.snapshot.position
    words = f"{run.learner.title} is watching."
    if session.snapshot.explanation.updated == (position.last_state, position.last_action):
        rating = number(float(run.agent.report[NEW]))
        words = f"{run.learner.title} is watching, and now rates that move {rating}."
    return [_move(session), [(words, "muted"), (" Space lets it try.", "honey")]]


def _welcome(session: Session, width: int, height: int) -> list[Line]:
    how = (
        f"{session.presenter.how_to_move()}. Space hands over to {session.game.run.learner.title}."
    )
    if session.controls.driver is not Driver.YOU:
        how = "Space takes control back."
    # A long description takes the line of advice, which the key line also gives.
    words = " ".join(session.game.level.description.split())
    return [*wrapped(words, "muted", max(width, 30), height, MORE), [(how, "honey")]]


def _explained(session: Session, width: int, height: int) -> list[Line]:
    run, position, step = session.game.run, session.snapshot.position, session.snapshot.explanation
    move = _move(session)
    update: Line = [(step.rule, "lilac"), ("    " * bool(step.rule) + step.numbers, "text")]
    if step.numbers and (
        run.pending or step.updated != (position.last_state, position.last_action)
    ):
        # The sum is for another step than the one above it, so it keeps its state and action.
        sum_: Line = [("earlier step: ", "lilac"), (step.numbers, "text")]
        choices = [(f"{step.rule}    ", "lilac"), *sum_], sum_
        update = next((each for each in choices if width_of(each) <= width), sum_[1:])
    elif width_of(update) > width and " ← " in step.numbers:
        update[1] = f" = {step.numbers.partition(' ← ')[2]}", "text"
        update = update if width_of(update) <= width else [(step.numbers, "text")]
    if height > 2:
        return [move, update, [(step.note, "muted")]]
    if not step.numbers:
        return [move, [(step.note or step.rule, "muted")]]
    fits = width_of(move) + len(step.note) + 3 <= width
    note = step.note if fits else step.note.partition(":")[0]
    return [[*move, (f" · {note}" * bool(note), "muted")], update]


def _inspected(session: Session, spot: Spot) -> list[Line]:
    level = session.game.level
    name, about, more = session.presenter.describe_spot(spot, session.cards())
    first: Line = [(f"{name} ", "honey bold"), (about, "text")]
    if (state := Scene(level, session.snapshot.position.state).state_at(spot)) is None:
        return [first, [("Nobody acts from here, so it has no value of its own.", "muted")]]
    known, exact = session.knowledge(np.array([state])), session.solution
    if (action := level.layout.action_on(spot)) is None:
        symbol, value, visits = "V", known.values[0], known.visits[0].sum()
    else:
        symbol, value, visits = "Q", known.q[0, action], known.visits[0, action]
    facts = f"{symbol} {figure(value, 9)} (discounted)" if value == value else "untried"
    if session.peeking and exact:
        best = exact.values[state] if action is None else exact.q[state, action]
        facts += f" · {symbol}* {number(best)}"
    return [first, [(f"{facts} · {counted(int(visits), 'visit')}{more}", "muted")]]
