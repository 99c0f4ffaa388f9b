"""`hatter fit`: learns from a CSV file of experience."""

from pathlib import Path
from typing import Any

import click

from hatter_tui.cli.level_reports import (
    by_state,
    by_state_and_action,
    chosen_by_state,
    describe_policy,
    describe_settings,
    estimate_json,
    open_level,
    simulated_words,
)
from hatter_tui.cli.options import (
    force_flag,
    gamma_option,
    given,
    json_flag,
    plot_option,
    setting_options,
)
from hatter_tui.cli.output import print_json, progress_bar
from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.experiments.experience_csv import read_experience
from hatter_tui.experiments.fitting import FIT_SETTINGS, fit, fit_settings, judge_fit
from hatter_tui.experiments.judging import Judgement
from hatter_tui.experiments.logs import fit_log, read_log
from hatter_tui.experiments.outputs import check_outputs
from hatter_tui.figures.figure import FIGURE, check_figure
from hatter_tui.figures.results import fit_figure
from hatter_tui.learners.forest import Forest
from hatter_tui.learners.offline.fit import Fit
from hatter_tui.levels.level import Level
from hatter_tui.text.numbers import counted, fixed_point
from hatter_tui.world import World

_FLAGS = dict.fromkeys(name for names in FIT_SETTINGS.values() for name in names)


@click.command()
@click.argument("names", nargs=-1, metavar="[LEVEL] FILE.csv")
@click.option("--learner", default="lspi", show_default=True, metavar="|".join(FIT_SETTINGS))
@setting_options(_FLAGS)
@gamma_option
@click.option("--seed", type=int, expose_value=False, help="A fit is the same for every seed.")
@plot_option
@force_flag
@json_flag
def command(
    names: tuple[str, ...],
    learner: str,
    gamma: float | None,
    plot_to: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """The file has the header state,action,reward,next_state,ended, as `collect` writes it.

    Other usual names, such as s,a,r,sp, work too. With no level, only the file is known.

    A continuous level has a column for each variable instead, such as theta and next_theta.
    """
    if len(names) not in (1, 2):
        raise click.UsageError("Give a CSV file, or a level and then a CSV file.")
    check_figure(plot_to, force)
    check_outputs([(plot_to, FIGURE)], force)
    file, log = Path(names[-1]), None
    if len(names) == 1:
        log = read_log(file, gamma)
    elif names[0].lower().endswith(".csv") and file.suffix.lower() in ("", ".toml", ".npz"):
        raise click.UsageError("The level comes first, and then the CSV file.")
    level = log.level if log else open_level(names[0], gamma, as_json)
    world, settings = level.world, fit_settings(level, learner, given(flags))
    with progress_bar("Fitting") as progress:
        if log:
            result: Fit = fit_log(log, learner, settings, progress)
        else:
            result = fit(level, read_experience(file, level), learner, settings, progress=progress)
    if plot_to:
        fit_figure(level, result).save(plot_to, force=force)
    learned = Knowledge.of_fit(world, result, result.q)
    greedy = None if log else judge_fit(world, result)
    if not as_json:
        click.echo(f"{level.name}: {learner.lower()} ({describe_settings(settings)})")
        _describe(level, result, learned, greedy)
        return
    print_json(
        {
            "level": None if log else level.name,
            "gamma": world.gamma,
            "learner": learner.lower(),
            "settings": settings,
            "status": result.status,
            "note": result.note,
            "samples": result.samples,
            "coverage": result.coverage,
            "iterations": result.iterations,
            "pessimistic_value": result.pessimistic,
            **(_judgement(greedy) if greedy else {"values": by_state(world, learned.values)}),
            "q": by_state_and_action(world, learned.q),
            "policy": chosen_by_state(world, learned.greedy),
            **_generalisation(world, result),
        }
    )


def _judgement(greedy: Judgement) -> dict[str, Any]:
    exact = {"greedy_value": greedy.value, "never_ends": greedy.never_ends}
    return exact | estimate_json(greedy.estimate)


def _describe(level: Level, result: Fit, learned: Knowledge, greedy: Judgement | None) -> None:
    """With no level to judge the `greedy` policy on, there are only the log's estimates."""
    world = level.world
    pairs = f"{result.covered.sum():,} of {world.real.sum():,} pairs ({result.coverage:.0%})"
    pairs = f"{result.coverage:.0%} of the map" if world.is_continuous else pairs
    click.echo(f"The data has {counted(result.samples, 'step')}, and covers {pairs}.\n")
    if result.samples:
        valued = not greedy or result.covered.any(axis=1).all()
        click.echo(
            f"{describe_policy(level, learned.arrows, learned.values if valued else None)}\n"
        )
    click.echo(result.note)
    if not greedy:
        click.echo(f"The values are estimates from the log alone, at gamma {world.gamma:g}.")
    elif greedy.estimate:
        click.echo(f"The greedy policy scores {simulated_words(greedy.estimate)}")
    else:
        kind = "return" if world.gamma == 1 else "discounted return"
        endless = " (never ends)" * (greedy.never_ends and world.can_end)
        value = fixed_point(greedy.value, 4) + endless
        click.echo(f"The greedy policy's true {kind} from the start: {value}")


def _generalisation(world: World, result: Fit) -> dict[str, Any]:
    """What features or trees make of every pair, tried or not, and the weights behind it."""
    if not result.generalises:
        return {}
    report: dict[str, Any] = {"estimates": by_state_and_action(world, result.q)}
    if result.weights is not None and not isinstance(result.held and result.held.features, Forest):
        report["weights"] = dict(zip(result.feature_names, result.weights, strict=True))
    return report
