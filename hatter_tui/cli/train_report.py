"""What `hatter train` tells people."""

from collections.abc import Iterable

import numpy as np

from hatter_tui.cli.curves import draw_curves, draw_table
from hatter_tui.cli.drawing import describe_policy
from hatter_tui.game.explain import number
from hatter_tui.game.plotting import Series
from hatter_tui.game.training import Entrant, Trained
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level

MOST_ROWS = 10


def describe_settings(entrant: Entrant) -> str:
    return ", ".join(f"{name} {value}" for name, value in active(entrant.settings).items())


def describe_value(value: float) -> str:
    return "never ends" if value == -np.inf else "no limit" if np.isnan(value) else number(value)


def describe_training(level: Level, entrant: Entrant, results: Iterable[Trained]) -> str:
    first, values = None, []
    rows = [("Seed", "Steps", "Episodes", "Return, last 100", "Greedy value")]
    for run in results:
        first = first or run
        values.append(run.greedy_value)
        if len(values) <= MOST_ROWS:
            lately = "-" if run.score.lately is None else number(run.score.lately)
            counts = f"{run.seed}", f"{run.steps:,}", f"{run.episodes:,}"
            rows.append((*counts, lately, describe_value(run.greedy_value)))
    assert first, "there is at least one run"
    knowledge, whose = first.knowledge, f" of seed {first.seed}" if len(values) > 1 else ""
    parts = [f"{entrant.learner.title} on {level.name} ({describe_settings(entrant)})"]
    if first.score.episodes > 1:
        episodes, returns = first.score.curve()
        earlier = first.episodes - first.score.episodes
        parts.append(
            draw_curves(f"Return per episode{whose}", [Series("", earlier + episodes, returns)])
        )
    policy = describe_policy(level, knowledge.greedy & knowledge.tried, None)
    parts += [policy, draw_table(rows)]
    if len(values) > 1:
        median = describe_value(sorted(values)[len(values) // 2])
        parts.append(f"Median greedy value of {len(values):,} seeds: {median}")
    gamma = f"{level.world.gamma:g}"
    notes = [first.note] if first.note else []
    notes.append(f"Return includes exploring. The greedy value is exact, at gamma {gamma}.")
    return "\n\n".join([*parts, "\n".join(notes)])
