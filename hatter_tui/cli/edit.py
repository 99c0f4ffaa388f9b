"""`hatter edit`."""

import click


@click.command("edit")
@click.argument("name", metavar="LEVEL")
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
def command(name: str, ascii_only: bool) -> None:
    """The file may have mistakes. A built-in level, or that of a save, is edited as a copy."""
    from hatter_tui.game.saves.reading import load_game
    from hatter_tui.game.saves.shelf import find_save
    from hatter_tui.levels.editing.draft import open_draft

    save = find_save(name)
    draft = open_draft(load_game(save).level if save else name)

    from hatter_tui.ui.app import HatterApp, run_app
    from hatter_tui.ui.editor.screen import EditorScreen

    ascii_only = ascii_only or click.get_current_context().find_root().params["ascii_only"]
    run_app(HatterApp(lambda: EditorScreen(draft), ascii_only=ascii_only))
