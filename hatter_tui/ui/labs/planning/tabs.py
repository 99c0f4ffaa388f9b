"""The planning lab's panels: the method, the picked state, the last backup and the error."""

import numpy as np

from hatter_tui.solvers.stepwise import Backup
from hatter_tui.text.braille import Series
from hatter_tui.text.chart import log_chart
from hatter_tui.text.lines import Line, bar, clipped, notice, spread, window
from hatter_tui.text.numbers import counted, number
from hatter_tui.ui.labs.drawing import lab_tab, number_table
from hatter_tui.ui.labs.planning.model import TITLES, PlanningModel

_SHORT = dict(zip(TITLES, ("value", "policy", "async"), strict=True))


def _method(model: PlanningModel, state: int, width: int, height: int) -> list[Line]:
    dp, phase = model.dp, model.last.phase if model.last else ""
    lines: list[Line] = [
        [(f" ● {title}", "honey bold") if method == dp.method else (f" ○ {title}", "muted")]
        for method, title in model.titles.items()
    ]
    both = phase in ("sweep", "backup") or (model.by_hand and phase == "improvement")
    halves = {"evaluate V": both or "evaluation" in phase, "improve π": both or "improve" in phase}
    evaluate, improve = (
        (f"▸{name} ", "auto/mint bold") if lit else (f" {name} ", "muted/floor2")
        for name, lit in halves.items()
    )
    right = (model.solution.best | (dp.policy == 0)).all(axis=1).mean()
    facts: list[Line] = [
        [(" ", ""), evaluate, (" + " if both else " ⇄ ", "muted"), improve],
        [
            (" π is optimal in ", "muted"),
            (f"{np.floor(100 * right):.0f}%", "text bold"),
            (" of states ", "muted"),
            *bar(right, max(0, width - 33), "mint"),
        ],
        [(f" {counted(dp.sweeps, 'sweep')} · {counted(dp.backups, 'backup')}", "muted")],
    ]
    return lines + [[]] * (height > 6) + facts


def _state(model: PlanningModel, state: int, width: int, height: int) -> list[Line]:
    world, dp, solution = model.world, model.dp, model.solution
    top = spread(
        [(f" {world.state_names[state]}", "honey bold")],
        [
            (f"V {number(dp.values[state])}  ", "mint bold"),
            (f"V* {number(solution.values[state])} ", "lilac"),
        ],
        width,
    )
    likeliest = int(dp.policy[state].argmax())
    actions = window(likeliest, height - 2, int(world.n_actions[state]))
    names = [model.level.action_labels(state)[action] for action in actions]
    numbers = np.array([dp.policy[state], dp.q[state], solution.q[state]]).T[actions]
    heads = ("π", "text"), ("Q", "mint"), ("Q*", "lilac")
    return [top, *number_table("action", heads, names, numbers, width)]


def _backup(model: PlanningModel, state: int, width: int, height: int) -> list[Line]:
    if (report := model.last) is None:
        return notice("The sum behind each step is written out here.", width, height)
    world, backup = model.world, report.backup
    name, actions = world.state_names[backup.state], model.level.action_labels(backup.state)
    policy, q = model.dp.policy[backup.state], ", ".join(map(number, backup.q))
    if report.phase == "improvement":
        chosen = ", ".join(actions[action] for action in np.flatnonzero(policy).tolist())
        lines: list[Line] = [
            [(f"π({name}) ← argmax Q", "lilac")],
            [(f"  = argmax({q})", "text")],
            [("  = ", "text"), (chosen, "mint bold")],
        ]
        if model.by_hand:
            lines.append([(f"V({name}) ← max Q", "lilac"), *_result(backup)])
    else:
        terms = (f"{number(p)}×{number(v)}" for p, v in zip(policy, backup.q, strict=False) if p)
        mean, even = "evaluation" in report.phase, np.ptp(policy[: len(backup.q)]) == 0
        total = f"max({q})" if not mean else f"mean({q})" if even else " + ".join(terms)
        rule: list[Line] = [
            [(f"V({name}) ← {'Σ π Q' if mean else 'max Q'}", "lilac")],
            [(f"  = {total}", "text")],
        ]
        is_own = model.dp.method not in TITLES and not model.by_hand
        if height < len(backup.outcomes) + 4:
            rule = [[("V ← ", "lilac"), (total, "text")]]
        lines = [
            *_expectation(model, backup, height - 1 - len(rule)),
            *rule,
            [(" yours" if is_own else " ", "honey"), *_result(backup)],
        ]
    return [clipped([(" ", ""), *line], width) for line in lines]


def _result(backup: Backup) -> Line:
    was = f"  (it was {number(backup.before)})"
    return [(" = ", "text"), (number(backup.after), "mint bold"), (was, "muted")]


def _expectation(model: PlanningModel, backup: Backup, height: int) -> list[Line]:
    world = model.world
    action = model.level.action_labels(backup.state)[backup.action]
    pair = f"{world.state_names[backup.state]}, {action}"
    gamma, room = number(world.gamma, 4), max(1, height - 1)
    shown = list(zip(backup.outcomes, backup.ahead, strict=True))
    if len(shown) > room:
        shown = sorted(shown, key=lambda each: -each[0].probability)[:room]
    terms: list[Line] = [
        [
            (f"  {'+' if at else '='} {number(each.probability, 3)} × ", "text"),
            (f"({number(each.reward)} + {gamma} × {number(ahead)})", "text"),
            (f"  {'ends' if each.ended else world.state_names[each.next_state]}", "muted"),
        ]
        for at, (each, ahead) in enumerate(shown)
    ]
    if len(backup.outcomes) > room:
        terms[-1] = [(f"  + {counted(len(backup.outcomes) - room + 1, 'more outcome')}", "muted")]
    total = [[("  = ", "text"), (number(backup.q[backup.action]), "mint bold")]]
    return [[(f"Q({pair}) ← Σ p (r + γ V′)", "lilac")], *terms, *total][: room + 1]


def _errors(model: PlanningModel, state: int, width: int, height: int) -> list[Line]:
    found = {method: points for method, points in model.errors.items() if points}
    if not (own := found.get(model.dp.method)):
        return []
    series = [
        Series(_SHORT.get(method, method), *np.array(points).T) for method, points in found.items()
    ]
    worst = "0" if own[-1][1] < 1e-8 else number(own[-1][1], 3)
    top: Line = [(" largest |V − V*| ", "muted"), (worst, "text bold")]
    return [top, *log_chart(series, width, height - 1, "sweep")]


METHOD = lab_tab("Method", "Method", _method)
STATE = lab_tab("Picked", "The picked state", _state)
BACKUP = lab_tab("Update", "The last backup", _backup)
ERRORS = lab_tab("Error", "Error against the exact answer", _errors)
