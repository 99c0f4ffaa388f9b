"""The commands of the play screen, the most useful first."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias, cast

from hatter_tui.game.controls import Driver
from hatter_tui.ui.base.commands import EVERYWHERE, Command, faster_and_slower
from hatter_tui.ui.kinds.registry import move_commands

# ruff: noqa: E501 (a command is one line)
Test: TypeAlias = Callable[[Any], object]  # of the screen


def _yours(screen: Any) -> bool:
    return screen.controls.driver is Driver.YOU


def _theirs(screen: Any) -> bool:
    return not _yours(screen)


def _aside(screen: Any) -> bool:
    """The arrows belong to the cursor or to a panel."""
    return bool(screen.session.inspecting or screen.focused)


def _enter_reviews(screen: Any) -> bool:
    """Also once the next episode has begun, unless `enter` is how the person takes an action."""
    session = screen.session
    acts = session.presenter.acts_on_enter and not session.own_finish
    return bool(session.reviewable and _yours(screen) and not (_aside(screen) or acts))


def _rewound(screen: Any) -> object:
    return screen.session.rewound


def _kept(screen: Any) -> object:
    return screen.navigation.kept


def _only(test: Test, label: Any) -> Callable[[Any], str]:
    return lambda screen: label if test(screen) else ""


def _labelled(commands: Iterable[Command], needed: Test) -> Iterator[Command]:
    """A kind's keys, labelled by what they do just now."""

    def label(command: Command, screen: Any) -> object:
        if _aside(screen):
            return ("scroll" if screen.focused else "cursor") * ("up" in command.keys)
        return command.label if _yours(screen) and needed(screen) else ""

    return (each._replace(label=cast(Any, partial(label, each))) for each in commands)


# fmt: off
KEYS = (
    Command("enter", "review_finish", "review", "Review the episode that you have just played", "Play", _enter_reviews),
    *_labelled(move_commands(), lambda s: True),
    *_labelled(move_commands(choosing=True), lambda s: s.presenter.world.width > 9),
    Command("escape", "back", _only(_aside, "back to play"), "Back", "App"),
    Command("space", "control('hand_over')", lambda s: "hand over" if _yours(s) else "take over", "Hand control to the learner, or take it back", "Play"),
    Command("u", "rewind(-1)", _only(_rewound, "back"), "Rewind one step", "Rewind"),
    Command("U", "rewind(1)", _only(_rewound, "forward"), "Go forward again", "Rewind"),
    Command("left_square_bracket", "scrub(-1)", _only(_rewound, "earlier"), "Rewind to an earlier stage of the run", "Rewind"),
    Command("right_square_bracket", "scrub(1)", _only(_rewound, "later"), "Go to a later stage", "Rewind"),
    Command("b", "follow_solved", _only(lambda s: s.session.peeking, "best drives"), "Let the solved, best policy drive", "Look"),
    Command("p", "pause", _only(_theirs, "pause"), "Pause, or go on", "Learner"),
    *faster_and_slower("controls.change_speed", _only(_theirs, "speed"), "Learner"),
    Command("n", "control('step')", _only(lambda s: s.controls.paused and _theirs(s), "step"), "One step by the learner, then pause", "Learner"),
    Command("g", "control('show')", _only(lambda s: _theirs(s) or s.session.game.finished, "its best"), "Show what it learned: one greedy episode", "Learner"),
    Command("slash", "find", _only(lambda s: s.presenter.is_searched, "find"), "Find a state by its name", "Look", lambda s: not s.presenter.world.is_continuous),
    Command("h", "hint", _only(_yours, "hint"), "Hint", "Play", lambda s: s.session.game.level.hint),
    Command("d", "navigation.duel", _only(_yours, "duel"), "Duel the learner, side by side", "Play"),
    Command("B", "navigation.blind", _only(lambda s: _yours(s) and not s.presenter.world.simulator, "blind"), "Play blind against the learner", "Play"),
    Command("l", "learner", _only(lambda s: not s.session.is_plain, "learner"), "Choose the learner and its settings", "Learner"),
    Command("o", "navigation.levels", "levels", "Open another level", "App"),
    Command("tab", "panel(1)", _only(lambda s: s.window == "narrow" or s.focused, "panels"), "Next panel, which the arrows then scroll", "Look"),
    Command("shift+tab", "panel(-1)", "", "Previous panel", "Look"),
    Command("A", "every_panel", lambda s: "fewer panels" if s.session.every_panel else "all panels", "All panels at once, or only as they fill", "Look"),
    Command("D", "navigation.new_deal", _only(_yours, "new deal"), "A fresh casino or maze", "More"),
    Command("v", "view(1)", "view", "Next view of the board", "Look"),
    Command("V", "view(-1)", "", "Previous view of the board", "Look"),
    Command("c", "navigation.race", "race", "Race learners side by side", "More"),
    Command("a", "navigation.labs", "labs", "Labs: planning, prediction, offline", "More"),
    Command("e", "navigation.edit", "edit", "Edit this level", "More"),
    Command("w", "navigation.review", "", "Review your last episode", "More", lambda s: s.session.reviewable),
    Command("C", "navigation.visit('campaign')", "", "The campaign", "More", _kept),
    Command("L", "navigation.visit('lessons')", "", "Lessons: a guided tour", "More", _kept),
    Command("ctrl+s", "navigation.save", "save", "Save the game", "Saves", _kept),
    Command("S", "navigation.save_as", "", "Save as…", "Saves", _kept),
    Command("s", "navigation.visit('saves')", "", "Browse the saves", "Saves", _kept),
    Command("f", "control('finish')", "", "Finish this episode, then pause", "Learner"),
    Command("F", "run_episodes", "", "Run N episodes, then pause", "Learner"),
    Command("x", "peek", "", "Peek at the exact answer and the cards", "Look"),
    Command("i", "inspect", "", "Inspect, with a cursor", "Look"),
    Command("r", "restart", "", "Restart the episode", "Play"),
    Command("y", "copy_result", "", "Copy your last result as one line", "Play", lambda s: s.session.results.finished),
    Command("R", "fresh_learner", "", "A fresh learner on the same seed", "Learner"),
    Command("ctrl+z", "undo_fresh", "", "Undo the fresh learner", "Rewind", lambda s: s.session.game.set_aside),
    Command("z", "board.zoom(1)", "", "Zoom out", "Look"),
    Command("Z", "board.zoom(-1)", "", "Zoom in", "Look"),
    *EVERYWHERE,
)
# fmt: on
