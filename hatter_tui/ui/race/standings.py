"""A race's standings: who leads, in words, in a table and on a chart."""

from collections.abc import Mapping, Sequence

import numpy as np

from hatter_tui.experiments.comparison import Standing
from hatter_tui.game.race import Lane
from hatter_tui.levels.level import Level
from hatter_tui.levels.measures import MEASURES, Measure, measures_for
from hatter_tui.text.braille import Series, y_range_of
from hatter_tui.text.chart import chart
from hatter_tui.text.lines import Line
from hatter_tui.text.numbers import counted, figure, value_words
from hatter_tui.text.tables import column_widths, styled, table
from hatter_tui.ui.widgets.dialogs import Menu

COLORS = ("mint", "rose", "lilac", "tea")  # by lane. Honey is the player's own
FAR_BEHIND = 4  # times the best learner's return
Column = tuple[str, str, Sequence[str]]  # two lines of heading, and a cell for each learner


def standings_table(
    names: Sequence[str], columns: Sequence[Column], width: int, spaced: bool
) -> list[Line]:
    """The last columns are left out if they do not fit."""
    rows = [styled("muted", "", *(column[:2][line] for column in columns)) for line in (0, 1)]
    for at, name in enumerate(names):
        cells = [(c[at], "honey bold" if "▸" in c[at] else "text") for _, _, c in columns]
        rows.append([(f"{at + 1} {name}", f"{COLORS[at]} bold"), *cells])
    needed, *widths = column_widths(rows)[0], *column_widths(rows, gap=2)[1:]
    while len(widths) > 2 and sum(widths) + min(14, needed) > width:
        widths.pop()
    lines = table(rows, [max(1, width - sum(widths)), *widths])
    return lines[:2] + [line for row in lines[2:] for line in ([[], row] if spaced else [row])]


def measure_menu(level: Level, now: Measure) -> Menu:
    possible = measures_for(level.world)
    lacking = {
        name: "needs an exact answer" for name, each in MEASURES.items() if each not in possible
    }
    return Menu(
        "Measure",
        {name: f"{name:<19}{each.title}" for name, each in MEASURES.items()},
        lacking,
        now.name,
    )


def leader(values: Sequence[float | None], doubt: float = 0.0) -> int | None:
    """None unless one is ahead of all the others by more than `doubt`."""
    ranks = [-np.inf if value is None or value != value else value for value in values]
    second, first = sorted([-np.inf, *ranks])[-2:]
    return ranks.index(first) if first > second + doubt + 1e-6 else None


def ranked(
    values: Sequence[float | None], digits: int, doubt: float = 0.0, measure: Measure | None = None
) -> list[str]:
    first = leader(_merits(values, measure), doubt)
    return [f"{'▸ ' * (at == first)}{figure(each, 7, digits)}" for at, each in enumerate(values)]


def greedy_means(results: Sequence[Standing | None]) -> list[str]:
    """A mean that leaves seeds out says how many it has, and cannot lead."""
    whole = [each.greedy_mean if each and not each.left_out else None for each in results]
    return [
        figure(each.greedy_mean, 7, 2) + each.mean_covers if each and each.left_out else cell
        for each, cell in zip(results, ranked(whole, 2), strict=True)
    ]


def verdict(
    names: Sequence[str],
    learning: Sequence[float | None],
    greedy: Sequence[float | None],
    doubt: float = 0.0,
    measure: Measure | None = None,
) -> Line:
    """`learning` is the usual score, or else the `measure`."""

    def named(title: str, at: int | None) -> Line:
        who = ("a tie", "text") if at is None else (names[at], f"{COLORS[at]} bold")
        return [(f" {title}: ", "muted"), who, ("  ", "")]

    if all(each is None for each in learning):
        return [(" They learn from nothing, on the same seed, a step each.", "text")]
    title = f"Best by {measure.name}" if measure else "Best while learning"
    first = named(title, leader(_merits(learning, measure), doubt))
    return first + named("Best greedy policy", leader(greedy))


def _merits(values: Sequence[float | None], measure: Measure | None) -> list[float | None]:
    sign = -1 if measure and measure.name in ("steps", "error") else 1
    return [each and sign * each for each in values]


def unless_usual(measure: Measure, level: Level) -> Measure | None:
    """None for one that the standings have in any case."""
    return None if measure.name in (level.world.score_word, "greedy-value") else measure


def measure_column(values: Sequence[float | None], measure: Measure, doubt: float = 0.0) -> Column:
    *above, below = measure.name.split("-")
    return "".join(above), below, ranked(values, 0 if measure.is_total else 2, doubt, measure)


def curves(
    series: Sequence[Series],
    measure: Measure,
    references: Mapping[str, float],
    word: str,
    width: int,
    height: int,
    log_x: bool = False,
) -> list[Line]:
    """No dreadful beginning, dreadful learner or long-beaten line may flatten the curves."""
    if measure.is_total or measure.name == "best-action":
        whole = np.concatenate([[0.0, not measure.is_total], *(each.y for each in series)])
        ends = float(whole.min()), float(max(whole.max(), whole.min() + 1))
        return chart(series, width, height, None, word, COLORS, ends, log_x=log_x)
    later = [each._replace(y=each.y[len(each.y) // 5 :]) for each in series]
    later = later if measure.name in ("steps", "error") else _contenders(later)
    low, high = y_range_of(later)
    floor = low - 3 * max(high - low, abs(low))
    lines = {name: y for name, y in references.items() if y >= floor}
    firsts = [each.y[0] for each in series if len(each.y) and 0 < each.y[0] < low]
    scale = y_range_of(later, [*lines.values(), *firsts])
    return chart(series, width, height, lines, word, COLORS, scale, log_x=log_x)


def _contenders(series: Sequence[Series]) -> list[Series]:
    """Those near enough to the best to share its scale. The rest run along the foot."""
    drawn = [each for each in series if np.isfinite(each.y).any()]
    if not drawn:
        return []
    typical = [float(np.median(each.y[np.isfinite(each.y)])) for each in drawn]
    best = max(typical)
    low, high = y_range_of([drawn[typical.index(best)]])
    floor = best - FAR_BEHIND * max(high - low, abs(best))
    return [each for each, value in zip(drawn, typical, strict=True) if value >= floor]


def live_columns(lanes: Sequence[Lane], level: Level, digits: int) -> list[Column]:
    falls, word, scored = level.falls, level.episode_word, level.world.score_word
    columns: list[Column] = [
        (f"{scored},", "last 100", ranked([lane.score.lately for lane in lanes], digits)),
        ("greedy", level.world.value_word, ranked([lane.greedy_value for lane in lanes], digits)),
    ]
    if len(falls):
        fell = [figure(int(lane.history.log.seen[falls].sum()), 5, 0) for lane in lanes]
        columns.append(("", "falls", fell))
    return [
        *columns,
        ("", f"{word}s", [figure(lane.score.episodes, 6, 0) for lane in lanes]),
        ("best", scored, [figure(lane.score.best, 6, digits) for lane in lanes]),
    ]


def lane_note(lane: Lane, with_route: bool) -> str:
    now, world = lane.evaluation, lane.run.world
    if lane.trouble or (now and now.diverged):
        return "out of the race" if lane.trouble else "its values have diverged"
    if now and now.estimate:
        note = f"greedy: {now.estimate.words()}"
    elif not with_route:
        value = now and value_words(world, now.greedy_value, now.never_ends, 1)
        note = f"greedy value {value}" if value else "no policy yet"
    elif now and now.never_ends and world.can_end:
        note = "greedy policy: no way out yet"
    elif lane.route.ends:
        note = f"greedy path: {counted(len(lane.route.outcomes), 'step')}"
    else:
        note = f"greedy path{': no way out yet' * world.can_end}"
    return "interpreted · " * bool(lane.run.kernel.refusal) + note
