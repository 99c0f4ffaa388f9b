"""The two lines at the top: the level, the three laboratories, and what to do next."""

from collections.abc import Callable

from textual import events

from hatter_tui.game.explain import number
from hatter_tui.game.pacer import TURBO
from hatter_tui.ui.labs.bench import Bench
from hatter_tui.ui.text import Line, Span, bar, clip, spread, width_of
from hatter_tui.ui.widgets.painted import Painted

LABS = {"dp": "Dynamic programming", "prediction": "Prediction", "offline": "Offline"}


class Header(Painted):
    def __init__(self, lab: str, bench: Bench, advice: Callable[[], str]) -> None:
        super().__init__(id="header")
        self._lab, self._bench, self._advice = lab, bench, advice
        self._tabs: list[range] = []

    def paint(self, width: int, height: int) -> list[Line]:
        bench, self._tabs = self._bench, []
        line: Line = [(f" {clip(bench.level.name, max(8, width - 64))}  ", "honey/floor2 bold")]
        for key, (lab, name) in enumerate(LABS.items(), 1):
            tab: Line = [(f" {key}", "honey/floor2 bold"), (f" {name} ", "muted/floor2")]
            tab = [(f"▸{key} {name} ", "coal/spot bold")] if lab == self._lab else tab
            self._tabs.append(range(width_of(line), width_of(line + tab)))
            line += tab
        end = [self._status()]
        if width >= 100:
            end.insert(0, (f"γ {number(bench.world.gamma, 4)}  ", "text/floor2"))
        return [spread(line, end, width, "/floor2"), spread(self._second_line(), [], width)]

    def on_click(self, event: events.Click) -> None:
        for key, columns in enumerate(self._tabs, 1):
            if event.y == 0 and event.x in columns:
                self.app.simulate_key(str(key))

    def _status(self) -> Span:
        bench = self._bench
        speed = "turbo" if bench.speed == TURBO else f"{bench.speed:,}/s".replace(",000", "k")
        if bench.task:
            return " working… ", "auto/lilac bold"
        if bench.running:
            return f" running {speed} ", "auto/mint bold"
        return f" paused {speed} ", "muted/floor2"

    def _second_line(self) -> Line:
        if task := self._bench.task:
            return [(f" {task}… ", "lilac bold"), *bar(self._bench.share, 20, "lilac")]
        # Keys are between backticks.
        parts = f" {self._advice() if self._bench.ready else ''}".split("`")
        return [(part, "honey bold" if at % 2 else "text") for at, part in enumerate(parts)]
