"""`hatter evaluate`: finds or estimates the values of a fixed policy."""

from pathlib import Path
from typing import Any, cast

import click

from hatter_tui.cli import options
from hatter_tui.cli.charts import curve_json, draw_curves, sweep_json
from hatter_tui.cli.level_reports import (
    by_state,
    describe_policy,
    estimate_json,
    open_level,
    simulated_words,
)
from hatter_tui.cli.output import print_json, progress_bar
from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import read_entrants
from hatter_tui.experiments.judging import judge
from hatter_tui.experiments.prediction import Prediction, predict
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.sweeps import swept_setting
from hatter_tui.figures.figure import Figure, check_figure
from hatter_tui.figures.maps import Map
from hatter_tui.figures.results import Look, prediction_figure
from hatter_tui.game.policies import policy_named
from hatter_tui.learners.prediction import find_predictor
from hatter_tui.levels.level import Level
from hatter_tui.solvers.evaluation import evaluate, never_ends
from hatter_tui.text.curves import Curves
from hatter_tui.text.numbers import number, value_words
from hatter_tui.text.tables import plain_table
from hatter_tui.world import Floats, World

DEFAULT_EPISODES = 1000


@click.command("evaluate")
@click.argument("level_name", metavar="LEVEL")
@options.policy_options
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="exact|mc|td0|n-step-td",
    help="How. Give it again to put several errors on one chart.  [default: exact]",
)
@click.option(
    "--episodes", type=options.POSITIVE, help=f"To sample.  [default: {DEFAULT_EPISODES}]"
)
@options.runs_option(1)
@options.plot_option
@options.look_options
@options.force_flag
@options.seed_option
@options.gamma_option
@options.setting_options(("alpha", "initial_q", "n"))
@options.json_flag
def command(
    level_name: str,
    policy_name: str,
    mine: bool,
    methods: tuple[str, ...],
    episodes: int | None,
    runs: int,
    plot_to: Path | None,
    force: bool,
    seed: int,
    gamma: float | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """With --runs, the error is split into bias and the deviation between seeds.

    Example: hatter evaluate random-walk --method mc --method td0 --episodes 100 --runs 100
    """

    level, look = open_level(level_name, gamma, as_json), Look(**options.look_in(flags))
    world, sampled = level.world, [method for method in methods if method != "exact"]
    if not sampled and (idle := [*options.given({**flags, "episodes": episodes})]):
        raise HatterError(f"The exact method samples nothing, so it does not use {idle[0]}.")
    entrants = read_entrants(sampled, options.given(flags), find=find_predictor)
    if look.against:
        swept_setting(entrants, look.against)
    check_figure(plot_to, force)
    if world.simulator and not (methods or plot_to):
        _simulate(level, policy_name, mine, as_json)
        return
    world.need_table("Each of these methods" if methods else "A plot of its values")
    with progress_bar("Evaluating") as progress:
        policy = cast(Floats, policy_named(policy_name, world, mine=mine))
        exact, seeds = evaluate(world, policy, progress), range(seed, seed + runs)
        budget = Budget(episodes=episodes or DEFAULT_EPISODES)
        batches = (SeedBatch(world, each, budget, seeds, policy) for each in entrants)
        found = [predict(batch, exact, progress) for batch in batches]
    figure = Figure(f"{level.name}: the values of the policy {policy_name}", [Map(level, exact)])
    errors = (
        look.curves([(each.entrant, each.curve) for each in found], "episode") if found else None
    )
    if plot_to:
        (prediction_figure(level, exact, found, look) if found else figure).save(
            plot_to, force=force
        )
    if as_json:
        print_json(
            {"level": level.name, "policy": policy_name} | _report(world, exact, found, errors)
        )
        return
    values = found[0].values if found else exact
    how = f"as {found[0].entrant.label} estimates it" if found else "exactly"
    click.echo(f"The policy {policy_name} on {level.name}, {how}\n")
    click.echo(describe_policy(level, policy > 0, values) + "\n")
    if errors:
        click.echo(_errors(world, found, errors) + "\n")
    start = value_words(world, world.start_value(exact), never_ends(world, policy))
    click.echo(f"Exact start value, at gamma {world.gamma:g}: {start}")


def _simulate(level: Level, policy_name: str, mine: bool, as_json: bool) -> None:
    with progress_bar("Simulating") as progress:
        found = judge(level.world, policy_named(policy_name, level.world, mine=mine), progress)
    assert found.estimate
    if as_json:
        report = {"level": level.name, "policy": policy_name, "start_value": found.value}
        print_json(report | estimate_json(found.estimate, ""))
    else:
        click.echo(
            f"The policy {policy_name} on {level.name} scores {simulated_words(found.estimate)}"
        )


def _report(
    world: World, exact: Floats, found: list[Prediction], errors: Curves | None
) -> dict[str, Any]:
    values = found[0].values if found else exact
    report = {"start_value": world.start_value(values), "values": by_state(world, values)}
    if not errors:
        return report
    methods = {"methods": [_as_json(world, each) for each in found]}
    return report | {"exact_start_value": world.start_value(exact)} | methods | sweep_json(errors)


def _as_json(world: World, found: Prediction) -> dict[str, Any]:
    return {
        "method": found.entrant.label,
        "settings": found.entrant.settings,
        "start_value": world.start_value(found.values),
        "values": by_state(world, found.values),
        "episodes": found.episodes,
        "error": found.error,
        "bias": found.bias,
        "deviation": found.deviation,
        "curve": curve_json(found.curve),
    }


def _errors(world: World, found: list[Prediction], errors: Curves) -> str:
    columns = 6 if found[0].curve.points.runs > 1 else 4  # one run cannot tell bias from variance
    rows = [["Method", "Start value", "Mean of curve", "Last error", "Bias", "Deviation"][:columns]]
    for each in found:
        last = each.error[-1], each.bias[-1], each.deviation[-1]
        figures = world.start_value(each.values), float(each.curve.overall.mean), *last
        rows.append([each.entrant.label, *(number(figure, 4) for figure in figures)][:columns])
    return f"{draw_curves(errors.y_label, errors)}\n\n{plain_table(rows)}"
