"""`hatter compare`: compares learners and settings over many seeds."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import click

from hatter_tui.cli import options
from hatter_tui.cli.charts import draw_curves, with_margin
from hatter_tui.cli.level_reports import greedy_note, open_level
from hatter_tui.cli.output import print_json, progress_bar
from hatter_tui.errors import HatterError
from hatter_tui.experiments.comparison import Standing, compare
from hatter_tui.experiments.entrants import Entrant, read_entrants
from hatter_tui.experiments.outputs import as_text, check_outputs, csv_file, table_kind
from hatter_tui.experiments.plot_files import FIGURE, check_figure, write_figure
from hatter_tui.learners.own_rule import is_rule_file, learner_from_command_line
from hatter_tui.learners.registry import active
from hatter_tui.levels.level import Level
from hatter_tui.settings.specs import split_spec
from hatter_tui.text.numbers import share_words, value_words
from hatter_tui.text.tables import plain_table
from hatter_tui.world import World

COLUMNS = ("learner", "episode", "mean_return", "low", "high")


@click.command("compare")
@click.argument("level_name", metavar="LEVEL")
@click.argument("specs", metavar="LEARNER[:SETTING=VALUES]...", nargs=-1, required=True)
@click.option("--episodes", type=options.POSITIVE, default=500, show_default=True, help="A run.")
@options.runs_option(100)
@click.option("--csv", "csv_to", type=options.OUTPUT, help="Write the curves and bands here.")
@click.option("--plot", "plot_to", type=options.OUTPUT, help="Draw them in a .png or .svg.")
@options.force_flag
@options.seed_option
@options.gamma_option
@options.setting_options()
@options.json_flag
def command(
    level_name: str,
    specs: tuple[str, ...],
    episodes: int,
    runs: int,
    csv_to: Path | None,
    plot_to: Path | None,
    force: bool,
    seed: int,
    gamma: float | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """A flag goes to every learner that uses it. Several values, with commas, make a sweep.

    Example: hatter compare cliff sarsa q-learning:alpha=0.1,0.5 --epsilon 0.1
    """

    level = open_level(level_name, gamma, as_json)
    failed: dict[str, str] = {}

    def fail(label: str, error: HatterError) -> None:
        failed[label] = str(error)

    entrants = _entrants(specs, options.given(flags), level, fail)
    if plot_to:
        check_figure(plot_to)
    check_outputs([(csv_to, table_kind(COLUMNS)), (plot_to, FIGURE)], force)
    with progress_bar("Comparing") as progress:
        seeds, whole = range(seed, seed + runs), as_json or bool(csv_to)
        found = compare(
            level.world, entrants, episodes, seeds, whole=whole, progress=progress, on_error=fail
        )
        standings = list(found)
    if not standings:
        raise HatterError("\n".join(failed.values()))
    about = f"mean of {runs:,} seeds, with 95% bands" if runs > 1 else f"seed {seed}"
    title, scored = f"{level.name}: {about}", level.world.score_word
    if csv_to:
        _write_csv(csv_to, standings)
    if plot_to:
        write_figure(
            plot_to, title, [each.series for each in standings], f"{scored} while learning"
        )
    if as_json:
        header = {"level": level.name, "episodes": episodes, "seed": seed, "runs": runs}
        header |= {"scored_by": scored} if level.world.simulator else {}
        errors = [{"label": label, "error": error} for label, error in failed.items()]
        print_json(
            header
            | {"learners": [_as_json(level.world, each) for each in standings], "failed": errors}
        )
    else:
        click.echo(_for_people(title, standings, level.world, episodes))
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


def _write_csv(path: Path, standings: list[Standing]) -> None:

    with csv_file(path, COLUMNS) as table:
        for each in standings:
            label = as_text(each.entrant.label)
            points = zip(each.whole.mean.tolist(), each.whole.margin.tolist(), strict=True)
            for episode, (mean, margin) in enumerate(points, 1):
                band = (mean - margin, mean + margin) if each.whole.runs > 1 else ("", "")
                table.writerow((label, episode, mean, *band))


def _as_json(world: World, each: Standing) -> dict[str, Any]:

    return {
        "label": each.entrant.label,
        "learner": each.entrant.learner.name,
        "settings": active(each.entrant.settings),
        "returns": {"mean": each.whole.mean, "margin": each.whole.margin},
        "overall": {"mean": each.overall.mean, "margin": each.overall.margin},
        "last_100": {"mean": each.lately.mean, "margin": each.lately.margin},
        "greedy_values": each.greedy_values,
        **({"greedy_scores": each.greedy_shown} if world.simulator else {}),
        "never_ends": each.never_ends,
        "notes": each.notes,
    }


def _for_people(title: str, standings: list[Standing], world: World, episodes: int) -> str:

    scored, measure, last = world.score_word.title(), world.value_word, min(100, episodes)
    rows: list[tuple[str, ...]] = [
        ("", f"{scored} while", "", "Greedy", "", "Never"),
        ("Learner", "learning: all", f"last {last}", f"{measure}: median", "mean", "ends"),
    ]
    for each in standings:
        returns = (with_margin(float(s.mean), float(s.margin)) for s in (each.overall, each.lately))
        median, mean = (
            value_words(world, v, False) for v in (each.greedy_median, each.greedy_mean)
        )
        greedy = median, mean + each.mean_covers, share_words(each.never_ends)
        rows.append((each.entrant.label, *returns, *greedy))
    notes = [greedy_note(world)]
    if any(each.mean_covers for each in standings):
        notes.append("A mean with a count is of those seeds only: the others have no finite value.")
    table = plain_table(
        rows if world.can_end and not world.simulator else [row[:-1] for row in rows]
    )
    curves = draw_curves(title, [each.series for each in standings])
    return "\n\n".join([curves, table, "\n".join(notes)])
