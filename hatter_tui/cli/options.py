"""Arguments and flags that several commands share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import click

from hatter_tui.settings import SETTINGS

F = TypeVar("F", bound=Callable[..., Any])

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
gamma_option = click.option("--gamma", type=float, help="Discount, in place of the level's.")
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**62), default=0, show_default=True, help="Random seed."
)


def setting_options(names: Iterable[str] = SETTINGS) -> Callable[[F], F]:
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
