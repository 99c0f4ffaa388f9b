"""Arguments and flags that several commands share."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from hatter_tui.cli.output import reserve_stdout
from hatter_tui.settings import SETTINGS

F = TypeVar("F", bound=Callable[..., Any])

COUNT = click.IntRange(0, 10**15)
POSITIVE = click.IntRange(1, 10**15)
OUTPUT = click.Path(dir_okay=False, path_type=Path)
MOST_RUNS = 1_000_000
PLAYING = [name for name in SETTINGS if name != "passes"]  # which only a replay of data has

json_flag = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object.", callback=reserve_stdout
)
ascii_flag = click.option(
    "--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only."
)
force_flag = click.option("--force", is_flag=True, help="Let an output replace any file.")
gamma_option = click.option("--gamma", type=float, help="Discount, in place of the level's.")
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**61), default=0, show_default=True, help="Random seed."
)


def runs_option(default: int) -> Callable[[F], F]:
    about = "How many seeds, from --seed up."
    kind = click.IntRange(1, MOST_RUNS)
    return click.option("--runs", type=kind, default=default, show_default=True, help=about)


def policy_options(command: F) -> F:
    about = "With a save as --policy: how you played in it, not its learner's greedy policy."
    command = click.option("--mine", is_flag=True, help=about)(command)
    about = "The policy to follow.  [default: random]"
    names = "--policy", "policy_name"
    return click.option(*names, default="random", metavar="random|optimal|SAVE", help=about)(
        command
    )


def setting_options(names: Iterable[str] = PLAYING) -> Callable[[F], F]:
    """A flag for each named setting. The command takes them as `**flags`."""

    def decorate(command: F) -> F:
        for name in reversed(list(names)):
            setting = SETTINGS[name]
            metavar = "|".join(setting.choices) or {"whole": "N", "rate": "RATE"}.get(setting.kind)
            flag = "--" + name.replace("_", "-")
            option = click.option(flag, name, metavar=metavar or "X", help=f"{setting.help}.")
            command = option(command)
        return command

    return decorate


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def was_given(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is not click.core.ParameterSource.DEFAULT
