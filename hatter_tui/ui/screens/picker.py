"""The levels by group, with a preview of the one under the cursor."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from hatter_tui.errors import HatterError
from hatter_tui.files import user_saves
from hatter_tui.game import records
from hatter_tui.game.explain import number
from hatter_tui.game.saves.shelf import find_save
from hatter_tui.levels.catalogue import Entry, catalogue
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.levels.load import load_level
from hatter_tui.ui.boards.scene import Scene
from hatter_tui.ui.commands import EVERYWHERE, Command, CommandScreen
from hatter_tui.ui.errands import Errands, reraise
from hatter_tui.ui.play.results import star_text
from hatter_tui.ui.screens.offers import Offers
from hatter_tui.ui.screens.title import title
from hatter_tui.ui.text import Line, counted, left, wrapped
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing

QUICK = 20_000  # bytes: a larger level is not built just to find its stars


class Picker(CommandScreen[None]):
    KEYS = (
        Command("down", "", "choose", "Choose a level", "Levels", shown_as="↑↓"),
        Command("enter", "play", "play", "Play this level", "Levels"),
        Command("w,space", "play(True)", "watch", "Watch a learner on it", "Levels"),
        Command(
            "escape", "app.pop_screen", "back", "Back to the game", "App", lambda s: s.over_a_game
        ),
        Command("c", "race", "race", "Race learners on it", "Levels"),
        Command("e", "edit", "edit", "Edit this level", "Make"),
        Command("n", "new", "new", "New level", "Make"),
        Command("s", "saves", "saves", "Browse the saves", "More"),
        Command("a", "labs", "labs", "Labs: planning, prediction, offline", "Levels"),
        Command("y", "edit(True)", "copy", "Copy this level, and edit the copy", "Make"),
        Command("o", "open", "open file", "Open a file, a save or gym:ID", "Levels"),
        Command("l,L", "lessons", "", "Lessons: a guided tour", "More"),
        Command("r", "continue", "", "Continue the last game", "More", lambda s: s.offers.save),
        *EVERYWHERE,
    )
    VERTICAL_BREAKPOINTS = [(0, "short"), (22, "usual"), (30, "tall")]  # noqa: RUF012
    DEFAULT_CSS = """
    Picker #title { height: 4; }
    Picker.short #title { height: 1; }
    Picker.tall #title { height: 6; }
    Picker > Horizontal { height: 1fr; }
    Picker Offers { height: 1; }
    Picker.tall Offers { height: 2; }
    Picker #levels > .option-list--option-disabled { color: $secondary; text-style: bold; }
    Picker #preview { height: 1fr; }
    Picker #about { height: 5; max-height: 50%; padding: 0 1; }
    """

    def __init__(self, at: str | None = None) -> None:
        super().__init__()
        self._at = at
        self.entry: Entry | None = None  # the one under the cursor
        self.level: Level | None = None  # the same, once it is built
        self._entries: list[Entry | None] = []  # by option; a group's heading has none
        self._then: Callable[[Level], object] | None = None  # asked for before it was built
        self._record: records.Record | None = None
        self.offers = Offers()
        self._errands = Errands(lambda error: error and self.call_later(reraise, error))
        self._list = OptionList(id="levels", classes="shelf")
        self._preview = Board(whole=True, id="preview", classes="framed")
        self._about = Drawing(self._describe, id="about", classes="framed")

    @property
    def over_a_game(self) -> bool:
        return len(self.app.screen_stack) > 2

    def about(self) -> str:
        return "Play a level yourself, then hand over to a learner and watch it learn."

    def compose(self) -> ComposeResult:
        yield Drawing(title, id="title")
        yield self.offers
        with Horizontal():
            yield self._list
            yield Vertical(self._preview, self._about)
        yield KeyLine()

    def on_mount(self) -> None:
        self._list.border_title = "Levels"
        self.list_levels(self._at)

    def on_screen_resume(self) -> None:
        if not self.over_a_game:
            self.offers.find_save()
            self.offers.repaint()
            self.update_keys()

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit_about)

    def on_unmount(self) -> None:
        self._errands.close()

    def list_levels(self, key: str | None = None) -> None:
        """Read the catalogue again, and put the cursor on a level."""
        self._entries, options = [], []
        for group, members in groupby(catalogue(), lambda entry: entry.group):
            entries = list(members)
            self._entries += [None, *entries]
            options.append(Option(Content(f" {group}"), disabled=True))
            options += [Option(Content(f"  {entry.name}")) for entry in entries]
        keys = [entry and entry.key for entry in self._entries]
        self._list.set_options(options).highlighted = keys.index(key) if key and key in keys else 1
        self.on_option_list_option_highlighted()
        if any(user_saves().glob("bests")):
            self.call_after_refresh(self._find_stars, [each for each in self._entries if each])

    def on_option_list_option_highlighted(self) -> None:
        entry = self._entries[self._list.highlighted or 0]
        if entry and entry is not self.entry:
            self._look_at(entry)

    def on_option_list_option_selected(self) -> None:
        self.action_play()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.dragged:
            self.action_play()

    def action_play(self, watch: bool = False) -> None:
        self._with_level(partial(self.hatter.open_level, watch=watch))

    def action_race(self) -> None:
        from hatter_tui.ui.race.opening import open_race

        self._with_level(partial(open_race, self.app))

    def action_labs(self) -> None:
        from hatter_tui.ui.labs.opening import open_labs

        self._with_level(partial(open_labs, self.app))

    def action_edit(self, copy: bool = False) -> None:
        from hatter_tui.ui.editor.opening import copy_level, edit_level

        self.on_option_list_option_highlighted()
        if self.entry:
            (copy_level if copy else edit_level)(self.app, self.entry.path)

    def action_new(self) -> None:
        from hatter_tui.ui.editor.opening import new_level

        new_level(self.app)

    def action_lessons(self) -> None:
        self.hatter.open_lessons()

    def action_saves(self) -> None:
        self.hatter.open_saves()

    def action_continue(self) -> None:
        try:
            self._opener(str(self.offers.save))()
        except HatterError as error:
            self.notify(str(error), severity="error", markup=False)

    def action_open(self) -> None:
        from hatter_tui.ui.screens.dialogs import Ask

        ask = Ask("Open a level or a save: a file, a name or gym:ID", read=self._opener)
        self.app.push_screen(ask, lambda opener: opener() if opener else None)

    def _opener(self, name: str) -> Callable[[], None]:
        if path := find_save(name):
            game, slot = self.hatter.read_save(path)
            return partial(self.hatter.play, game, slot=slot)
        return partial(self.hatter.open_level, load_level(name))

    def _with_level(self, then: Callable[[Level], object]) -> None:
        self.on_option_list_option_highlighted()  # a quick key can come before that message
        self._then = None if self.level else then
        if self.level and self.is_active:
            then(self.level)

    def _find_stars(self, entries: list[Entry]) -> None:
        """One level at a time, so that a preview never waits for them all."""

        def find() -> None:
            with suppress(HatterError, OSError):
                if entries[0].path.stat().st_size < QUICK:
                    record = records.best(load_level(entries[0].path))
                    self.call_later(self._show_stars, entries[0], record)
            self.call_later(self._find_stars, entries[1:])

        if entries:
            self._errands.run(find, patience=0)

    def _show_stars(self, entry: Entry, record: records.Record | None) -> None:
        if record and entry in self._entries:
            name = left(entry.name, max(self._list.size.width - 8, 8))
            prompt = Content(f"  {name} {star_text(record.stars)}")
            self._list.replace_option_prompt_at_index(self._entries.index(entry), prompt)

    def _fit_about(self) -> None:
        self._about.styles.height = max(5, 2 + len(self._describe(self._about.size.width, 0)))
        self._about.repaint()

    def _look_at(self, entry: Entry) -> None:
        self.entry, self.level, self._then = entry, None, None
        self._errands.run(partial(self._build, entry), patience=0.05)
        self._preview.entitle(entry.name)
        self._about.entitle(f"hatter play {entry.key}")
        self.call_later(self._show_waiting)

    def _show_waiting(self) -> None:
        if self._errands.busy and not self.level:
            self._preview.say("Laying the table…")
            self._about.repaint()

    def _build(self, entry: Entry) -> None:
        if entry is self.entry:
            try:
                self.call_later(self._show, entry, load_level(entry.path))
            except HatterError as error:
                self.call_later(self._show, entry, error)

    def _show(self, entry: Entry, built: Level | HatterError) -> None:
        if entry is not self.entry:
            return
        if isinstance(built, HatterError):
            words = str(built).replace(str(entry.path), entry.path.name)
            self._preview.say(f"This level has a mistake. Press e to mend it.\n\n{words}", "rose")
        else:
            self.level, self._record = built, records.best(built)
            self._preview.show(Scene(built, int(built.world.starts[0])))
            self._show_stars(entry, self._record)
            if self._then:
                self._with_level(self._then)
        self._fit_about()

    def _describe(self, width: int, height: int) -> list[Line]:
        words = wrapped(self.entry.description if self.entry else "", "text", width)
        if not self.level:
            return words
        world, layout = self.level.world, self.level.layout
        facts = [counted(world.n_states, "room"), counted(int(world.n_actions.sum()), "machine")]
        if isinstance(layout, GridLayout):
            facts = ["{}×{} grid".format(*layout.tile_at.shape), counted(world.n_states, "state")]
        facts.append(f"γ {number(world.gamma, 3)}")
        best = f" · your best {number(self._record.score)}" if self._record else ""
        return [*words, [(" · ".join(facts), "muted"), (best, "honey")]]
