"""`hatter levels`: lists the levels."""

import shutil
import textwrap
from dataclasses import asdict
from itertools import groupby

import click

from hatter_tui import files
from hatter_tui.cli.options import json_flag
from hatter_tui.cli.output import print_json
from hatter_tui.levels.catalogue import catalogue
from hatter_tui.text.printable import printable


@click.command("levels")
@json_flag
def command(as_json: bool) -> None:
    """The built-in ones in a teaching order, and then those in your levels folder."""
    entries, folder = catalogue(), printable(str(files.user_levels()))
    if as_json:
        levels = [
            asdict(entry) | {"key": printable(entry.key), "path": printable(str(entry.path))}
            for entry in entries
        ]
        print_json({"levels": levels, "folder": folder})
        return
    indent = min(max((len(entry.key) for entry in entries), default=0), 24) + 4
    width = max(shutil.get_terminal_size().columns - indent - 1, 30)
    for group, members in groupby(entries, lambda entry: entry.group):
        click.secho(group, bold=True)
        for entry in members:
            key = printable(entry.key).ljust(indent - 4)
            click.echo(f"  {click.style(key, bold=True)}  {entry.name}")
            for line in textwrap.wrap(entry.description, width, max_lines=3):
                click.secho(" " * indent + line, dim=True)
        click.echo()
    click.echo(f"Play one with: hatter play NAME\nYour own levels go in {folder}")
