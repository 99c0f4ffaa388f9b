"""The last step in words, and its update with the numbers that the rule itself reported."""

from typing import NamedTuple

from hatter_tui.engine.loop import NONE
from hatter_tui.engine.run import Run
from hatter_tui.learners import actors
from hatter_tui.learners.actors import ACTORS, exploration
from hatter_tui.learners.agent import ACTION, ALPHA, DISCOUNT, NEW, NEXT_VALUE, OLD, REWARD, STATE
from hatter_tui.learners.learner import Timing
from hatter_tui.levels.level import Level
from hatter_tui.settings import SETTINGS
from hatter_tui.settings.schedule import rate
from hatter_tui.text.numbers import counted, number

PLAIN_WIDTH = 78  # of a sentence, so that it fits 80 columns
_WHY = {
    actors.GREEDY: "its best guess, greedy",
    actors.EXPLORING: "exploring",
    actors.UNTRIED: "trying what is untried",
    actors.PLANNED: "planned",
    actors.OWN: "its own choice",
}


class Explanation(NamedTuple):
    move: str  # east from r2c3 (greedy), paid -1
    rule: str  # Q ← Q + α(r + γ max Q′ − Q)
    numbers: str  # Q(r2c3, east) ← -8.96 + 0.5 × (…) = -8.98, or empty if nothing was updated
    note: str  # what is pending or waiting, or what else the method did
    updated: tuple[int, int] | None  # the state and action to light up
    plainly: str = ""  # the update with no symbols


def explain(level: Level, run: Run, given: str = "yours") -> Explanation:
    """`given` is the word for a move that the learner did not choose."""
    position, report = run.position, run.agent.report.tolist()
    if position.last_outcome == NONE:
        return Explanation("", run.learner.rule, "", "", None)
    action = level.action_labels(position.last_state)[position.last_action]
    why = ", ".join([_why(run, given), *level.layout.happenings(position.last_outcome)])
    where = f"{level.layout.words.at} {level.state_label(position.last_state, position.last_point)}"
    paid = number(position.last_reward)
    move = f"{level.layout.words.before_action}{action} {where} ({why}), paid {paid}"
    pair = int(report[STATE]), int(report[ACTION])
    # While it plays on, the state and the action may be of two updates.
    if pair[0] < 0 or pair[1] >= level.world.n_actions[pair[0]]:
        return Explanation(move, run.learner.rule, "", _note(run), None)
    numbers, plainly = _numbers(level, run, pair, report), _plainly(run, pair, report)
    return Explanation(move, run.learner.rule, numbers, _note(run), pair, plainly)


def rates_now(run: Run) -> dict[str, float]:
    """ε (or τ, or c) and α as they stand here and now, by symbol."""
    position, name = run.position, ACTORS[run.settings.get("actor", run.learner.actor)][1]
    row = run.agent.approximator.rows_of(position.state, position.last_state)[0]
    found = {SETTINGS[name].symbol or name: exploration(run.agent, row)}
    if run.learner.chooses_itself and name not in run.settings:
        found = {}
    if "alpha" in run.settings:
        updates = max(1, run.agent.updates[position.last_state, position.last_action])
        found["α"] = rate(run.agent.alpha, run.episodes, updates)
    return found


def _why(run: Run, given: str) -> str:
    position = run.position
    if position.last_why == actors.YOURS:
        return given
    visits = run.agent.visits[position.last_state]
    first_try = visits[position.last_action] == 1 and visits.sum() > 1
    by_table = run.agent.actor != actors.FIXED and not run.linear
    if position.last_why == actors.GREEDY and first_try and by_table:
        return "untried, so it still looks best"
    return _WHY[position.last_why]


def _numbers(level: Level, run: Run, pair: tuple[int, int], report: list[float]) -> str:
    old, new, reward = (number(report[at]) for at in (OLD, NEW, REWARD))
    state, action = level.world.state_names[pair[0]], level.action_labels(pair[0])[pair[1]]
    state = "s" if level.world.is_continuous else state  # a point, and not its whole cell
    name = f"V({state})" if run.learner.estimates == "V" else f"Q({state}, {action})"
    if not run.learner.builtin:  # a student's rule does not report its target
        return f"{name} went from {old} to {new}"
    target = reward
    if run.learner.bootstraps:
        target += f" + {number(report[DISCOUNT], 3)} × {number(report[NEXT_VALUE])}"
    less_old = f"+ {old[1:]}" if old.startswith("-") else f"− {old}"
    return f"{name} ← {old} + {number(report[ALPHA], 3)} × ({target} {less_old}) = {new}"


def _plainly(run: Run, pair: tuple[int, int], report: list[float]) -> str:
    old, new, reward, later = (number(report[at], 1) for at in (OLD, NEW, REWARD, NEXT_VALUE))
    last = pair == (run.position.last_state, run.position.last_action) and not run.pending
    what = (
        f"{'that' if last else 'an earlier'} {'place' if run.learner.estimates == 'V' else 'move'}"
    )
    because = f"It got {reward}" + f" and expects {later} more" * run.learner.bootstraps
    change = f"nudges {what} from {old} to {new}" if new != old else f"leaves {what} at {new}"
    if not run.learner.builtin:
        return f"It {change}."
    words = f"{because}, so it {change}."
    return words if len(words) <= PLAIN_WIDTH else f"{because}, so {what} goes {old} → {new}."


def _note(run: Run) -> str:
    if run.pending:
        waiting = "pending: its update waits for its next move, a′"
        word, marked = run.marks()
        return f"{waiting}; {len(marked)} {word}" if word else waiting
    if run.refitter:
        return f"sample kept; the next fit is in {run.refitter.steps_to_next(run.steps):,} steps"
    if run.learner.timing is Timing.PLANNING and run.position.last_why == actors.YOURS:
        return "it plans only for its own moves"
    if run.learner.timing is Timing.EACH_EPISODE and run.position.open:
        if cut := run.settings.get("cut_after"):
            return f"no update until the episode is over, or the cut after {counted(cut, 'step')}"
        return "no update until the episode is over and its return G is known"
    return run.learner.remark.format_map(run.settings)
