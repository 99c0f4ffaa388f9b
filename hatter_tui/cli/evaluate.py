"""`hatter evaluate`: finds or estimates the values of a fixed policy."""

from typing import Any, cast

import click

from hatter_tui.cli import options
from hatter_tui.cli.charts import draw_curves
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
from hatter_tui.game.policies import policy_named
from hatter_tui.learners.prediction import find_predictor
from hatter_tui.levels.level import Level
from hatter_tui.solvers.evaluation import evaluate, never_ends
from hatter_tui.text.braille import Series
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
    seed: int,
    gamma: float | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """With --runs, the error is split into bias and the deviation between seeds.

    Example: hatter evaluate random-walk --method mc --method td0 --episodes 100 --runs 100
    """

    level = open_level(level_name, gamma, as_json)
    world, sampled = level.world, [method for method in methods if method != "exact"]
    if not sampled and (idle := [*options.given({**flags, "episodes": episodes})]):
        raise HatterError(f"The exact method samples nothing, so it does not use {idle[0]}.")
    entrants = read_entrants(sampled, options.given(flags), find=find_predictor)
    if world.simulator and not methods:
        _simulate(level, policy_name, mine, as_json)
        return
    world.need_table("Each of these methods")
    with progress_bar("Evaluating") as progress:
        policy = cast(Floats, policy_named(policy_name, world, mine=mine))
        exact, seeds = evaluate(world, policy, progress), range(seed, seed + runs)
        budget = Budget(episodes=episodes or DEFAULT_EPISODES)
        batches = (SeedBatch(world, each, budget, seeds, policy) for each in entrants)
        found = [predict(batch, exact, progress) for batch in batches]
    values = found[0].values if found else exact
    if as_json:
        report: dict[str, Any] = {
            "start_value": world.start_value(values),
            "values": by_state(world, values),
        }
        if found:
            report["exact_start_value"] = world.start_value(exact)
            report["methods"] = [_as_json(world, each) for each in found]
        print_json({"level": level.name, "policy": policy_name, **report})
        return
    how = f"as {found[0].entrant.label} estimates it" if found else "exactly"
    click.echo(f"The policy {policy_name} on {level.name}, {how}\n")
    click.echo(describe_policy(level, policy > 0, values) + "\n")
    if found:
        click.echo(_errors(world, found, runs) + "\n")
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
    }


def _errors(world: World, found: list[Prediction], runs: int) -> str:

    columns = 5 if runs > 1 else 3  # one run cannot tell bias from variance
    rows = [["Method", "Start value", "Error", "Bias", "Deviation"][:columns]]
    for each in found:
        figures = world.start_value(each.values), each.error[-1], each.bias[-1], each.deviation[-1]
        rows.append([each.entrant.label, *(number(figure, 4) for figure in figures)][:columns])
    series = [Series(each.entrant.label, each.episodes, each.error) for each in found]
    return f"{draw_curves('Root mean square error of V', series)}\n\n{plain_table(rows)}"
