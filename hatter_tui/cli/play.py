"""`hatter play`: opens a level or a save in the app."""

from typing import Any

import click

from hatter_tui.cli.options import (
    WithOwnFlags,
    ascii_flag,
    gamma_option,
    given,
    seed_option,
    setting_options,
    was_given,
)
from hatter_tui.cli.output import open_app
from hatter_tui.errors import HatterError
from hatter_tui.game.blind import can_play_blind
from hatter_tui.game.game import Game
from hatter_tui.game.race import racer_of
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.store import SaveSlot, find_save
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.own_planner import Planner
from hatter_tui.learners.own_rule import learner_from_command_line
from hatter_tui.learners.registry import resolve
from hatter_tui.levels.load import load_level


@click.command("play", cls=WithOwnFlags)
@click.argument("name", metavar="LEVEL|SAVE")
@click.option("--learner", metavar="NAME|FILE.py", help="The learner, or your own update rule.")
@click.option("--planner", metavar="FILE.py", help="Step your own planner in the planning lab.")
@click.option("--watch", is_flag=True, help="Let the learner drive from the start.")
@click.option(
    "--blind", is_flag=True, help="Play against the learner, with the level hidden from both."
)
@ascii_flag
@seed_option
@gamma_option
@setting_options()
def command(
    name: str,
    learner: str | None,
    planner: str | None,
    watch: bool,
    blind: bool,
    ascii_only: bool,
    seed: int,
    gamma: float | None,
    **flags: Any,
) -> None:
    """LEVEL is a level's name or file, a deal such as maze-7, or gym:ID. SAVE is a .hatter file."""
    chosen = learner_from_command_line(learner) if learner else None
    game, slot = open_game(name, chosen, given(flags), seed if was_given("seed") else None, gamma)
    if not blind:
        if planner:
            game.level.world.need_table("A planner")
        own = {"own_rules": [chosen] if chosen else [], "planner": planner and Planner(planner)}
        open_app(game, watch=watch, slot=slot, **own)
    elif watch or slot or was_given("seed"):
        raise HatterError(
            "--blind starts afresh on a level: leave out --watch, --seed and any save."
        )
    elif game.level.world.simulator:
        game.level.world.need_table("Blind play")
    elif not can_play_blind(game.run.learner):
        raise HatterError(f"{game.run.learner.title} is given the rules, so it cannot play blind.")
    else:
        open_app(("blind", game.level, racer_of(game.run)))


def open_game(
    name: str,
    learner: Learner | None = None,
    settings: dict[str, Any] | None = None,
    seed: int | None = None,
    gamma: float | None = None,
    waits: bool = False,
) -> tuple[Game, SaveSlot | None]:
    """A new game on a level, or the game of a save with the slot that it is kept in.

    Only a game that `waits` ever stops for the compiler.
    """

    mode = Compile.WHEN_WORTH_IT if waits else Compile.IN_BACKGROUND
    if (path := find_save(name)) is None:
        return Game(load_level(name, gamma), learner, settings, seed or 0, mode), None
    if gamma is not None or seed is not None:
        raise HatterError("A save goes on with its own seed and gamma: leave those flags out.")
    slot = SaveSlot(path)
    game = load_game(path, [learner] if learner else [], mode)
    game.choose(learner or game.run.learner, catch_up="nothing")
    if settings:  # one that would do nothing is an error here too
        resolve(game.run.learner, settings, game.run.settings)
        game.run.configure(settings)
    return game, slot
