"""Saving, leaving and recovering a draft: every question that stands between work and its loss."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from hatter_tui.errors import HatterError
from hatter_tui.files import user_levels
from hatter_tui.levels.editing.draft import ClashError
from hatter_tui.levels.editing.model import EditorModel
from hatter_tui.levels.editing.recovery import Unsaved, forget
from hatter_tui.text.printable import printable
from hatter_tui.threads import do_nothing
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.widgets.dialogs import Question
from hatter_tui.ui.widgets.form import FormDialog, FormField

Then: TypeAlias = Callable[[], object]


class Saving:
    def __init__(self, screen: CommandScreen[Any], model: EditorModel) -> None:
        self._screen, self._model = screen, model
        self._question: Question | None = None

    @property
    def has_unsaved_work(self) -> bool:
        return self._model.draft.unsaved and not self._model.recovery.abandoned

    def ask_before(self, then: Then) -> None:
        """Calls `then` once the work is saved or given up, and not if the author stays."""

        def discard() -> None:
            self._model.recovery.abandoned = True
            then()

        if not self.has_unsaved_work:
            then()
        elif self._question not in self._screen.app.screen_stack:
            words, save = "This level has changes that are not saved.", partial(self.save, then)
            self._question = Question(
                "Unsaved work", words, "stay", s=("save", save), d=("discard", discard)
            )
            self._screen.ask(self._question)

    def save(self, then: Then = do_nothing) -> None:
        if home := self._model.draft.home:
            self._write(home, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = do_nothing) -> None:
        draft, name = self._model.draft, self._model.draft.free_name()
        where = f"A name puts it with your levels, in {user_levels()}. A path works too."
        field = FormField("file", "file", name, where, str.strip)
        form = FormDialog(
            "Save as", [field], lambda changes: draft.place_for(changes.get("file", name))
        )
        self._screen.ask(form, lambda path: self._write(path, then))

    def offer_recovery(self, restore: Callable[[Unsaved], object]) -> None:
        if found := self._model.recovery.left_behind():
            when = time.strftime("%d %b, %H:%M", time.localtime(found.written))
            question = Question(
                "Unsaved work",
                f"Changes to this level were never saved ({when}).",
                "not now",
                r=("restore them", partial(restore, found)),
                d=("discard them", partial(forget, found.path)),
            )
            self._screen.ask(question)

    def _write(self, path: Path, then: Then, overwrite: bool = False) -> None:
        try:
            self._model.draft.save(path, overwrite)
        except ClashError as clash:
            question = Question(
                "Replace the file?",
                printable(str(clash)),
                "cancel",
                a=("save under another name", partial(self.save_as, then)),
                r=("replace it", partial(self._write, path, then, overwrite=True)),
            )
            self._screen.ask(question)
        except HatterError as error:
            self._screen.report(error)
        else:
            self._model.catch_up()
            self._screen.draw()
            self._screen.notify(f"Saved {path}", timeout=3)
            then()
