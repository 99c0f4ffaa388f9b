"""The text that `hatter compare` prints."""

from collections.abc import Sequence

from hatter_tui.cli.charts import draw_curves, with_margin
from hatter_tui.cli.level_reports import greedy_note
from hatter_tui.experiments.comparison import Plan, Standing
from hatter_tui.levels.measures import Measure
from hatter_tui.text.curves import Curves
from hatter_tui.text.numbers import share_words, value_words
from hatter_tui.text.tables import plain_table

Column = list[str]  # two lines of heading, and a cell for each learner


def describe_comparison(plan: Plan, standings: Sequence[Standing], charts: Sequence[Curves]) -> str:
    world, parts = plan.level.world, [plan.title]
    names = ["", "Learner", *(each.entrant.label for each in standings)]
    for measure, chart in zip(plan.measures, charts, strict=True):
        columns = [names, *_measured(plan, measure, standings)]
        columns += _greedy(plan, standings) if chart is charts[-1] else []
        parts += [draw_curves(chart.y_label, chart), plain_table(list(zip(*columns, strict=True)))]
    notes = [greedy_note(world)]
    if any(each.mean_covers for each in standings):
        notes.append("A mean with a count is of those seeds only: the others have no finite value.")
    return "\n\n".join([*parts, "\n".join(notes)])


def _measured(plan: Plan, measure: Measure, standings: Sequence[Standing]) -> list[Column]:
    curves, digits = [each.curves[measure.name] for each in standings], 2 + measure.is_exact
    if measure.name == plan.level.world.score_word and not plan.by_steps:
        heads = f"{measure.name.title()} while", "learning: all", f"last {min(100, plan.length)}"
        stats = [(each.overall, each.lately) for each in standings]
    else:
        heads = (
            measure.name.capitalize(),
            "at the end" if measure.is_total else "mean",
            "last tenth",
        )
        stats = [(each.overall, each.lately) for each in curves]
    columns = [
        [heads[0], heads[1], *(with_margin(overall, digits) for overall, _ in stats)],
        ["", heads[2], *(with_margin(lately, digits) for _, lately in stats)],
    ][: 2 - measure.is_total]
    if plan.first:
        columns.append(
            ["", f"first {plan.first:,}", *(with_margin(c.early, digits) for c in curves)]
        )
    return columns


def _greedy(plan: Plan, standings: Sequence[Standing]) -> list[Column]:
    world = plan.level.world
    medians = (value_words(world, each.greedy_median, False) for each in standings)
    means = (value_words(world, each.greedy_mean, False) + each.mean_covers for each in standings)
    columns = [["Greedy", f"{world.value_word}: median", *medians], ["", "mean", *means]]
    if world.can_end and not world.simulator:
        columns.append(["Never", "ends", *(share_words(each.never_ends) for each in standings)])
    return columns
