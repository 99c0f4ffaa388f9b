"""`hatter edit`: opens a level in the editor."""

import click

from hatter_tui.cli.options import ascii_flag
from hatter_tui.cli.output import open_app
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.store import find_save
from hatter_tui.levels.editing.draft import open_draft


@click.command("edit")
@click.argument("name", metavar="LEVEL")
@ascii_flag
def command(name: str, ascii_only: bool) -> None:
    """The file may have mistakes. A built-in level, or that of a save, is edited as a copy."""
    save = find_save(name)
    open_app(("editor", open_draft(load_game(save).level if save else name)))
