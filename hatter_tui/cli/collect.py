"""`hatter collect`: records experience as a CSV file."""

from pathlib import Path

import click

from hatter_tui.cli import options
from hatter_tui.cli.level_reports import open_level
from hatter_tui.cli.output import print_json, progress_bar
from hatter_tui.errors import HatterError
from hatter_tui.experiments.collecting import collect
from hatter_tui.experiments.experience_csv import write_experience
from hatter_tui.experiments.seeds import Budget
from hatter_tui.game.policies import policy_named


@click.command("collect")
@click.argument("level_name", metavar="LEVEL")
@click.option("--steps", type=options.POSITIVE, help="How many steps.")
@click.option("--episodes", type=options.POSITIVE, help="How many episodes.")
@options.policy_options
@click.option("-o", "--output", type=options.OUTPUT, required=True, help="The CSV file to write.")
@options.force_flag
@options.seed_option
@options.gamma_option
@options.json_flag
def command(
    level_name: str,
    steps: int | None,
    episodes: int | None,
    policy_name: str,
    mine: bool,
    output: Path,
    force: bool,
    seed: int,
    gamma: float | None,
    as_json: bool,
) -> None:
    """Example: hatter collect cliff --steps 20000 -o cliff.csv"""

    if (episodes is None) == (steps is None):
        raise HatterError("Give one of --episodes N and --steps N.")
    level = open_level(level_name, gamma, as_json)
    policy = policy_named(policy_name, level.world, mine=mine)
    with progress_bar("Collecting") as progress:
        chunks = collect(level.world, policy, Budget(steps, episodes), seed, progress)
        steps = write_experience(output, level, chunks, force=force)
    if as_json:
        print_json({"level": level.name, "steps": steps, "file": str(output)})
    else:
        click.echo(f"Wrote {steps:,} steps of {level.name} to {output}.")
