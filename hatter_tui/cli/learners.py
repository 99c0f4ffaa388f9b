"""`hatter learners`: lists the learners and their settings."""

import shutil
import textwrap

import click

from hatter_tui.cli import options
from hatter_tui.cli.output import print_json
from hatter_tui.errors import HatterError
from hatter_tui.learners.registry import REGISTRY, find_learner, resolve
from hatter_tui.settings import SETTINGS


@click.command("learners")
@click.argument("name", required=False)
@options.json_flag
def command(name: str | None, as_json: bool) -> None:
    """With a NAME, gives that learner's rule and explains its settings."""

    if name and name not in REGISTRY:
        _point_elsewhere(name)
    learners = [find_learner(name)] if name else list(REGISTRY.values())
    if as_json:
        described = [
            {key: getattr(each, key) for key in ("name", "title", "summary", "kind", "rule")}
            | {"settings": resolve(each)}
            for each in learners
        ]
        print_json({"learners": described})
        return
    width = min(100, max(40, shutil.get_terminal_size().columns))
    indent = " " * max(16, *(len(each.name) + 2 for each in learners))
    for each in learners:
        click.echo(click.style(each.name.ljust(len(indent)), bold=True) + ", ".join(each.kind))
        click.echo(
            textwrap.fill(each.summary, width, initial_indent=indent, subsequent_indent=indent)
        )
    if name:
        click.echo(f"\n{learners[0].rule}\n")
        for key, value in resolve(learners[0]).items():
            flag = "--" + key.replace("_", "-")
            click.echo(f"{flag:<16}{SETTINGS[key].help}. Default: {value}")
    else:
        click.echo('\n"hatter learners NAME" gives its rule and its settings.')


def _point_elsewhere(name: str) -> None:
    from hatter_tui.learners.prediction import PREDICTORS
    from hatter_tui.solvers.exact import METHODS

    for command_name, methods in ("evaluate", PREDICTORS), ("solve", METHODS):
        if name in methods:
            raise HatterError(
                f"{name} does not drive. Try: hatter {command_name} LEVEL --method {name}"
            )
