"""The list of saves, newest first, with a preview of the one under the cursor."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from textual.app import ComposeResult
from textual.content import Content

from hatter_tui.errors import HatterError
from hatter_tui.files import user_saves
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.saves import store
from hatter_tui.game.saves.reading import read_contents
from hatter_tui.game.saves.store import age
from hatter_tui.text.lines import Line, spread
from hatter_tui.text.numbers import counted, number
from hatter_tui.text.printable import printable
from hatter_tui.threads import QUICK, do_nothing
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.browser import Browser
from hatter_tui.ui.kinds.scene import cards_of, learned_by
from hatter_tui.ui.widgets.dialogs import Question


class SavesBrowser(Browser[Path, tuple[Game, store.SaveSlot]]):
    KEYS = (
        Command("down", "", "choose", "Choose a save", "Saves", lambda s: s.entry, "↑↓"),
        Command("enter", "choose", "open", "Go on with this game", "Saves", lambda s: s.entry),
        Command(
            "delete,backspace", "delete", "delete", "Delete this save", "Saves", lambda s: s.entry
        ),
        BACK,
        *EVERYWHERE,
    )
    DEFAULT_CSS = "SavesBrowser #heading { height: 1; }"

    def __init__(self) -> None:
        super().__init__("Newest first")

    def about(self) -> str:
        return "ctrl+s saves a game. The app also autosaves when you quit, and as you play."

    def heading(self) -> ComposeResult:
        yield Drawing(_heading, id="heading")

    def on_mount(self) -> None:
        self.worker.do(self._list_saves, QUICK)

    def action_choose(self) -> None:
        self.once_read(lambda opened: self.hatter.play(opened[0], slot=opened[1]))

    def action_delete(self) -> None:
        self.follow_cursor()
        if path := self.entry:
            question = printable(f"Delete {path.name} for good?")
            delete = "delete", partial(self._delete, path)
            self.ask(Question("Delete a save", question, "", y=delete, n=("keep", do_nothing)))

    def _delete(self, path: Path) -> None:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            self.report(HatterError(f"Cannot delete {path}: {error.strerror}."))
        self.worker.do(self._list_saves, QUICK)

    def _list_saves(self) -> None:
        self.call_later(self._fill, [(path, _row(path)) for path in store.saves()])

    def _fill(self, rows: list[tuple[Path, Content]]) -> None:
        self.fill(rows, min(self.options.highlighted or 0, len(rows) - 1) if rows else None)
        if not rows:
            self.preview.say("No saves yet. In a game, ctrl+s makes one.")
            for part in self.preview, self.notes:
                part.set_title("")
            self.notes.repaint()

    def titles(self, entry: Path) -> tuple[str, str]:
        return "", printable(entry.name)

    def read(self, entry: Path) -> tuple[Game, store.SaveSlot]:
        return self.hatter.games.read_save(entry)

    def show(self, entry: Path, opened: tuple[Game, store.SaveSlot] | HatterError) -> None:
        if isinstance(opened, HatterError):
            self.preview.set_title("Damaged")
            self.preview.say(printable(str(opened).replace(str(entry), entry.name)), "rose")
            return
        game = opened[0]
        # Arrows would spoil the guessing of a person who has not yet handed over.
        figures = partial(learned_by, game.run) if game.run.steps > len(game.history.own) else None
        self.preview.set_title(game.level.name)
        cards = cards_of(game.level, game.history)
        self.preview.show(
            replace(
                cards,
                player=game.position.state,
                path=np.array([game.position.point]),
                figures=figures,
            )
        )

    def describe(self, width: int, height: int) -> list[Line]:
        return holdings(self.opened[0]) if self.opened else []


def _heading(width: int, height: int) -> list[Line]:
    line: Line = [(" Saves  ", "honey/floor2 bold"), (printable(str(user_saves())), "muted/floor2")]
    return [spread(line, [], width, "/floor2")]


def _row(path: Path) -> Content:
    name, automatic = printable(path.stem), store.is_autosave(path)
    try:
        level = read_contents(path).level.name
    except HatterError:
        return Content.assemble((f" ✗ {name}", "bold"), f"\n   damaged · {age(path)}")
    first, second = (level, "autosave") if automatic else (name, level)
    return Content.assemble((f" {first}", "bold"), f"\n   {second} · {age(path)}")


def holdings(game: Game) -> list[Line]:
    """The play so far, and then a line for each player."""
    facts = counted(game.steps, "step"), f"seed {game.seed}", f"γ {number(game.level.world.gamma)}"
    runs = sorted(game.runs.values(), key=lambda run: run is not game.run)
    players = [(YOU, YOU, "honey"), *((r.learner.name, r.learner.title, "mint") for r in runs)]
    lines: list[Line] = [[(" · ".join(facts), "muted")]]
    for name, title, style in players:
        score = game.score(name)
        best = "" if score.best is None else f", best {number(score.best)}"
        lines.append([(f"{title}: ", style), (counted(score.episodes, "episode") + best, "text")])
    return lines
