"""The review's verdict, stars and table of the costliest moves."""

from collections.abc import Sequence

from rich.cells import cell_len

from hatter_tui.game.records import MOST_STARS, Record
from hatter_tui.game.review import Mistake, Review
from hatter_tui.levels.level import Level
from hatter_tui.text.lines import Line, left, spread, wrapped
from hatter_tui.text.numbers import counted, figure, number, share_words, signed
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.kinds.presenter import Presenter
from hatter_tui.ui.widgets.listing import CHOSEN

_REMARKS = (
    "You might as well have asked the Dormouse.",
    "There is tea in the saucer, at least.",
    "Very nearly civil!",
    "Butter couldn't have done better.",
)
_STAR = ("   ▄█▄   ", "▀███████▀", " ▄█▀▀▀█▄ ")


def stars(count: int) -> Line:
    return [("★" * count, "honey bold"), ("☆" * (MOST_STARS - count), "muted")]


def big_stars(count: int, width: int) -> list[Line]:
    margin = " " * ((width - 11 * MOST_STARS + 2) // 2)
    styles = ["spot" if at < count else "line:45" for at in range(MOST_STARS)]
    return [[(margin, ""), *((f"{row}  ", style) for style in styles)] for row in _STAR]


def remark(review: Review) -> str:
    return _REMARKS[review.stars]


def summary(review: Review) -> str:
    """Bad luck told from bad play, in a sentence."""
    slight = 0.05 * abs(review.promised)
    luck = "good" if review.luck > slight else "bad" if review.luck < -slight else ""
    if not review.mistakes:
        if not review.ended and review.stars < MOST_STARS:
            return "No move lost anything, but time ran out."
        return f"No move could be bettered{f': the rest was {luck} luck' if luck else ''}."
    if luck == "bad" and -review.luck > review.lost:
        return "Bad luck cost you more than your choices did."
    return f"{review.best_moves:,} of {counted(len(review.outcomes), 'move')} were best" + (
        f", and your luck was {luck}." if luck else "."
    )


def result(
    review: Review, par: float | None, record: Record | None, kept: bool, width: int
) -> list[Line]:
    best = review.score if record is None else record.score
    is_best = review.score >= best and review.stars >= (record or review).stars
    news = "could not be saved" if not kept else "this one!" * is_best
    score = [("score ", "muted"), (f"{number(review.score)}  ", "text bold"), *stars(review.stars)]
    par_words = "·" if par is None else number(par, 1 if abs(par) >= 10 else 2)
    own = [("best  ", "muted"), (f"{number(best)}  ", "text"), *stars((record or review).stars)]
    return [
        spread(score, [("par ", "muted"), (par_words, "lilac")], width),
        [*own, (f"  {news}", "mint bold" if kept else "rose")],
    ]


def ledger(review: Review, level: Level, width: int) -> list[Line]:
    def row(words: str, value: str, style: str) -> Line:
        return spread([(words, "muted")], [(value, style)], width)

    world = level.world
    choices = row("your choices", signed(-review.lost), "rose bold" if review.lost else "mint bold")
    luck = row("luck", signed(round(review.luck, 6)), "rose" if review.luck < 0 else "mint")
    if world.gamma == 1:
        return [row("best play from your start", number(review.promised), "text"), choices, luck]
    share = share_words(max(0.0, 1 - review.given_away))
    return [choices, luck, row("your play, against the best", share, "text")]


def cost(mistake: Mistake, width: int = 6) -> str:
    text = number(mistake.cost)
    return text if len(text) <= width else figure(mistake.cost, width)


def mistake_rows(
    presenter: Presenter,
    mistakes: Sequence[Mistake],
    chosen: int,
    size: tuple[int, int],
    face_down: bool,
) -> list[Line]:
    width, height = size
    if not mistakes:
        return wrapped("None. Every move was a best one.", "mint", width)
    first = max(0, min(chosen - (height - 1) // 2, len(mistakes) - height + 1))
    rows = [("", "where", "you", "best", "lost")]
    for at, each in enumerate(mistakes[first : first + height - 1], first):
        names = [presenter.move_name(each.state, action) for action in (each.action, each.better)]
        better = "?" if face_down else names[1]
        rank = f"{'▸' * (at == chosen)}{at + 1}"
        rows.append((rank, presenter.world.state_names[each.state], names[0], better, cost(each)))
    widths = [max(map(cell_len, column)) + 1 for column in zip(*rows, strict=True)]
    while sum(widths) > width + 1 and max(widths[1:4]) > 2:
        widths[widths.index(max(widths[1:4]), 1)] -= 1
    gap, lines = " " * min(3, 1 + (width + 1 - sum(widths)) // 4), []
    cells = table(
        [styled("", *row) for row in rows], [each - 1 for each in widths], words=(1, 2, 3)
    )
    for at, line in enumerate(cells, first - 1):
        rank, *middle, lost = (text for text, _ in line)
        start = f"{rank} {gap.join(middle)}"
        style = "muted" if at < first else CHOSEN if at == chosen else "text"
        lines.append([(left(start, width - len(lost)) + lost, style)])
    return lines
