"""`hatter check`: finds the mistakes in level files."""

import json
from dataclasses import asdict
from typing import Any

import click

from hatter_tui.cli.level_reports import say_assumed_rules
from hatter_tui.cli.options import gamma_option, json_flag
from hatter_tui.cli.output import print_json
from hatter_tui.errors import HatterError
from hatter_tui.levels.checks import find_warnings
from hatter_tui.levels.format.diagnostics import LevelError, Problem, file_label
from hatter_tui.levels.load import load_level
from hatter_tui.levels.registry import json_schema
from hatter_tui.solvers.exact import solve
from hatter_tui.text.printable import printable


@click.command("check")
@click.argument("levels", metavar="LEVEL...", nargs=-1)
@gamma_option
@json_flag
@click.option("--schema", is_flag=True, help="Print the JSON Schema of level files instead.")
def command(levels: tuple[str, ...], gamma: float | None, as_json: bool, schema: bool) -> None:
    """A sound level gets its warnings, size and best return. Any mistake makes the status 2."""
    if schema == bool(levels):
        raise click.UsageError("Name one or more levels, or give --schema alone.")
    if schema:
        stdout = click.get_current_context().meta.get("stdout")
        click.echo(json.dumps(json_schema(), indent=2), stdout)
        return
    reports = [_check(name, gamma, as_json) for name in levels]
    ok = all(report["ok"] for report in reports)
    if as_json:
        print_json({"ok": ok, "levels": reports})
    if not ok:
        click.get_current_context().exit(2)


def _check(name: str, gamma: float | None, quiet: bool) -> dict[str, Any]:
    try:
        level = load_level(name, gamma)
        solution = None if level.world.simulator else solve(level.world)
    except HatterError as error:
        click.echo(str(error), err=True)
        problems = error.problems if isinstance(error, LevelError) else [Problem(0, str(error))]
        return {"level": printable(name), "ok": False, "problems": list(map(asdict, problems))}
    warnings, world = find_warnings(level, solution), level.world
    say_assumed_rules(level, quiet)
    if not quiet:
        for warning in warnings:
            click.echo(warning.describe(file_label(level.source, level.path)))
        best = f"best return {solution.start_value:,.6g}" if solution else "no exact answer"
        best += f" at gamma {world.gamma:.10g}"
        size = ", ".join(level.layout.size_in_words(world, brief=False))
        click.echo(f"{printable(name)}: ok. {size}, {best}.")
    return {
        "level": printable(name),
        "ok": True,
        "problems": list(map(asdict, warnings)),
        "name": level.name,
        "states": None if world.is_continuous else world.n_states,
        "actions": world.width,
        "gamma": world.gamma,
        "max_steps": world.max_steps,
        "start_value": solution and solution.start_value,
    }
