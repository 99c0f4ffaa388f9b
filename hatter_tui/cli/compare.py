"""`hatter compare`: compares learners and settings over many seeds."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click

from hatter_tui.cli import options
from hatter_tui.cli.charts import curve_json, stats_json, sweep_json
from hatter_tui.cli.compare_report import describe_comparison
from hatter_tui.cli.level_reports import open_level
from hatter_tui.cli.output import print_json, progress_bar
from hatter_tui.errors import HatterError
from hatter_tui.experiments.comparison import Plan, Standing, compare, plan_for
from hatter_tui.experiments.entrants import Entrant, read_entrants
from hatter_tui.experiments.outputs import as_text, check_outputs, csv_file, table_kind
from hatter_tui.experiments.sweeps import swept_setting
from hatter_tui.figures.figure import FIGURE, check_figure
from hatter_tui.figures.results import Look, comparison_figure
from hatter_tui.learners.own_rule import is_rule_file, learner_from_command_line
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import MEASURES
from hatter_tui.settings.specs import split_spec
from hatter_tui.text.curves import Curves


@click.command("compare", cls=options.WithOwnFlags)
@click.argument("level_name", metavar="LEVEL")
@click.argument("specs", metavar="LEARNER[:SETTING=VALUES]...", nargs=-1, required=True)
@click.option("--episodes", type=options.POSITIVE, help="In a run.  [default: usually 500]")
@click.option("--steps", type=options.POSITIVE, help="In a run, in place of episodes.")
@click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help=f"{', '.join(MEASURES)}. Give it again for another.  [default: the level's]",
)
@options.runs_option(100)
@click.option("--csv", "csv_to", type=options.OUTPUT, help="Write the curves and bands here.")
@options.plot_option
@options.look_options
@click.option("--first", type=options.POSITIVE, metavar="N", help="Also sum up each run's first N.")
@options.force_flag
@options.seed_option
@options.gamma_option
@options.setting_options()
@options.json_flag
def command(
    level_name: str,
    specs: tuple[str, ...],
    episodes: int | None,
    steps: int | None,
    measures: tuple[str, ...],
    runs: int,
    csv_to: Path | None,
    plot_to: Path | None,
    first: int | None,
    force: bool,
    seed: int,
    gamma: float | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """A flag goes to every learner that uses it. Several values, with commas, make a sweep.

    Example: hatter compare cliff sarsa q-learning:alpha=0.1,0.5 --epsilon 0.1
    """
    level, look = open_level(level_name, gamma, as_json), Look(**options.look_in(flags))
    seeds, whole = range(seed, seed + runs), as_json or bool(csv_to)
    plan = plan_for(level, seeds, episodes, steps, measures, whole=whole, first=first)
    failed: dict[str, str] = {}

    def fail(label: str, error: HatterError) -> None:
        failed[label] = str(error)

    entrants = _entrants(specs, options.given(flags), level, fail)
    if look.against:
        swept_setting(entrants, look.against)
    if csv_to and len(plan.measures) > 1:
        raise HatterError("--csv holds one measure. Give only one, or use --json.")
    check_figure(plot_to, force)
    check_outputs([(csv_to, table_kind(*_HEADERS)), (plot_to, FIGURE)], force)
    with progress_bar("Comparing") as progress:
        standings = list(compare(plan, entrants, progress=progress, on_error=fail))
    if not standings:
        raise HatterError("\n".join(failed.values()))
    figure = comparison_figure(plan, standings, look)
    if csv_to:
        _write_csv(csv_to, plan, standings)
    if plot_to:
        figure.save(plot_to, force=force)
    charts = [part for part in figure.parts if isinstance(part, Curves)]
    if as_json:
        errors = [{"label": label, "error": error} for label, error in failed.items()]
        print_json(_as_json(plan, standings) | sweep_json(charts[0]) | {"failed": errors})
    else:
        click.echo(describe_comparison(plan, standings, charts))
    for note in (note for each in standings for note in each.notes):
        click.echo(note, err=True)
    if failed:
        raise HatterError("\n".join(f"Left out: {error}" for error in failed.values()))


def _entrants(
    specs: Sequence[str],
    shared: dict[str, Any],
    level: Level,
    fail: Callable[[str, HatterError], None],
) -> list[Entrant]:
    """A student's file that does not load costs only its own row."""

    find, sound = cache(learner_from_command_line), []
    for spec in specs:
        name = split_spec(spec)[0]
        try:
            find(name)
        except HatterError as error:
            if not is_rule_file(name):
                raise
            fail(name, error)
        else:
            sound.append(spec)
    return read_entrants(sound, shared, level.settings, find) if sound else []


def _header(unit: str, measure: str) -> tuple[str, ...]:
    return "learner", unit, f"mean_{measure.replace('-', '_')}", "low", "high"


_HEADERS = [_header(unit, name) for name in MEASURES for unit in ("episode", "step")]


def _write_csv(path: Path, plan: Plan, standings: list[Standing]) -> None:
    with csv_file(path, _header(plan.unit, plan.measures[0].name)) as table:
        for each in standings:
            label, curve = as_text(each.entrant.label), each.curve
            points = curve.x, curve.mean, curve.mean - curve.margin, curve.mean + curve.margin
            for row in zip(*(column.tolist() for column in points), strict=True):
                table.writerow((label, *(cell if cell == cell else "" for cell in row)))


def _as_json(plan: Plan, standings: list[Standing]) -> dict[str, Any]:
    world, seeds = plan.level.world, plan.seeds
    learners = [
        {
            "label": each.entrant.label,
            "learner": each.entrant.learner.name,
            "settings": active(each.entrant.settings),
            "curve": curve_json(each.curve),
            "more_curves": {name: curve_json(c) for name, c in list(each.curves.items())[1:]},
            "returns": None if plan.by_steps else stats_json(each.whole),
            "overall": stats_json(each.overall),
            "last_100": stats_json(each.lately),
            "greedy_values": each.greedy_values,
            **({"greedy_scores": each.greedy_shown} if world.simulator else {}),
            "never_ends": each.never_ends,
            "notes": each.notes,
        }
        for each in standings
    ]
    report = {
        "level": plan.level.name,
        "episodes": plan.budget.episodes,
        "steps": plan.budget.steps,
    }
    report |= {"measure": plan.measures[0].name, "seed": seeds[0], "runs": len(seeds)}
    return (
        report
        | ({"scored_by": world.score_word} if world.simulator else {})
        | {"learners": learners}
    )
