"""The way to a race."""

from typing import Any

from textual.app import App

from hatter_tui.game.game import Game
from hatter_tui.levels.level import Level


def open_race(app: App[Any], level: Level, game: Game | None = None) -> None:
    """Over what is open. A game brings its learner, its seed and the person's best."""
    from hatter_tui.ui.race.screen import RaceScreen

    app.push_screen(RaceScreen(level, game))
