"""`hatter play`, and `hatter` alone."""

from typing import Any

import click

from hatter_tui.cli.options import gamma_option, given, seed_option, setting_options


@click.command("play")
@click.argument("name", metavar="LEVEL")
@click.option("--learner", metavar="NAME|FILE.py", help="The learner, or your own update rule.")
@click.option("--watch", is_flag=True, help="Let the learner drive from the start.")
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
@seed_option
@gamma_option
@setting_options()
def command(
    name: str,
    learner: str | None,
    watch: bool,
    ascii_only: bool,
    seed: int,
    gamma: float | None,
    **flags: Any,
) -> None:
    """LEVEL is a built-in name, one of your levels, a file, or gym:ID."""
    from hatter_tui.engine.gears import Compile
    from hatter_tui.game.game import Game
    from hatter_tui.learners.own_rule import learner_from_command_line
    from hatter_tui.learners.registry import DEFAULT_LEARNER
    from hatter_tui.levels.load import load_level
    from hatter_tui.ui.app import HatterApp, run_app

    level = load_level(name, gamma)
    chosen = learner_from_command_line(learner) if learner else DEFAULT_LEARNER
    game = Game(level, chosen, given(flags), seed, Compile.IN_BACKGROUND)
    ascii_only = ascii_only or click.get_current_context().find_root().params["ascii_only"]
    run_app(HatterApp(game, watch=watch, ascii_only=ascii_only))


def open_picker(ascii_only: bool) -> None:
    from hatter_tui.ui.app import HatterApp, run_app

    run_app(HatterApp(ascii_only=ascii_only))
