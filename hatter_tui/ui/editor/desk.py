"""The widgets of the editor, and keeping them in step with the bench."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message

from hatter_tui.errors import HatterError
from hatter_tui.levels.editing import rooms
from hatter_tui.levels.editing.draft import Draft
from hatter_tui.levels.printing import printable
from hatter_tui.ui.commands import CommandScreen
from hatter_tui.ui.editor import forms, panels
from hatter_tui.ui.editor.bench import Bench
from hatter_tui.ui.editor.board import EditorBoard
from hatter_tui.ui.editor.dialogs import Form
from hatter_tui.ui.editor.panels import Listing
from hatter_tui.ui.editor.text_view import TextView
from hatter_tui.ui.text import counted
from hatter_tui.ui.widgets.key_line import KeyLine
from hatter_tui.ui.widgets.painted import Drawing


class Desk(CommandScreen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "wide"), (160, "vast")]  # noqa: RUF012
    DEFAULT_CSS = """
    Desk {
        #header { height: 2; }
        #body { height: 1fr; }
        #side { width: 26; }
        #palette, #outline, #above { height: 1fr; }
        #board, #text { width: 1fr; height: 100%; }
        #text { padding: 0; background: $background; scrollbar-size: 1 1; }
        #rules { max-height: 50%; }
        #notes { height: 5; padding: 0 1; }
        KeyLine { height: 2; }
    }
    Desk.rooms #side { width: 30; }
    Desk.wide #side { width: 34; }
    Desk.vast #side { width: 42; }
    Desk.vast #notes { height: 7; }
    Desk.typing #side, Desk.typing.narrow #board { display: none; }
    Desk.typing #text { width: 3fr; }
    Desk.typing #board { width: 2fr; }
    """

    class News(Message, bubble=False):
        def __init__(self, error: Exception | None) -> None:
            super().__init__()
            self.error = error

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.bench = bench = Bench(draft, lambda error: self.post_message(self.News(error)))
        self.board = EditorBoard(id="board", classes="framed")
        self.text = TextView()
        self.problem = 0  # the first that the notes show
        self._header = Drawing(partial(panels.header, bench), id="header")
        self._palette = Listing(partial(panels.palette, bench), self._choose_tile, "palette")
        self._outline = Listing(partial(panels.outline, bench), self._choose_item, "outline")
        self._rules = Listing(partial(panels.rule_rows, bench), self._choose_rule, "rules")
        self._notes = Drawing(
            lambda *size: panels.notes(bench, self.problem, *size), id="notes", classes="framed"
        )
        self._drawn: object = None
        self._warned = False

    def compose(self) -> ComposeResult:
        yield self._header
        with Horizontal(id="body"):
            yield Vertical(self._palette, self._outline, self._rules, id="side")
            yield Vertical(Horizontal(self.text, self.board, id="above"), self._notes)
        yield KeyLine()

    def on_mount(self) -> None:
        self._palette.entitle("Tiles", "n new  e change")
        self._outline.entitle("Rooms, machines, cards")
        self.bench.catch_up()
        self.draw()

    def on_unmount(self) -> None:
        self.bench.close()

    def on_resize(self) -> None:
        self.call_after_refresh(self.draw)

    def on_screen_resume(self) -> None:
        self.draw()

    def on_desk_news(self, news: News) -> None:
        if isinstance(news.error, HatterError):
            if not self._warned:
                self.complain(f"There is no recovery copy, so save often. {news.error}")
            self._warned = True
        elif news.error:
            raise news.error
        if self.bench.verdict is not self._drawn:
            self.draw()

    def after_command(self) -> None:
        self.draw()

    def complain(self, words: object) -> None:
        self.notify(printable(str(words)), severity="error", markup=False, timeout=6)

    def open_form(self, form: Form) -> None:
        self.bench.pen = None
        if self.is_active:
            self.app.push_screen(form, lambda _: self.draw())

    def draw(self) -> None:
        bench, self._drawn = self.bench, self.bench.verdict
        self.set_class(bench.typing, "typing").set_class(bench.kind == "rooms", "rooms")
        self.text.display = bench.typing
        self._palette.display, self._outline.display = bench.kind == "grid", bench.kind == "rooms"
        if bench.typing:
            self.text.mark(bench.problems)
        if bench.typing != (self.focused is self.text):
            if bench.typing:
                self.text.show(bench.source.text)
            self.set_focus(self.text if bench.typing else None)
        self.board.draw(bench)
        self._rules.styles.height = len(panels.rules(bench)) + 2
        self._rules.entitle("Rules", "g rules  l level" if bench.kind == "grid" else "l level")
        warnings = sum(each.warning for each in bench.problems)
        mistakes = len(bench.problems) - warnings
        title = counted(mistakes, "mistake") if mistakes else counted(warnings, "warning")
        self._notes.entitle(title if bench.problems else "No mistakes" * bool(bench.current))
        for part in (self._header, self._palette, self._outline, self._rules, self._notes):
            part.repaint()
        self.update_keys()

    def _choose_tile(self, row: int, twice: bool) -> None:
        self.bench.brush = self.bench.palette[row].symbol
        self.draw()
        if twice:
            self.open_form(forms.tile_form(self.bench, self.bench.brush))

    def _choose_item(self, row: int, twice: bool) -> None:
        self.bench.item = rooms.outline(self.bench.source)[row]
        self.draw()
        if twice:
            self.open_form(forms.item_form(self.bench))

    def _choose_rule(self, row: int, twice: bool) -> None:
        if key := panels.rules(self.bench)[row][2]:
            form = forms.rules_form if key[0] == "grid" else forms.level_form
            self.open_form(form(self.bench, str(key[-1])))
        else:
            self.open_form(forms.size_form(self.bench))
