"""The screen of a race repeated over many seeds: mean curves with their bands, and the table."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
from textual.app import ComposeResult

from hatter_tui.errors import HatterError
from hatter_tui.experiments.comparison import Plan, Standing, compare, plan_for
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.seeds import Budget
from hatter_tui.experiments.statistics import RunningStats
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import MEASURES
from hatter_tui.text.braille import Series
from hatter_tui.text.lines import Line, bar, clipped, notice, wrapped
from hatter_tui.text.numbers import figure, number, share_words
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command, more_and_fewer
from hatter_tui.ui.base.key_line import KeyLine
from hatter_tui.ui.base.painted import Drawing
from hatter_tui.ui.boards.level_screen import LevelScreen
from hatter_tui.ui.race import standings

SEEDS = 100
LENGTHS = (0.04, 0.2, 1, 4, 20)  # of a run, as multiples of the usual one


class SeedsScreen(LevelScreen):
    KEYS = (
        BACK._replace(keys="escape", label=lambda s: "cancel" if s.worker.busy else "back"),
        *more_and_fewer("length", "length", "Longer runs", "Shorter runs", "Race"),
        Command("W", "measure", "measure", "Choose what is measured", "Race"),
        *EVERYWHERE,
    )
    TOPICS = ("Curve", "Standings")
    FRAME = 0.1
    DEFAULT_CSS = """
    SeedsScreen #curves { height: 1fr; }
    SeedsScreen #table { padding: 0 1; }
    """

    def __init__(
        self,
        level: Level,
        entrants: Sequence[Entrant],
        seed: int,
        measure: str,
        references: Callable[[str], Mapping[str, float]],
    ) -> None:
        super().__init__(level)
        self._entrants, self._seeds = entrants, range(seed, seed + SEEDS)
        self._names, self._references = [each.label for each in entrants], references
        self._plan, self._rung = plan_for(level, self._seeds, measures=[measure]), LENGTHS.index(1)
        self._usual = self._plan.length
        self._curves = Drawing(self._paint_curves, "curves", "")
        self._table = Drawing(self._paint_table, "table", "")
        self._standings: dict[str, Standing] = {}  # by label, as they come
        self._notes: list[str] = []
        self.worker.on_change = self.wake

    def compose(self) -> ComposeResult:
        yield from (Drawing(self._paint_heading, "heading"), self._curves, self._table, KeyLine())

    def on_mount(self) -> None:
        self._begin()

    def action_length(self, rungs: int) -> None:
        if 0 <= self._rung + rungs < len(LENGTHS):
            self._rung += rungs
            length = max(1, round(self._usual * LENGTHS[self._rung]))
            self._begin(
                budget=Budget(steps=length) if self._plan.by_steps else Budget(episodes=length)
            )

    def action_measure(self) -> None:
        self.ask(
            standings.measure_menu(self.level, self._plan.measures[0]),
            lambda name: self._begin(measures=[MEASURES[name]]),
        )

    def _begin(self, **changes: Any) -> None:
        self.worker.cancel()
        self._plan, self._standings, self._notes = replace(self._plan, **changes), {}, []
        self._curves.set_title(f"{self._plan.measures[0].title}: the mean, with 95% bands")
        self.worker.do(partial(self._compare, self._plan, self._standings, self._notes))

    def _compare(self, plan: Plan, found: dict[str, Standing], notes: list[str]) -> None:
        """It fills in `found` and `notes` as it goes."""

        def failed(label: str, error: HatterError) -> None:
            notes.append(" ".join(str(error).split()))

        progress = self.worker.progress
        for each in compare(plan, self._entrants, progress=progress, on_error=failed, warm_up=True):
            found[each.entrant.label] = each
            notes += each.notes

    @property
    def _unit(self) -> str:
        return "step" if self._plan.by_steps else self.level.episode_word

    def draw(self) -> None:
        self._table.styles.height = 4 + len(self._names) + 2 * min(len(self._notes), 2)
        note = f"greedy value is exact, at γ {number(self.level.world.gamma, 3)}, with no exploring"
        if self.level.world.simulator:
            note = "greedy scores are simulated, with no exploring"
        self._table.set_title("Standings", note)
        super().draw()

    def _results(self) -> list[Standing | None]:
        return [self._standings.get(name) for name in self._names]

    def _doubt(self, read: Callable[[Standing], RunningStats]) -> float:
        """The lead that chance could give: the 95% margin of the difference of the first two."""
        spreads = sorted(map(read, filter(None, self._results())), key=lambda s: float(s.mean))
        return math.hypot(*(float(each.margin) for each in spreads[-2:]))

    def _means(self, read: Callable[[Standing], RunningStats]) -> tuple[list[float | None], float]:
        return [float(read(r).mean) if r else None for r in self._results()], self._doubt(read)

    def _paint_heading(self, width: int, height: int) -> list[Line]:
        share, results = self.worker.share, self._results()
        badge = f" Race over {SEEDS} seeds ", "auto/mint bold"
        length = f"{self._plan.length:,} {self._unit}s each"
        top = self.title_line(badge, length, f"seeds {self._seeds[0]}–{self._seeds[-1]}", width)
        if self.worker.busy:
            return [top, [(f" Running {share:4.0%} ", "text"), *bar(share, width - 16, "mint")]]
        measure = standings.unless_usual(self._plan.measures[0], self.level)
        learning, doubt = self._means(attrgetter("curve.lately" if measure else "lately"))
        greedy = [each.greedy_median if each else None for each in results]
        said = standings.verdict(self._names, learning, greedy, doubt, measure)
        return [top, clipped(said, width)]

    def _paint_curves(self, width: int, height: int) -> list[Line]:
        if not any(results := self._results()):
            words = "The curves come one by one." if self.worker.busy else "No learner finished."
            return notice(words, width, height)
        nothing = Series("", np.zeros(0), np.zeros(0))
        series = [each.curve.series(each.entrant.label) if each else nothing for each in results]
        measure = self._plan.measures[0]
        lines = {} if self.level.world.variants else self._references(measure.name)
        return standings.curves(series, measure, lines, self._unit, width, height)

    def _paint_table(self, width: int, height: int) -> list[Line]:
        results = self._results()

        def best_of(read: Callable[[Standing], float], doubt: float = 0.0) -> list[str]:
            return standings.ranked([read(each) if each else None for each in results], 2, doubt)

        def with_margins(read: Callable[[Standing], RunningStats]) -> list[str]:
            margins = (f" ±{figure(float(read(r).margin), 4)}" if r else "" for r in results)
            means = best_of(lambda each: float(read(each).mean), self._doubt(read))
            return [mean + margin for mean, margin in zip(means, margins, strict=True)]

        columns: list[standings.Column] = [
            (
                f"{self.level.world.score_word} while",
                "learning: all",
                with_margins(attrgetter("overall")),
            ),
            ("", "last 100", with_margins(attrgetter("lately"))),
            ("greedy:", "median", best_of(attrgetter("greedy_median"))),
            ("greedy:", "mean", standings.greedy_means(results)),
        ]
        if measure := standings.unless_usual(self._plan.measures[0], self.level):
            means, doubt = self._means(attrgetter("curve.lately"))
            columns[1] = standings.measure_column(means, measure, doubt)
        if self.level.world.can_end and not self.level.world.simulator:
            # Before the mean, which is the first to go if room is short.
            shares = [share_words(each.never_ends) if each else "·" for each in results]
            columns.insert(-1, ("never", "ends", shares))
        lines = standings.standings_table(self._names, columns, min(width, 110), False)
        return lines + wrapped("\n".join(self._notes), "rose", width)
