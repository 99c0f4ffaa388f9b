"""The way to a review."""

from typing import Any

from textual.app import App

from hatter_tui.game.game import Game
from hatter_tui.game.teacher import Teacher


def open_review(app: App[Any], game: Game, teacher: Teacher) -> None:
    """Over what is open. It waits there for the teacher, if need be."""
    from hatter_tui.game.review import own_episode
    from hatter_tui.ui.review.screen import ReviewScreen

    if len(own_episode(game)):
        app.push_screen(ReviewScreen(game, teacher))
    else:
        app.notify("Finish an episode by yourself, and there will be something to review.")
