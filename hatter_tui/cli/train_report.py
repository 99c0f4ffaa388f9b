"""The text that `hatter train` prints."""

from collections.abc import Iterable

from hatter_tui.cli.charts import draw_curves
from hatter_tui.cli.level_reports import describe_policy, describe_settings
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.statistics import median
from hatter_tui.experiments.training import Trained
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level
from hatter_tui.text.braille import Series
from hatter_tui.text.numbers import number, value_words
from hatter_tui.text.tables import plain_table

MOST_ROWS = 10


def describe_training(level: Level, entrant: Entrant, results: Iterable[Trained]) -> str:
    world, first, values, endless = level.world, None, [], 0
    rows = [("Seed", "Steps", "Episodes", "Return, last 100", "Greedy value")]
    for run in results:
        first = first or run
        values.append(run.greedy_value)
        endless += run.never_ends
        if len(values) <= MOST_ROWS:
            lately = "-" if run.score.lately is None else number(run.score.lately)
            counts = f"{run.seed}", f"{run.steps:,}", f"{run.episodes:,}"
            rows.append((*counts, lately, value_words(world, run.greedy_value, run.never_ends)))
    assert first, "there is at least one run"
    knowledge, whose = first.knowledge, f" of seed {first.seed}" if len(values) > 1 else ""
    using = describe_settings(active(entrant.settings))
    parts = [f"{entrant.learner.title} on {level.name} ({using})"]
    if first.score.episodes > 1:
        episodes, returns = first.score.curve()
        earlier = first.episodes - first.score.episodes
        parts.append(
            draw_curves(f"Return per episode{whose}", [Series("", earlier + episodes, returns)])
        )
    policy = describe_policy(level, knowledge.arrows, None)
    parts += [policy, plain_table(rows)]
    if len(values) > 1:
        middle = value_words(world, median(values), False)
        circling = f" ({endless:,} never end)" if endless and world.can_end else ""
        parts.append(f"Median greedy value of {len(values):,} seeds: {middle}{circling}")
    gamma = f"{level.world.gamma:g}"
    notes = [first.note] if first.note else []
    notes.append(f"Return includes exploring. The greedy value is exact, at gamma {gamma}.")
    return "\n\n".join([*parts, "\n".join(notes)])
