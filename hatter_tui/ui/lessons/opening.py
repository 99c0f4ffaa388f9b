"""The way into the lessons from the rest of the app."""

from typing import Any

from textual.app import App


def open_lessons(app: App[Any]) -> None:
    """The list of chapters, over what is open."""
    from hatter_tui.ui.lessons.contents import Contents

    app.push_screen(Contents())
