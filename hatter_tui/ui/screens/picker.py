"""The levels by group, with a preview of the one under the cursor."""

from functools import partial
from itertools import groupby

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from hatter_tui.errors import HatterError
from hatter_tui.game.explain import number
from hatter_tui.levels.catalogue import Entry, catalogue
from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.levels.load import load_level
from hatter_tui.ui.boards.scene import Scene
from hatter_tui.ui.commands import EVERYWHERE, Command, CommandScreen
from hatter_tui.ui.errands import Errands
from hatter_tui.ui.screens.title import title
from hatter_tui.ui.text import Line, counted, wrapped
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing


class Picker(CommandScreen[None]):
    KEYS = (
        Command("down", "", "choose", "Choose a level", "Levels", shown_as="↑↓"),
        Command("enter", "play", "play", "Play this level", "Levels"),
        Command("w,space", "play(True)", "watch", "Watch a learner on it", "Levels"),
        Command("o", "open", "open file", "Open a file, or gym:ID", "Levels"),
        Command(
            "escape", "app.pop_screen", "back", "Back to the game", "App", lambda s: s.over_a_game
        ),
        *EVERYWHERE,
    )
    VERTICAL_BREAKPOINTS = [(0, "short"), (22, "usual"), (30, "tall")]  # noqa: RUF012
    DEFAULT_CSS = """
    Picker #title { height: 4; }
    Picker.short #title { height: 1; }
    Picker.tall #title { height: 6; }
    Picker > Horizontal { height: 1fr; }
    Picker #levels {
        width: 30%; min-width: 29; max-width: 40; height: 100%; padding: 0;
        background: $background; background-tint: $background 0%; border: round $border-blurred;
        scrollbar-size-vertical: 1; text-wrap: nowrap; text-overflow: ellipsis;
    }
    Picker #levels > .option-list--option-disabled { color: $secondary; text-style: bold; }
    Picker #preview { height: 1fr; }
    Picker #about { height: 6; padding: 0 1; }
    """

    def __init__(self, at: str | None = None) -> None:
        super().__init__()
        self._at = at
        self.entry: Entry | None = None  # the one under the cursor
        self.level: Level | None = None  # the same, once it is built
        self._entries: list[Entry | None] = []  # by option; a group's heading has none
        self._watch: bool | None = None  # how to play it, if asked before it was built
        self._errands = Errands(lambda error: error and self.call_later(_raise, error))
        self._list = OptionList(id="levels")
        self._preview = Board(whole=True, id="preview", classes="framed")
        self._about = Drawing(self._describe, id="about", classes="framed")

    @property
    def over_a_game(self) -> bool:
        return len(self.app.screen_stack) > 2

    def about(self) -> str:
        return "Play a level yourself, then hand over to a learner and watch it learn."

    def compose(self) -> ComposeResult:
        yield Drawing(title, id="title")
        with Horizontal():
            yield self._list
            yield Vertical(self._preview, self._about)
        yield KeyLine()

    def on_mount(self) -> None:
        self._list.border_title = "Levels"
        self.list_levels(self._at)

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
        self.on_option_list_option_highlighted()  # a quick key can come before that message
        if self.level and self.is_active:
            self.hatter.open_level(self.level, watch)
        self._watch = None if self.level else watch

    def action_open(self) -> None:
        from hatter_tui.ui.screens.dialogs import Ask

        ask = Ask("Open a level: a file, a name or gym:ID", read=load_level)
        self.app.push_screen(ask, lambda level: self.hatter.open_level(level) if level else None)

    def _look_at(self, entry: Entry) -> None:
        self.entry, self.level, self._watch = entry, None, None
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
            self._preview.say(f"This level has a mistake.\n\n{words}", "rose")
        else:
            self.level = built
            self._preview.show(Scene(built, int(built.world.starts[0])))
            if self._watch is not None:
                self.action_play(self._watch)
        self._about.repaint()

    def _describe(self, width: int, height: int) -> list[Line]:
        words = wrapped(self.entry.description if self.entry else "", "text", width)
        if not self.level:
            return words
        world, layout = self.level.world, self.level.layout
        facts = [counted(world.n_states, "room"), counted(int(world.n_actions.sum()), "machine")]
        if isinstance(layout, GridLayout):
            facts = ["{}×{} grid".format(*layout.tile_at.shape), counted(world.n_states, "state")]
        facts.append(f"γ {number(world.gamma, 3)}")
        return [*words, [(" · ".join(facts), "muted")]]


def _raise(error: Exception) -> None:
    raise error
