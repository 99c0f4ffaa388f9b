"""What commands say of a level: its assumed rules, its policy, and its tables by name."""

import shutil
from itertools import compress
from typing import Any

import click

from hatter_tui.cli.output import fill_terminal, is_plain
from hatter_tui.experiments.judging import ScoreEstimate
from hatter_tui.learners.learner import Settings
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import load_level
from hatter_tui.levels.registry import kind_of
from hatter_tui.world import Bools, Floats, World


def say_assumed_rules(level: Level, as_json: bool) -> None:
    """A bare map's result means little without them."""
    if level.source.kind == "txt":
        click.echo(fill_terminal(level.description), err=as_json)


def open_level(name: str, gamma: float | None, as_json: bool) -> Level:
    say_assumed_rules(level := load_level(name, gamma), as_json)
    return level


def describe_policy(level: Level, chosen: Bools, values: Floats | None) -> str:
    """`chosen` marks the actions taken in each state. The text fits the terminal's width."""
    width = shutil.get_terminal_size().columns
    return kind_of(level).draw_policy(level, chosen, values, width, is_plain())


def by_state(world: World, values: Floats) -> dict[str, float]:
    return dict(zip(world.state_names, values.tolist(), strict=True))


def by_state_and_action(world: World, table: Floats) -> dict[str, dict[str, float]]:
    rows = zip(world.state_names, world.action_names, table.tolist(), strict=True)
    return {state: dict(zip(actions, row, strict=False)) for state, actions, row in rows}


def chosen_by_state(world: World, chosen: Bools) -> dict[str, list[str]]:
    rows = zip(world.state_names, world.action_names, chosen.tolist(), strict=True)
    return {state: list(compress(actions, row)) for state, actions, row in rows}


def describe_settings(settings: Settings) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def estimate_json(estimate: ScoreEstimate | None, prefix: str = "greedy_") -> dict[str, Any]:
    """Nothing, where the answer is exact."""
    if estimate is None:
        return {}
    found = {"steps": estimate.steps, "score": estimate.score}
    report = {prefix + k: {"mean": each.mean, "margin": each.margin} for k, each in found.items()}
    return report | {"simulated_episodes": estimate.steps.runs}


def simulated_words(estimate: ScoreEstimate) -> str:
    how = f"the mean of {estimate.steps.runs:,} simulated episodes, with its 95% margin"
    return f"{estimate.words()} ({how})"


def greedy_note(world: World) -> str:
    if world.simulator:
        scored = "An episode scores its steps. " * world.scored_by_steps
        return f"{scored}The greedy score has no exploring in it, and is estimated by simulation."
    return f"Return includes exploring. The greedy value is exact, at gamma {world.gamma:g}."
