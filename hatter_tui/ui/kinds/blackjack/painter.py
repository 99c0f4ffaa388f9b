"""The card table: the hand in play, beside the one that has just finished."""

from textual.geometry import Region

from hatter_tui.levels.blackjack.kind import BlackjackLayout
from hatter_tui.text.canvas import Canvas
from hatter_tui.text.lines import (
    Line,
)
from hatter_tui.ui.kinds.blackjack.hands import Table, table_after, total_words
from hatter_tui.ui.kinds.chart.painter import ChartPainter
from hatter_tui.ui.kinds.scene import Scene
from hatter_tui.world import Floats

SUITS = ("♥", "#c2183c"), ("♠", "coal"), ("♦", "#c2183c"), ("♣", "coal")
LABEL = 8  # columns before the cards
BOTH = 60  # columns, from which two hands fit
RESULTS = {1: ("won", "mint bold"), 0: ("a draw", "text bold"), -1: ("lost", "rose bold")}


class BlackjackPainter(ChartPainter):
    PICTURE = 36

    def picture(self, scene: Scene, path: Floats | None, columns: int, rows: int) -> Canvas:
        layout, world, canvas = scene.level.layout, scene.level.world, Canvas(columns, rows)
        assert isinstance(layout, BlackjackLayout)
        steps = list(scene.ribbon.outcomes if scene.ribbon else scene.trail)
        hands: list[tuple[Table, Line]] = []
        if steps and world.next_state[steps[-1]] == world.end:
            played = table_after(layout, world.origin(steps[0])[0], steps)
            hands.append(
                (played, [("Last hand: ", "muted"), RESULTS[int(world.reward[steps[-1]])]])
            )
            steps = []
        if scene.player is not None or not hands:
            first = world.origin(steps[0])[0] if steps else scene.player or 0
            title: Line = [("New hand" if hands else "", "honey bold")]
            title = title if columns >= BOTH or not hands else hands.pop()[1]
            hands.append((table_after(layout, first, steps), title))
        width = columns // len(hands)
        for at, (cards, title) in enumerate(hands):
            _draw_table(canvas, Region(at * width, 0, width, rows), cards, title)
        return canvas


def _draw_table(canvas: Canvas, room: Region, cards: Table, title: Line) -> None:
    high = min(max((room.height - 2) // 2, 1), 7)
    wide, gap = (5 if high < 5 else 7 if high < 7 else 9), int(room.height > 2 * high + 1)
    # The dealer's second card lies face down.
    dealer = cards.dealer if len(cards.dealer) > 1 else [*cards.dealer, 0]
    most = max(3, len(dealer), len(cards.player))
    pitch = max(2, min(wide + 1, (room.width - LABEL - wide - 1) // (most - 1)))
    x = room.x + max(0, (room.width - LABEL - wide - pitch * (most - 1)) // 2)
    y = max(0, (room.height - 2 * high - gap - 1) // 2)
    canvas.write(x + LABEL, y, title)
    rows = ("Dealer", dealer, cards.dealer), ("Player", cards.player, cards.player)
    for side, (name, hand, counted_cards) in enumerate(rows):
        top = y + 1 + side * (high + gap)
        canvas.put(x, top + (high - 2) // 2, name, "muted")
        words = total_words(counted_cards) if len(counted_cards) > 1 else ""
        canvas.put(x, top + high // 2, words, "rose bold" if words == "bust" else "honey bold")
        for at, card in enumerate(hand):
            _draw_card(
                canvas, Region(x + LABEL + at * pitch, top, wide, high), card, at + side + hand[0]
            )


def _draw_card(canvas: Canvas, box: Region, card: int, turn: int) -> None:
    """0 is face down. `turn` picks its suit, and the face of a ten."""
    suit, color = SUITS[(card + turn) % 4]
    style, rank = (
        f"{color}/#fffdf7 bold",
        {1: "A", 10: ("10", "J", "Q", "K")[turn % 4]}.get(card, str(card)),
    )
    for y in box.line_range:
        canvas.put(
            box.x,
            y,
            *(
                ("▏" + " " * box.width, "muted/#fffdf7")
                if card
                else ("╳" * box.width, "china/#a3244c")
            ),
        )
        canvas.put(box.right, y, " ")
    if card:
        canvas.put(box.x + box.width // 2, box.y + box.height // 2, suit, style)
        if box.height > 2:
            canvas.put(box.right - len(rank) - (box.width > 5), box.bottom - 1, rank, style)
        canvas.put(box.x + 1 - (len(rank) > 1 and box.width < 6), box.y, rank, style)
