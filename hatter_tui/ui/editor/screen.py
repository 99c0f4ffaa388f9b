"""The editor's screen: a board, lists and notes around a draft, or else the draft's text."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from hatter_tui.errors import HatterError
from hatter_tui.levels.editing.draft import Draft, open_draft
from hatter_tui.levels.editing.model import Analysis, EditorModel
from hatter_tui.levels.editing.recovery import Unsaved, draft_for
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, spread, wrapped
from hatter_tui.text.numbers import counted
from hatter_tui.ui.base.commands import Command, character_of
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.boards.board import Board
from hatter_tui.ui.editor.keys import KEYS
from hatter_tui.ui.editor.panels import problem_lines, rule_rows, title_line
from hatter_tui.ui.editor.saving import Saving
from hatter_tui.ui.editor.text_view import TextView
from hatter_tui.ui.kinds.editor import KindEditor
from hatter_tui.ui.kinds.registry import PRESENTERS
from hatter_tui.ui.widgets.listing import Listing, Rows


class EditorScreen(CommandScreen[Path]):
    """Its result is the draft's file, if it has one. What is particular to a kind is its `tool`."""

    KEYS = KEYS
    TOPICS = ("Parts", "Rules", "Mistakes")
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "wide"), (160, "vast")]  # noqa: RUF012
    DEFAULT_CSS = """
    EditorScreen {
        #header, KeyLine { height: 2; }
        #body, #list, #above { height: 1fr; }
        #board, #text { width: 1fr; height: 100%; }
        #text { padding: 0; background: $background; scrollbar-size: 1 1; }
        #rules { max-height: 50%; }
        #notes { height: 5; padding: 0 1; }
        #side { width: 26; }
    }
    EditorScreen.wide #side { width: 34; }
    EditorScreen.vast #side { width: 42; }
    EditorScreen.vast #notes { height: 7; }
    EditorScreen.typing #side, EditorScreen.typing.narrow #board { display: none; }
    EditorScreen.typing #text { width: 3fr; }
    EditorScreen.typing #board { width: 2fr; }
    """

    def __init__(self, what: Draft | Unsaved | Level | Path | str, copy: bool = False) -> None:
        """A built-in level, or one that has no file, is edited as a copy."""
        super().__init__()
        self._recovering = what if isinstance(what, Unsaved) else None
        what = draft_for(what) if isinstance(what, Unsaved) else what
        draft = what if isinstance(what, Draft) else open_draft(what, copy)
        self.model = EditorModel(draft, partial(self.call_later, self._show_news), self.report)
        self._drawn: Analysis | None = None
        self.saving = Saving(self, self.model)
        self._tools = [each.EDITOR(self, self.model) for each in PRESENTERS.values()]
        self.tool = self._no_tool = KindEditor(self, self.model)
        self.typing = False
        self._stroke: object = None  # of one spell of typing
        self._problem = 0  # the first that is shown
        self._visited: object = None  # the problem last gone to
        self.board, self.text = Board(id="board"), TextView()
        self._list = Listing(lambda: self.tool.rows(), self._choose_row, "list")
        self._rules = Listing(self._rule_rows, self._choose_rule, "rules")
        self._side = Vertical(self._list, self._rules, id="side")
        self._notes = Drawing(self._paint_notes, "notes", "")
        self._settle()

    @property
    def drawable(self) -> bool:
        return self.tool is not self._no_tool

    def about(self) -> str:
        return f"The best policy and its values are redrawn after every change.{self.tool.ABOUT}"

    def compose(self) -> ComposeResult:
        yield Drawing(self._paint_header, "header")
        with Horizontal(id="body"):
            yield self._side
            yield Vertical(Horizontal(self.text, self.board, id="above"), self._notes)
        yield KeyLine()

    def commands(self) -> list[Command]:
        """In the text, a letter is only a letter."""
        usable = (
            each._replace(keys=",".join(k for k in each.keys.split(",") if not self._displaces(k)))
            for each in super().commands()
        )
        return [each for each in usable if not self.typing or len(each.key) > 1]

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool | None:
        displaced = action == "command" and self._displaces(parameters[1])
        return not displaced and super().check_action(action, parameters)

    def _displaces(self, key: str) -> bool:
        """The tool takes this key. The command that it displaces is still in the palette."""
        character = character_of(key)
        return not self.typing and character not in "123456789:?" and self.tool.takes(character)

    def on_mount(self) -> None:
        self.model.catch_up()
        if self._recovering:
            self.call_after_refresh(self._restore, self._recovering)
        else:
            self.call_after_refresh(self.saving.offer_recovery, self._restore)

    def on_unmount(self) -> None:
        self.model.close()

    def on_resize(self) -> None:
        self.call_after_refresh(self.draw)  # once the board has its size

    def on_screen_resume(self) -> None:
        self.draw()

    def on_key(self, event: events.Key) -> None:
        taken = any(event.key in each.keys.split(",") for each in self.commands())
        if not (self.typing or taken) and self.tool.takes(event.character or ""):
            self.tool.type(str(event.character))
            self.draw()

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if self.board.scene and not self.typing:
            self.board.hold_still(event.spot)
            self.tool.click(self.board.scene, event.spot, event.dragged, event.button)
            self.draw()

    def on_text_area_changed(self) -> None:
        if self.typing:
            self.model.change(replace(self.model.source, text=self.text.typed), self._stroke)
            self.draw()

    def action_text(self) -> None:
        self.on_text_area_changed()
        self.typing = not (self.typing and self.drawable)
        self.tool.pen, self._stroke = None, object()

    def action_back(self) -> None:
        if self.tool.pen:
            self.tool.pen = None
        elif self.app.screen_stack[1] is self:
            self.saving.ask_before(self.app.exit)
        else:
            self.saving.ask_before(lambda: self.action_close(self.model.draft.path))

    def action_mistake(self) -> None:
        """To its place on the board, and else to its line in the text."""
        if problems := self.model.problems:
            self._problem = (self._problem + 1) % len(problems) if self._visited in problems else 0
            self._visited = problem = problems[self._problem]
            if not self.typing and not self.tool.go_to(problem):
                self.action_text()
                self.draw()
            if self.typing:
                self.text.move_cursor(self.text.clamp_visitable((problem.line - 1, 0)), center=True)

    def action_play(self) -> None:
        if (found := self.model.current) is None:
            self.notify("The level is still being checked.", timeout=2)
        elif found.level is None:
            self.report(HatterError("Mend the mistakes first. ! goes to the next one."))
        elif self.is_active:
            self.tool.pen = None
            self.hatter.open("trial", found.level)

    def draw(self) -> None:
        self._settle()
        model, tool, typing = self.model, self.tool, self.typing
        self._drawn = model.analysis
        self.set_class(typing, "typing")
        self._side.styles.min_width = tool.NARROW_SIDE
        self.text.display = typing
        if typing:
            self.text.mark(model.problems)
        if typing != (self.focused is self.text):
            if typing:
                self.text.show(model.source.text)
            self.set_focus(self.text if typing else None)
        about, scene = tool.scene(self.board.size, not typing)
        if scene:
            self.board.show(scene)
        else:
            self.board.say(
                "The level is drawn here once its mistakes are mended." * bool(model.current)
            )
        about = "solving…" if self.drawable and not model.current else about
        self.board.set_title(f"Board: {about}" if about else "Board")
        self._list.set_title(*tool.LIST_TITLES)
        self._rules.set_title("Rules", tool.RULES_HINT)
        self._rules.styles.height = self._rule_rows().total + 2
        warnings = sum(each.warning for each in model.problems)
        mistakes = len(model.problems) - warnings
        title = counted(mistakes, "mistake") if mistakes else counted(warnings, "warning")
        self._notes.set_title(title if model.problems else "No mistakes" * bool(model.current))
        self._list.repaint()
        self._rules.repaint()
        super().draw()

    def _show_news(self) -> None:
        """A quick analysis was drawn already, with the edit that asked for it."""
        if self._drawn is not self.model.analysis:
            self.draw()

    def _settle(self) -> None:
        """Take the tool that suits the text as it now is."""
        self.tool = self._no_tool
        with suppress(HatterError):
            self.tool = next((t for t in self._tools if t.can_edit(self.model.source)), self.tool)
        self.tool.settle()
        self.typing |= not self.drawable

    def _restore(self, found: Unsaved) -> None:
        with self.reporting():
            self.model.recovery.restore(found)
        self.typing &= self.drawable
        self.model.catch_up()
        self.text.show(self.model.source.text)
        self.draw()

    def _choose_row(self, row: int, twice: bool) -> None:
        self.tool.choose_row(row, twice)
        self.draw()

    def _choose_rule(self, row: int, twice: bool) -> None:
        self.tool.rules()[row].open_form()

    def _rule_rows(self) -> Rows:
        return rule_rows(self.tool.rules() if self.drawable else [], self.model.problems)

    def _paint_header(self, width: int, height: int) -> list[Line]:
        about: Line = [(" The file itself. It is checked as you type.", "text")]
        status = (about, []) if self.typing else self.tool.status()
        return [title_line(self.model, self.drawable, width), spread(*status, width)]

    def _paint_notes(self, width: int, height: int) -> list[Line]:
        problems = self.model.problems[self._problem :] + self.model.problems[: self._problem]
        if problems or self.typing:
            return problem_lines(problems, self.typing, width, height)
        return wrapped(self.tool.advice(), "muted", width)
