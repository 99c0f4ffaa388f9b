"""Blackjack (Sutton and Barto, example 5.1), from an endless deck, with no bonus for a natural."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.levels.chart.layout import ChartLayout, whole_variable
from hatter_tui.levels.chart.plain_text import draw_policy
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import whole
from hatter_tui.levels.layout import Layout, Words
from hatter_tui.levels.parameters import parameter_kind
from hatter_tui.world import World
from hatter_tui.world.build import world_from_arrays

STICK, HIT = range(2)
LEAST, BUST = 12, 22  # below 12 the player draws unasked
CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}  # an ace is 1
KEYS: Table = {"dealer_sticks": Field(whole(LEAST, 21), "The dealer draws below this.", 17)}


class Hand(NamedTuple):
    total: int = 0  # `BUST` for any over 21
    soft: bool = False  # an ace counts as 11

    def plus(self, card: int) -> "Hand":
        total, soft = self.total - 10 * self.soft + card, self.soft or card == 1
        return Hand(total + 10, True) if soft and total < LEAST else Hand(min(total, BUST))


@cache
def drawn_to(hand: Hand, least: int) -> dict[Hand, float]:
    """The chance of each hand, from drawing until it is worth so much."""
    if hand.total >= least:
        return {hand: 1.0}
    found: dict[Hand, float] = {}
    for card, chance in CARDS.items():
        for last, share in drawn_to(hand.plus(card), least).items():
            found[last] = found.get(last, 0.0) + chance * share
    return found


def state_of(hand: Hand, shown: int) -> int:
    return ((hand.total - LEAST) * 10 + shown - 1) * 2 + hand.soft


def hands_in(state: int) -> tuple[Hand, int]:
    """The player's, and the card that the dealer shows."""
    return Hand(LEAST + state // 20, bool(state % 2)), state // 2 % 10 + 1


@dataclass(frozen=True, eq=False)
class BlackjackLayout(ChartLayout):
    kind, axes, most_layers = "blackjack", (1, 0), 2
    variables = (
        whole_variable("sum", LEAST, 21),
        whole_variable("dealer shows", 1, 10),
        whole_variable("ace", 0, 1),
    )
    world: World
    dealer_sticks: int
    turned: Sequence[int]  # by outcome: the card that was drawn, or the dealer's total

    @property
    def words(self) -> Words:
        return Words("hand", "step", "on")

    def layer_title(self, layer: int) -> str:
        return "usable ace" if layer else "no usable ace"

    def title_of(self, state: int) -> str:
        hand, shown = hands_in(state)
        return f"{'soft ' * hand.soft}{hand.total} against {'an ace' if shown == 1 else shown}"

    def happenings(self, outcome: int) -> list[str]:
        turned = self.turned[outcome]
        if self.world.origin(outcome)[1] == STICK:
            return ["the dealer went bust" if turned == BUST else f"the dealer made {turned}"]
        bust = self.world.next_state[outcome] == self.world.end
        return [f"drew {'an ace' if turned == 1 else turned}", *["bust"] * int(bust)]


def _build(
    values: Mapping[str, Any], gamma: float, max_steps: int, report: Report
) -> tuple[World, Layout]:
    sticks, rows, names, starts = values["dealer_sticks"], [], [], []
    for state in range(state_of(Hand(BUST), 1)):
        hand, shown = hands_in(state)
        totals = dict.fromkeys(range(sticks, BUST + 1), 0.0)
        for last, chance in drawn_to(Hand().plus(shown), sticks).items():
            totals[last.total] += chance
        for total, chance in totals.items():
            reward = 1 if total == BUST else int(np.sign(hand.total - total))
            rows.append((state, STICK, state, reward, chance, True, total))
        for card, chance in CARDS.items():
            bust = (after := hand.plus(card)).total == BUST
            rows.append((state, HIT, state_of(after, shown), -int(bust), chance, bust, card))
        names.append(f"{hand.total},{shown},{hand.soft:d}")
        starts.append(CARDS[shown] * drawn_to(Hand(), LEAST).get(hand, 0.0))
    *columns, turned = zip(*(row for row in rows if row[4]), strict=True)
    world = world_from_arrays(
        *columns,
        start=starts,
        gamma=gamma,
        max_steps=max_steps,
        state_names=names,
        action_names=[("stick", "hit")] * len(names),
        coordinates=[name.split(",") for name in names],
    )
    return world, BlackjackLayout(world, sticks, turned)


BLACKJACK_KIND = parameter_kind(
    "blackjack", "Cards against a dealer.", KEYS, _build, draw_policy, {"gamma": 1.0}
)
