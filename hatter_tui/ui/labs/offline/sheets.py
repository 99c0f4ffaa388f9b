"""The panes of offline learning."""

import numpy as np

from hatter_tui.game.plotting import Series
from hatter_tui.learners.offline.fit import Status
from hatter_tui.ui.labs.drawing import action_heads, profile, table, window
from hatter_tui.ui.labs.offline.bench import OfflineBench
from hatter_tui.ui.labs.pane import Sheet
from hatter_tui.ui.text import Line, bar, clipped, counted, figure, left, notice, right
from hatter_tui.ui.widgets.chart import log_chart


def _data(bench: OfflineBench, state: int, width: int, height: int) -> list[Line]:
    if (data := bench.data) is None:
        return notice("No data yet. Press d.", width, height)
    world, covered = bench.world, np.count_nonzero(data.counts)
    pairs = int(world.n_actions.sum())
    share = f" {covered:,} of {pairs:,} pairs tried "
    endings = int((data.steps.next_state == world.end).sum())
    lines: list[Line] = [
        [(f" From {data.origin}", "text bold")],
        [(f" {counted(len(data.steps.state), 'step')} · {counted(endings, 'ending')}", "muted")],
        [(share, "text"), *bar(covered / pairs, max(0, width - len(share) - 1), "honey")],
    ]
    states = window(state, world.n_states, height - 4)
    counts = np.where(data.counts[states], data.counts[states], np.nan)
    names, heads = [world.state_names[each] for each in states], action_heads(bench.level, state)
    tries = table("tries", heads, names, counts, width, state - states[0], digits=0)
    return [clipped(line, width) for line in lines] + tries


def _fits(bench: OfflineBench, state: int, width: int, height: int) -> list[Line]:
    trials, chosen = bench.trials, bench.trial
    if not trials:
        return notice("Fits of the same data line up here.", width, height)
    roomy, best = width >= 50, bench.solution.start_value

    def row(name: str, status: str, iterations: str, value: str) -> list[str]:
        cells = [left(name, 15 + roomy), left(status, 11), right(iterations, 7) * roomy]
        return [*cells, right(value, min(13, width - len("".join(cells))))]

    lines: list[Line] = [[("".join(row(" fit", "status", "iter.", "true value")), "muted")]]
    for at in window(trials.index(chosen) if chosen in trials else 0, len(trials), height - 2):
        trial, fit = trials[at], trials[at].fit
        cells = row(
            f"{'›' if trial is chosen else ' '}{trial.name}",
            "at limit" if fit.status is Status.LIMIT else fit.status,
            f"{fit.iterations:,}",
            figure(trial.greedy_value, 8),
        )
        inks = (
            "honey bold" if trial is chosen else "text",
            "mint" if fit.status is Status.CONVERGED else "rose bold",
            "muted",
            "mint bold" if bench.is_good(trial) else "rose bold",
        )
        lines.append(list(zip(cells, inks, strict=True)))
    return [*lines, [("".join(row(" best possible", "", "", figure(best, 8))), "lilac")]]


def _shape(bench: OfflineBench, state: int, width: int, height: int) -> list[Line]:
    if (trial := bench.trial) is None:
        return notice("The fitted values are drawn here, over the exact ones.", width, height)
    fitted = trial.stage.knowledge.values
    return profile(bench.world, bench.solution.values, fitted, ("V*", "fitted"), width, height)


def _weights(bench: OfflineBench, state: int, width: int, height: int) -> list[Line]:
    if (trial := bench.trial) is None:
        return notice("A fit's weights are listed here.", width, height)
    world, stage, heads = bench.world, trial.stage, action_heads(bench.level, state)
    if (weights := stage.iteration.weights) is None or not trial.has_features:
        states = window(state, world.n_states, height - 2)
        names = [world.state_names[each] for each in states]
        rows = table("state", heads, names, stage.knowledge.q[states], width, state - states[0])
        return [[(" No features: a Q for each pair", "muted")], *rows]
    features = window(trial.feature[0], len(weights), height - 2)
    names = [trial.fit.feature_names[each] for each in features]
    rows = table("feature", heads, names, weights[features], width, trial.feature[0] - features[0])
    return [[(f" Q = Σ weight × feature, of {len(weights):,}", "lilac")], *rows]


def _changes(bench: OfflineBench, state: int, width: int, height: int) -> list[Line]:
    if (trial := bench.trial) is None:
        return notice("How much each iteration moves Q is drawn here.", width, height)
    changes = trial.fit.changes[: trial.stage.iteration.number]
    series = Series("change in Q", np.arange(1, len(changes) + 1), changes)
    return log_chart([series], width, height, "iteration")


DATA = Sheet("Data", "Data", _data)
FITS = Sheet("Fits", "Fits of this data", _fits)
SHAPE = Sheet("Shape", "Fitted V beside V*", _shape)
WEIGHTS = Sheet("Weights", "Weights", _weights)
CHANGES = Sheet("Change", "Largest change in each iteration", _changes)
