"""Asks which picture to export, and where to."""

import io
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from hatter_tui.errors import HatterError
from hatter_tui.experiments.outputs import FileKind, check_output
from hatter_tui.figures.figure import Figure, can_draw, check_figure
from hatter_tui.files import replacing, typed_path
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.export.pictures import figures_on
from hatter_tui.ui.widgets.form import FormDialog, FormField

SCREEN = "The screen as it is (.svg)"
_NEW_FILE = FileKind("a new file", lambda path: False)


class ExportDialog(FormDialog):
    def __init__(self, under: CommandScreen[Any]) -> None:
        self._under, self._svg = under, under.app.export_screenshot()
        self._figures = figures_on(under) if can_draw() else {}
        self._choices = [*self._figures, SCREEN]
        about = "Change it with ← and →."
        if not can_draw():
            about = 'Maps and curves need matplotlib: pip install "hatter-tui[plot]".'
        self._stem = next(
            name
            for name in (f"hatter-{number}" for number in count(1))
            if not any(Path().glob(f"{name}.*"))
        )
        fields = [
            FormField("picture", "picture", self._choices[0], about, choices=self._choices),
            FormField("file", "file", self._stem, "A .png, unless you end it in .svg or .pdf."),
        ]
        super().__init__("Export", fields, self._export)

    def _export(self, changes: dict[str, Any]) -> None:
        figure = self._figures.get(changes.get("picture", self._choices[0]))
        if not (path := typed_path(str(changes.get("file", self._stem)).strip())).name:
            raise HatterError("Give the file a name.")
        path = path if path.suffix else path.with_suffix(".png" if figure else ".svg")
        if figure:
            check_figure(path, force=False)
        elif path.suffix.lower() != ".svg":
            raise HatterError("A picture of the screen must end in .svg.")
        else:
            check_output(path, _NEW_FILE)
        self._under.worker.do(partial(_write, self._under, figure or self._svg, path))


def _write(screen: CommandScreen[Any], picture: Figure | str, path: Path) -> None:
    if isinstance(picture, Figure):
        picture.save(path)
    else:
        with replacing(path) as stream:
            stream.write(picture.encode())
    if screen.app.is_web:  # whose user cannot reach the file
        copy = io.BytesIO(path.read_bytes())
        screen.app.call_later(screen.app.deliver_binary, copy, save_filename=path.name)
    screen.app.notify(f"Exported to {path.absolute()}", timeout=6)
