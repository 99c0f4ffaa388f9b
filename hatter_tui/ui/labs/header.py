"""The labs' top two lines: the level, the three labs, and what to do next."""

from collections.abc import Callable

from hatter_tui.game.pacer import TURBO
from hatter_tui.text.lines import Line, Span, bar, clip, spread
from hatter_tui.text.numbers import number
from hatter_tui.ui.base.painted import Buttons
from hatter_tui.ui.labs.model import LabModel

LABS = {"dp": "Dynamic programming", "prediction": "Prediction", "offline": "Offline"}


class Header(Buttons):
    def __init__(self, lab: str, model: LabModel, advice: Callable[[], str]) -> None:
        super().__init__(id="header")
        self._lab, self._model, self._advice = lab, model, advice

    def paint(self, width: int, height: int) -> list[Line]:
        model = self._model
        line: Line = [(f" {clip(model.level.name, max(8, width - 64))}  ", "honey/floor2 bold")]
        for key, (lab, name) in enumerate(LABS.items(), 1):
            tab: Line = [(f" {key}", "honey/floor2 bold"), (f" {name} ", "muted/floor2")]
            tab = [(f"▸{key} {name} ", "coal/spot bold")] if lab == self._lab else tab
            self.add_button(line, tab, str(key))
        end = [self._status()]
        if width >= 100:
            end.insert(0, (f"γ {number(model.world.gamma, 4)}  ", "text/floor2"))
        return [spread(line, end, width, "/floor2"), spread(self._second_line(), [], width)]

    def _status(self) -> Span:
        model = self._model
        speed = "turbo" if model.speed == TURBO else f"{model.speed:,}/s".replace(",000", "k")
        if model.task:
            return " working… ", "auto/lilac bold"
        if not model.paused:
            return f" running {speed} ", "auto/mint bold"
        return f" paused {speed} ", "muted/floor2"

    def _second_line(self) -> Line:
        if task := self._model.task:
            return [(f" {task}… ", "lilac bold"), *bar(self._model.share, 20, "lilac")]
        # Keys are between backticks.
        parts = f" {self._advice() if self._model.ready else ''}".split("`")
        return [(part, "honey bold" if at % 2 else "text") for at, part in enumerate(parts)]
