"""The text that `hatter train` prints."""

from collections.abc import Iterable

from hatter_tui.cli.charts import draw_curves
from hatter_tui.cli.level_reports import describe_policy, describe_settings, greedy_note
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.statistics import median
from hatter_tui.experiments.training import Trained
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level
from hatter_tui.text.braille import Series
from hatter_tui.text.curves import Curves
from hatter_tui.text.numbers import number, value_words
from hatter_tui.text.tables import plain_table

MOST_ROWS = 10


def describe_training(level: Level, entrant: Entrant, results: Iterable[Trained]) -> str:
    world, first, values, endless = level.world, None, [], 0
    scored, greedy = world.score_word.title(), world.value_word
    rows = [("Seed", "Steps", "Episodes", f"{scored}, last 100", f"Greedy {greedy}")]
    for run in results:
        first = first or run
        values.append(run.greedy.shown)
        endless += run.never_ends
        if len(values) <= MOST_ROWS:
            lately = "-" if run.score.lately is None else number(run.score.lately)
            counts = f"{run.seed}", f"{run.steps:,}", f"{run.episodes:,}"
            rows.append((*counts, lately, run.greedy.words(world)))
    assert first, "there is at least one run"
    knowledge, whose = first.knowledge, f" of seed {first.seed}" if len(values) > 1 else ""
    using = describe_settings(active(entrant.settings))
    parts = [f"{entrant.learner.title} on {level.name} ({using})"]
    if first.score.episodes > 1:
        episodes, returns = first.score.curve()
        earlier = first.episodes - first.score.episodes
        parts.append(
            draw_curves(
                f"{scored} per episode{whose}", Curves([Series("", earlier + episodes, returns)])
            )
        )
    policy = describe_policy(level.at(first.seed, first.steps), knowledge.arrows, None)
    parts += [policy, plain_table(rows)]
    if len(values) > 1:
        middle = value_words(world, median(values), False)
        circling = (
            f" ({endless:,} never end)" if endless and world.can_end and not world.simulator else ""
        )
        parts.append(f"Median greedy {greedy} of {len(values):,} seeds: {middle}{circling}")
    notes = [first.note] if first.note else []
    notes.append(greedy_note(world))
    return "\n\n".join([*parts, "\n".join(notes)])
