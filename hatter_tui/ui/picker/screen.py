"""The start screen: the levels by group, with a preview of the one under the cursor."""
# ruff: noqa: E501 (a command is one line)

import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import call
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from hatter_tui.errors import HatterError
from hatter_tui.files import BUILTIN_LEVELS, Stamp, stamp_of, user_levels, user_saves
from hatter_tui.game import personal_bests, preferences
from hatter_tui.game.controls import Controls
from hatter_tui.game.game import Game
from hatter_tui.game.records import Record, star_text
from hatter_tui.game.saves.store import find_save
from hatter_tui.jit import Compile
from hatter_tui.levels.catalogue import Entry, catalogue, files_in
from hatter_tui.levels.editing.draft import Draft
from hatter_tui.levels.format.diagnostics import LevelError
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import load_level
from hatter_tui.levels.templates import TEMPLATES
from hatter_tui.text.lines import Line, left, wrapped
from hatter_tui.text.numbers import number
from hatter_tui.ui.base.commands import EVERYWHERE, Command
from hatter_tui.ui.boards.browser import Browser
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.ui.picker.shortcuts import Shortcuts
from hatter_tui.ui.widgets.dialogs import Answer, Question
from hatter_tui.ui.widgets.form import Ask

POLL = 1.0  # seconds between two looks at the files
SMALL_FILE = 20_000  # bytes: a larger level is not built just to find its stars


class Picker(Browser[Entry, Level]):
    # fmt: off
    KEYS = (
        Command("down", "", "choose", "Choose a level", "Levels", shown_as="↑↓"),
        Command("enter", "choose", "play", "Play this level", "Levels"),
        Command("space", "choose(True)", "watch", "Watch a learner on it", "Levels"),
        Command("escape", "app.pop_screen", "back", "Back to the game", "App", lambda s: s.over_a_game),
        Command("B", "blind", "blind", "Play it blind, against a learner", "Levels"),
        Command("e", "edit", "edit", "Edit this level", "Make"),
        Command("N", "new", "new", "New level", "Make"),
        Command("d", "duel", "duel", "Duel a learner on it", "Levels"),
        Command("c", "race", "race", "Race learners on it", "Levels"),
        Command("s", "hatter.open('saves')", "saves", "Browse the saves", "More"),
        Command("a", "labs", "labs", "Labs: planning, prediction, offline", "Levels"),
        Command("y", "edit(True)", "copy", "Copy this level, and edit the copy", "Make"),
        Command("O", "open", "open file", "Open a file, a save or gym:ID", "Levels"),
        Command("C", "hatter.open('campaign')", "", "The campaign: challenges, one idea at a time", "More"),
        Command("D", "hatter.open('deal')", "", "A fresh casino or maze, by a number to share", "More"),
        Command("L", "hatter.open('lessons')", "", "Lessons: a guided tour", "More"),
        Command("G", "continue", "", "Continue the last game", "More", lambda s: s.shortcuts.save),
        Command("E", "recover", "", "Go on with edits that were never saved", "Make", lambda s: s.shortcuts.unsaved),
        *EVERYWHERE,
    )
    # fmt: on
    DEFAULT_CSS = """
    Picker Shortcuts { height: 1; }
    Picker.tall Shortcuts { height: 2; }
    """

    def __init__(self, at: str | None = None) -> None:
        super().__init__("Levels")
        self._at = at
        self._record: Record | None = None
        self._listed: dict[Path, Stamp | None] = {}
        self._stars: dict[Path, int] = {}
        self.shortcuts = Shortcuts()

    @property
    def over_a_game(self) -> bool:
        return len(self.app.screen_stack) > 2

    def about(self) -> str:
        return "Play a level yourself, then hand over to a learner and watch it learn."

    def heading(self) -> ComposeResult:
        yield from super().heading()
        yield self.shortcuts

    def on_mount(self) -> None:
        self.list_levels(self._at)
        self.set_interval(POLL, self._look_again)

    def on_screen_resume(self) -> None:
        """A screen above may have earned stars."""
        self._look_again()
        self._find_all_stars()

    def _look_again(self) -> None:
        """Files change under it: in an editor, or in another tab."""
        if self.is_active:
            if self._listed != _level_files():
                self.list_levels(self.entry.key if self.entry else None)
                self._find_all_stars()
            self.shortcuts.look_again(self.over_a_game)
            self.update_keys()

    def list_levels(self, key: str | None = None) -> None:
        """Read the catalogue again, and put the cursor on a level."""
        self._listed = _level_files()
        self.fill_groups(catalogue(), lambda entry: f"  {entry.name}", key)

    def _find_all_stars(self) -> None:
        if any(user_saves().glob("bests")):
            self.call_after_refresh(self._find_stars, [each for each in self.entries if each])

    def action_choose(self, watch: bool = False) -> None:
        self.once_read(partial(self.hatter.open_level, start=Controls.hand_over if watch else None))

    def action_race(self) -> None:
        self.once_read(partial(self.hatter.open, "race"))

    def action_blind(self) -> None:
        self.once_read(partial(self.hatter.open, "blind"))

    def action_duel(self) -> None:
        def duel(level: Level) -> None:
            game = self.hatter.games.game_on(level) or Game(level, compile=Compile.IN_BACKGROUND)
            self.hatter.open("duel", game)

        self.once_read(duel)

    def action_labs(self) -> None:
        self.once_read(partial(self.hatter.open, "labs", self.app))

    def action_edit(self, copy: bool = False) -> None:
        self.follow_cursor()
        if self.entry:
            self._edit(self.entry.path, copy)

    def action_new(self) -> None:
        def create(name: str) -> None:
            text = TEMPLATES[name].write(None, secrets.randbelow(10_000))
            self._edit(Draft(Source("toml", text, f"my-{name}"), origin=f"new {name}"))

        answers: dict[str, Answer] = {}
        for name in TEMPLATES:  # each has the first of its letters that is free
            answers[next(key for key in name if key not in answers)] = name, partial(create, name)
        rows = (
            f"{key}  {name:<14}{TEMPLATES[name].about}"
            for key, name in zip(answers, TEMPLATES, strict=True)
        )
        self.ask(Question("New level", "\n".join(rows), "cancel", **answers))

    def action_recover(self) -> None:
        self._look_again()
        if self.shortcuts.unsaved:
            self._edit(self.shortcuts.unsaved)

    def action_open(self) -> None:
        self.ask(Ask("Open a level or a save: a file, a name or gym:ID", read=self._opener), call)

    def _edit(self, what: object, copy: bool = False) -> None:
        def returned(path: Path | None) -> None:
            self.list_levels(path.stem if path else self.entry.key if self.entry else None)

        self.hatter.open("editor", what, copy, then=returned)

    def action_continue(self) -> None:
        self._look_again()
        if self.shortcuts.save:
            with self.reporting():
                self._opener(str(self.shortcuts.save))()

    def _opener(self, name: str) -> Callable[[], None]:
        if path := find_save(name):
            game, slot = self.hatter.games.read_save(path)
            return partial(self.hatter.play, game, slot=slot)
        try:
            return partial(self.hatter.open_level, load_level(name))
        except LevelError as error:
            if name.startswith("gym:"):
                raise
            words = "\n".join(each.describe(Path(error.file).name) for each in error.problems[:3])
            mend = "mend it", partial(self._edit, name)
            return partial(self.ask, Question("This level has a mistake", words, "cancel", e=mend))

    def _find_stars(self, entries: list[Entry]) -> None:
        """One level at a time, so that a preview never waits for them all."""

        def find() -> None:
            with suppress(HatterError, OSError):
                if entries[0].path.stat().st_size < SMALL_FILE:
                    record = personal_bests.best(load_level(entries[0].path))
                    self.call_later(self._show_stars, entries[0], record)
            self.call_later(self._find_stars, entries[1:])

        if entries:
            self.worker.do(find)

    def _show_stars(self, entry: Entry, record: Record | None) -> None:
        if record and entry in self.entries:
            name = left(entry.name, max(self.options.size.width - 8, 8))
            prompt = Content(f"  {name} {star_text(record.stars)}")
            self.options.replace_option_prompt_at_index(self.entries.index(entry), prompt)
            self._stars[entry.path] = record.stars
            self.options.border_title = f"Levels · {sum(self._stars.values())} ★"

    def titles(self, entry: Entry) -> tuple[str, str]:
        return entry.name, f"hatter play {entry.key}"

    def read(self, entry: Entry) -> Level:
        return load_level(entry.path)

    def show(self, entry: Entry, opened: Level | HatterError) -> None:
        if isinstance(opened, HatterError):
            words = str(opened).replace(str(entry.path), entry.path.name)
            self.preview.say(f"This level has a mistake. Press e to mend it.\n\n{words}", "rose")
        else:
            self._record = personal_bests.best(opened)
            self.preview.show(Scene(opened, int(opened.world.starts[0])))
            self._show_stars(entry, self._record)

    def describe(self, width: int, height: int) -> list[Line]:
        about = self.opened or self.entry
        words = wrapped(" ".join(about.description.split()) if about else "", "text", width)
        if not self.opened:
            return words
        world = self.opened.world
        facts = self.opened.layout.size_in_words(world, brief=True)
        if preferences.is_on(preferences.EVERY_PANEL):
            facts.append(f"γ {number(world.gamma, 3)}")
        best = f" · your best {number(self._record.score)}" if self._record else ""
        return [*words, [(" · ".join(facts), "muted"), (best, "honey")]]


def _level_files() -> dict[Path, Stamp | None]:
    return {path: stamp_of(path) for path in (*files_in(BUILTIN_LEVELS), *files_in(user_levels()))}
