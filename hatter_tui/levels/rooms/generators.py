"""New rooms, as the text of their files: a commented starter, and casinos dealt from a seed."""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np

from hatter_tui.world import World
from hatter_tui.world.build import world_from_arrays
from hatter_tui.world.policies import best_actions, uniform_over

N_ROOMS, N_MACHINES, N_CARDS, GAMMA = 4, 3, 10, 0.9
GRABBING_EARNS = 0.7  # at most this share of the best value
CLEAR_GAP = 1.0  # cups between the best machine's Q* and the next, so that sampling can tell

_PLACES = {
    "hall": ("Hall of Doors", "bottle key cake table fan"),
    "kitchen": ("Duchess's Kitchen", "pepper ladle grin kettle piglet"),
    "garden": ("Rose Garden", "roses rabbit mallet brush hoop"),
    "party": ("Tea Party", "watch treacle teapot butter riddle"),
    "court": ("Queen's Court", "tarts crown jury trumpet slate"),
    "shore": ("Turtle's Shore", "lobster soup whiting snail oyster"),
    "wood": ("Tulgey Wood", "jubjub tumtum rattle crow fawn"),
    "shop": ("Sheep's Shop", "needle egg wool oar rushes"),
}
_HEAD = f"""\
# Made by: hatter new casino FILE --seed {{seed}}
# The game is Emmanuel Rachelson's (ISAE-SUPAERO).
name = "Casino, deal {{seed}}"
description = "New rooms and new cards. The fullest cup is still not always the best."
hint = "Watch where a machine sends you, not only what it pours."
gamma = {GAMMA}
max_steps = 30
"""

STARTER = """\
# A level of rooms and slot machines. Change it, save it, and run: hatter check FILE
# name = "My casino"      # the title; without one, the file's name
description = "A sure cup here, or a walk to a better teapot?"
hint = "A machine that pours nothing may still take you somewhere good."
gamma = 0.9               # the discount, from 0 to 1
max_steps = 30            # pulls in a round
start = "hall"

[rooms.hall]
name = "Hall of Doors"

# A machine is a stack of cards. A pull draws one at random and puts it back.
#   reward = cups of tea       to = the next room (by default, this one)
#   cards = how many copies    ends = true ends the round
[rooms.hall.machines]
bottle = [{ reward = 1, cards = 9 }, { reward = 3 }]
door = [{ to = "garden", cards = 8 }, { cards = 2 }]

[rooms.garden]
name = "Rose Garden"

# In place of cards, every card of a machine may have a probability, p.
[rooms.garden.machines]
teapot = [{ reward = 4, p = 0.9 }, { to = "hall", p = 0.1 }]
tarts = [{ reward = 6, to = "hall" }]
"""


class _DealtCard(NamedTuple):
    to: int
    reward: int


def deal_casino(seed: int) -> str:
    rng = random.Random(seed)
    rooms = _deal(rng)
    while not keeps_a_secret(_world(rooms)):
        rooms = _deal(rng)
    keys = rng.sample(list(_PLACES), N_ROOMS)
    lines = [_HEAD.format(seed=seed)]
    for key, machines in zip(keys, rooms, strict=True):
        title, names = _PLACES[key]
        lines.append(f'[rooms.{key}]\nname = "{title}"\n\n[rooms.{key}.machines]')
        for name, stack in zip(rng.sample(names.split(), N_MACHINES), machines, strict=True):
            lines.append(f"{name} = [")
            lines += [
                f'  {{ reward = {card.reward}, to = "{keys[card.to]}", cards = {copies} }},'
                for card, copies in Counter(stack).most_common()
            ]
            lines.append("]")
        lines.append("")
    return "\n".join(lines)


def keeps_a_secret(world: World) -> bool:
    """Whether taking the most tea is wrong in two rooms or more, and plainly so."""
    from hatter_tui.solvers.evaluation import evaluate
    from hatter_tui.solvers.exact import solve

    solution, richest = solve(world), best_actions(world.mean_reward, world.real)
    ranked = np.sort(solution.q, axis=1)
    misled = ~(richest & solution.best).any(axis=1)
    if misled.sum() < 2 or (ranked[:, -1] - ranked[:, -2]).min() < CLEAR_GAP:
        return False
    grabbing = world.start_value(evaluate(world, uniform_over(richest)))
    return bool(
        richest.sum() == world.n_states and grabbing <= GRABBING_EARNS * solution.start_value
    )


def _deal(rng: random.Random) -> list[list[list[_DealtCard]]]:
    """One room is rich. Each of the others has a mean machine on the way there, and a lure."""

    def stack(to: int, fewest: int, most: int) -> list[_DealtCard]:
        cups, strays, extra = rng.randint(fewest, most), rng.randint(1, 2), rng.randint(1, 4)
        stray = _DealtCard(
            rng.choice([room for room in range(N_ROOMS) if room != to]), rng.randint(0, most)
        )
        usual = [_DealtCard(to, cups)] * (N_CARDS - strays - extra)
        return [*usual, *[_DealtCard(to, cups + 1)] * extra, *[stray] * strays]

    rich = rng.randrange(1, N_ROOMS)
    poor = [room for room in range(N_ROOMS) if room != rich]
    rng.shuffle(poor)
    away = poor[1:]
    rooms = {
        rich: [stack(rich, 4, 6), stack(rng.choice(away), 6, 8), stack(rng.choice(poor), 2, 4)]
    }
    for rank, room in enumerate(poor):
        onward = rng.choice([rich, *poor[:rank]][-2:])
        rooms[room] = [stack(onward, 0, 0), stack(rng.choice(away), 2, 2), stack(poor[-1], 1, 1)]
    return [rng.sample(rooms[room], N_MACHINES) for room in range(N_ROOMS)]


def _world(rooms: list[list[list[_DealtCard]]]) -> World:
    room, machine, _ = np.indices((N_ROOMS, N_MACHINES, N_CARDS))
    cards = np.array(rooms)
    return world_from_arrays(room, machine, cards[..., 0], cards[..., 1], 1 / N_CARDS, gamma=GAMMA)
