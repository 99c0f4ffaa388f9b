"""The offline lab's panels: the data, the fits, their shape, weights and changes."""

import numpy as np

from hatter_tui.learners.offline.fit import Status
from hatter_tui.text.braille import Series
from hatter_tui.text.chart import log_chart
from hatter_tui.text.lines import Line, bar, clipped, notice, window, wrapped
from hatter_tui.text.numbers import counted, figure
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.labs.drawing import lab_tab, number_table, profile, state_table
from hatter_tui.ui.labs.offline.model import OfflineModel


def _data(model: OfflineModel, state: int, width: int, height: int) -> list[Line]:
    if (data := model.data) is None:
        return notice("No data yet. Press P.", width, height)
    world, covered = model.world, np.count_nonzero(data.counts)
    pairs = int(world.n_actions.sum())
    share = f" {covered:,} of {pairs:,} pairs tried "
    endings = int((data.steps.next_state == world.end).sum())
    lines: list[Line] = [
        [(f" From {data.origin}", "text bold")],
        [(f" {counted(len(data.steps.state), 'step')} · {counted(endings, 'ending')}", "muted")],
        [(share, "text"), *bar(covered / pairs, max(0, width - len(share) - 1), "honey")],
    ]
    if world.is_continuous:
        counts = zip(world.action_names[0], data.counts.sum(axis=0).tolist(), strict=True)
        lines[2] = [
            (f" They lie in {data.counts.any(axis=1).mean():.0%} of the map's cells", "text")
        ]
        return lines + wrapped(
            " " + ", ".join(f"{n:,} {name}" for name, n in counts), "muted", width
        )
    tries = state_table(model, "tries", data.tries, (width, height - 3), digits=0)
    return [clipped(line, width) for line in lines] + tries


def _fits(model: OfflineModel, state: int, width: int, height: int) -> list[Line]:
    trials, chosen = model.trials, model.trial
    if not trials:
        return notice("Fits of the same data line up here.", width, height)
    roomy, best = width >= 50, model.best
    simulated = bool(model.world.simulator)

    rows = [styled("muted", " fit", "status", "iter.", "simulated" if simulated else "true value")]
    for at in window(trials.index(chosen) if chosen in trials else 0, height - 2, len(trials)):
        trial, fit = trials[at], trials[at].fit
        status = "at limit" if fit.status is Status.LIMIT else fit.status
        rows.append(
            [
                (f"›{trial.name}", "honey bold") if trial is chosen else (f" {trial.name}", "text"),
                (status, "mint" if fit.status is Status.CONVERGED else "rose bold"),
                (f"{fit.iterations:,}", "muted"),
                (
                    figure(
                        trial.greedy.shown,
                        8,
                        0 if simulated and abs(trial.greedy.shown) > 99 else 2,
                    ),
                    "mint bold" if model.is_good(trial) else "rose bold",
                ),
            ]
        )
    rows.append(
        styled(
            "lilac",
            " goal" if simulated else " best possible",
            "",
            "",
            figure(best, 8, 0 if simulated else 2),
        )
    )
    widths = [15 + roomy, 11, 7 * roomy]
    return table(rows, [*widths, min(13, width - sum(widths))], words=(0, 1))


def _shape(model: OfflineModel, state: int, width: int, height: int) -> list[Line]:
    if (trial := model.trial) is None:
        return notice("The fitted values are drawn here, over the exact ones.", width, height)
    fitted = trial.stage.knowledge.values
    return profile(model.world, model.solution.values, fitted, ("V*", "fitted"), width, height)


def _weights(model: OfflineModel, state: int, width: int, height: int) -> list[Line]:
    if (trial := model.trial) is None:
        return notice("A fit's weights are listed here.", width, height)
    stage, heads = trial.stage, styled("text", *model.presenter.action_headings(state))
    if (weights := stage.iteration.weights) is None or not trial.has_features:
        rows = state_table(model, "state", lambda at: stage.knowledge.q[at], (width, height - 1))
        return [[(" No features: a Q for each pair", "muted")], *rows]
    features = window(trial.feature[0], height - 2, len(weights))
    names = [trial.fit.feature_names[each] for each in features]
    rows = number_table(
        "feature", heads, names, weights[features], width, trial.feature[0] - features[0]
    )
    return [[(f" Q = Σ weight × feature, of {len(weights):,}", "lilac")], *rows]


def _changes(model: OfflineModel, state: int, width: int, height: int) -> list[Line]:
    if (trial := model.trial) is None:
        return notice("How much each iteration moves Q is drawn here.", width, height)
    changes = trial.fit.changes[: trial.stage.iteration.number]
    series = Series("change in Q", np.arange(1, len(changes) + 1), changes)
    return log_chart([series], width, height, "iteration")


DATA = lab_tab("Data", "Data", _data)
FITS = lab_tab("Fits", "Fits of this data", _fits)
SHAPE = lab_tab("Shape", "Fitted V beside V*", _shape)._replace(
    when=lambda m: not m.world.simulator
)
WEIGHTS = lab_tab("Weights", "Weights", _weights)
CHANGES = lab_tab("Change", "Largest change in each iteration", _changes)
