"""What is known of a machine's stack: the cards seen so far, or all of them once face up."""

from typing import NamedTuple

from hatter_tui.levels.rooms.layout import rooms_of
from hatter_tui.text.numbers import signed
from hatter_tui.ui.kinds.scene import Scene


class Card(NamedTuple):
    weight: float  # times seen, copies in the stack, or else its probability
    reward: float
    to: int
    tally: str


class Stack(NamedTuple):
    cards: list[Card]  # the commonest first

    @property
    def mean(self) -> float:
        total = sum(card.weight for card in self.cards)
        return sum(card.weight * card.reward for card in self.cards) / total

    @property
    def leads_to(self) -> int:
        weights: dict[int, float] = {}
        for card in self.cards:
            weights[card.to] = weights.get(card.to, 0) + card.weight
        return max(weights, key=weights.__getitem__)


def stack_of(scene: Scene, room: int, machine: int, face_up: bool | None = None) -> Stack:
    world, copies, cards = scene.level.world, rooms_of(scene.level).copies, []
    face_up = scene.face_up if face_up is None else face_up
    secret = len(world.spread) and not face_up and scene.seen is not None
    rewards = scene.averages if secret else world.reward
    assert rewards is not None, "a noisy card's true mean must not show"
    for outcome in world.outcome_range(room, machine):
        if face_up:
            weight = float(world.probability[outcome])
            count = 0 if copies is None else copies[outcome]
            tally = f"{count}×" if count else f"{weight:.0%}"
        else:
            weight = 0 if scene.seen is None else int(scene.seen[outcome])
            tally = f"{weight}×" if weight < 1000 else _share(scene, room, machine, weight)
        if weight:
            cards.append(
                Card(weight, float(rewards[outcome]), int(world.next_state[outcome]), tally)
            )
    return Stack(sorted(cards, key=lambda card: -card.weight))


def destination(scene: Scene, room: int, to: int) -> str:
    """Empty where there is nowhere to go."""
    world = scene.level.world
    if to == room:
        return "stays" if world.n_states > 1 or world.can_end else ""
    return "ends" if to == world.end else world.state_names[to]


def card_texts(scene: Scene, room: int, machine: int) -> list[str]:
    about = "≈" if len(scene.level.world.spread) else ""
    return [
        f"{card.tally} {about}{signed(card.reward)} {destination(scene, room, card.to)}".strip()
        for card in stack_of(scene, room, machine).cards
    ]


def _share(scene: Scene, room: int, machine: int, times: float) -> str:
    assert scene.seen is not None
    outcomes = scene.level.world.outcome_range(room, machine)
    return f"{times / scene.seen[outcomes.start : outcomes.stop].sum():.0%}"
