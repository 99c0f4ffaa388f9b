"""Arguments and flags that several commands share."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

from hatter_tui.cli.output import reserve_stdout
from hatter_tui.errors import HatterError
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
plot_option = click.option(
    "--plot", "plot_to", type=OUTPUT, help="Draw it in a .png, .svg or .pdf."
)
gamma_option = click.option("--gamma", type=float, help="Discount, in place of the level's.")
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**61), default=0, show_default=True, help="Random seed."
)


def runs_option(default: int) -> Callable[[F], F]:
    about = "How many seeds, from --seed up."
    kind = click.IntRange(1, MOST_RUNS)
    return click.option("--runs", type=kind, default=default, show_default=True, help=about)


def _y_range(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    with suppress(ValueError):
        low, high = map(float, text.split(","))
        if -1e300 < low < high < 1e300:
            return low, high
    raise click.BadParameter(f'give two numbers, the lower first, such as -100,0, not "{text}".')


def look_options(command: F) -> F:
    """How curves are drawn. `look_in` takes them out of the command's `**flags`."""
    for option in (
        click.option(
            "--y-range", metavar="LOW,HIGH", callback=_y_range, help="The ends of the scale."
        ),
        click.option("--log-y", is_flag=True, help="Draw on a logarithmic scale."),
        click.option(
            "--smooth",
            type=POSITIVE,
            metavar="N",
            help="Points in --plot's running mean; 1 for none.",
        ),
        click.option("--against", metavar="SETTING", help="Draw a sweep against this setting."),
    ):
        command = option(command)
    return command


def look_in(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: flags.pop(name) for name in ("against", "smooth", "log_y", "y_range")}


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


class WithOwnFlags(click.Command):
    """Also has a flag for each setting of a learner's file that is among its arguments."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names: set[str] = set()
        for each in args:
            if file := re.match(r"(?i)(?:--learner=)?(.+?\.py)(?::|$)", each):
                from hatter_tui.learners.program import Program  # slow to import

                with suppress(HatterError):  # which loading it reports
                    names.update(name.rstrip("_") for name in Program(Path(file[1])).setting_names)
        names -= {each.name for each in self.params}
        flags = setting_options(filter(str.isidentifier, sorted(names)))(click.Command(None))
        ctx.meta["own flags"] = flags.params
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*ctx.meta.get("own flags", ()), *super().get_params(ctx)]


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def was_given(name: str) -> bool:
    source = click.get_current_context().get_parameter_source(name)
    return source is not click.core.ParameterSource.DEFAULT
