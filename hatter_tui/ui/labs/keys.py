"""The commands that every lab has."""
# ruff: noqa: E501 (a command is one line)

from collections.abc import Callable
from typing import Any

from hatter_tui.ui.base.commands import (
    ARROW_KEY_LIST,
    EVERYWHERE,
    Command,
    faster_and_slower,
)


# fmt: off
def keys(step: str, *own: Command, run: Callable[[Any], str] = lambda s: "run") -> tuple[Command, ...]:
    """A lab's table. `step` says what one step is there."""
    return (
        Command("escape", "model.cancel", "cancel", "Cancel the work in hand", "Run", lambda s: s.model.ready and s.model.task),
        Command("space,p", "run", lambda s: run(s) if s.model.paused else "pause", "Run, or pause", "Run"),
        Command("n", "step", "step", step, "Run"),
        *own,
        Command("v", "view(1)", "view", "Next view of the board", "Look"),
        Command("V", "view(-1)", "", "Previous view of the board", "Look"),
        Command("tab", "panel(1)", "panels", "Next panel", "Look", lambda s: s.tabbed),
        Command("shift+tab", "panel(-1)", "", "Previous panel", "Look", lambda s: s.tabbed),
        Command("escape", "close", "back", "Back. The labs keep their work", "App"),
        *faster_and_slower("model.change_speed", "speed", "Run"),
        Command(ARROW_KEY_LIST, "arrow({key})", "pick", "Pick a state (or click it)", "Look", shown_as="←↑↓→"),
        Command("Y", "layer", "layer", "Show the states with other items held, or another layer", "Look", lambda s: len(s.bags) > 1),
        Command("slash", "find", lambda s: "find" * s.model.presenter.is_searched, "Find a state by its name", "Look", lambda s: not s.model.world.is_continuous),
        Command("h", "hint", "hint", "The level's hint", "Look", lambda s: s.model.level.hint),
        Command("z", "board.zoom(1)", "zoom", "Zoom out, and round again", "Look"),
        Command("Z", "board.zoom(-1)", "", "Zoom in", "Look"),
        Command("1", "lab(0)", "", "Lab: dynamic programming", "Labs"),
        Command("2", "lab(1)", "", "Lab: prediction", "Labs"),
        Command("3", "lab(2)", "", "Lab: offline learning", "Labs"),
        Command("a", "next_lab", "next lab", "The next lab", "Labs"),
        *EVERYWHERE,
    )
# fmt: on
