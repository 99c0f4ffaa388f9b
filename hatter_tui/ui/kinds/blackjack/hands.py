"""Cards for a hand. A state holds only totals, so these are dealt to agree with it."""

import random
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from hatter_tui.levels.blackjack.kind import (
    BUST,
    CARDS,
    LEAST,
    STICK,
    BlackjackLayout,
    Hand,
    hands_in,
)


class Table(NamedTuple):
    player: list[int]
    dealer: list[int]


def total_of(cards: Sequence[int]) -> Hand:
    return reduce(Hand.plus, cards, Hand())


@lru_cache(512)
def _dealt(
    first: tuple[int, ...], least: int, wanted: int, soft: bool | None, seed: int
) -> list[int]:
    """Cards that are drawn until they make `least`, and turn out to make what is `wanted`."""
    rng = random.Random(seed)
    while True:
        cards = list(first)
        while (hand := total_of(cards)).total < least:
            cards += rng.choices(list(CARDS), list(CARDS.values()))
        if hand.total == wanted and soft in (None, hand.soft):
            return cards


def table_after(layout: BlackjackLayout, state: int, outcomes: Sequence[int]) -> Table:
    """For a hand that began in `state`."""
    hand, shown = hands_in(state)
    player, dealer = list(_dealt((), LEAST, *hand, state)), [shown]
    for outcome in outcomes:
        turned = layout.turned[outcome]
        if layout.world.origin(outcome)[1] == STICK:
            dealer = _dealt((shown,), layout.dealer_sticks, turned, None, outcome)
        else:
            player.append(turned)
    return Table(player, dealer)


def total_words(cards: Sequence[int]) -> str:
    hand = total_of(cards)
    return "bust" if hand.total == BUST else f"{'soft ' * hand.soft}{hand.total}"
