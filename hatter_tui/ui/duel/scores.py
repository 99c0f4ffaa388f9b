"""The scores of the person and a rival, and who has won, for duels and blind play alike."""

from typing import NamedTuple

from hatter_tui.text.lines import Line, bar, centre, left, right
from hatter_tui.text.numbers import number


class SideScore(NamedTuple):
    name: str
    score: float
    last_move: str
    steps: str


def _fullness(score: float, scores: tuple[float, float]) -> float:
    """Where tea is only spilled, it is what is left of a cup, which drains ever more slowly."""
    low, high = min(0, 1.25 * min(scores)), max(scores)
    if high > 0:
        return (score - low) / (high - low)
    half = 10 * (-high or 1)
    return half / (half - score)


def score_lines(you: SideScore, rival: SideScore, width: int) -> list[Line]:
    return [
        [
            (left(side.name, 15) + right(number(side.score), 8) + " ", f"{style} bold"),
            *bar(_fullness(side.score, (you.score, rival.score)), width - 58, style),
            (right(side.last_move, 21), "text"),
            (right(side.steps, 13), "muted"),
        ]
        for side, style in ((you, "honey"), (rival, "mint"))
    ]


def result_banner(lead: float, rival: str, width: int) -> Line:
    said, style = "A draw: everybody has won, and all must have prizes.", "auto/lilac bold"
    if lead > 0:
        said, style = f"You win by {number(lead)}!", "coal/spot bold"
    elif lead < 0:
        said, style = f"{rival} wins by {number(-lead)}.", "auto/mint bold"
    return [(centre(said, width), style)]
