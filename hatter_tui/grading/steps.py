"""The steps that every learner is fed, in checks that each expose some usual mistakes."""

from functools import cache
from typing import NamedTuple

import numpy as np

from hatter_tui.learners.agent import Step
from hatter_tui.world import World
from hatter_tui.world.build import world_from_arrays

END = 5
# By state and action. It has no chance, so that every kind of model of it is the same.
NEXT_STATE = np.array([[1, 2, 0], [2, 4, 3], [3, 1, END], [END, END, 2], [END] * 3])
REWARD = np.array([[1.0, -2, -1], [2, -3, 4], [3, -1, -5], [10, -4, -2], [-2, -6, -3]])


class Fed(NamedTuple):
    step: Step
    is_last: bool  # of its episode, which it ends or is cut at


class Check(NamedTuple):
    name: str
    episodes: str  # each is its start, a colon and its actions. If it is cut, a′ follows a slash
    alpha: float = 0.3
    gamma: float = 0.9
    epsilon: float = 0.2

    def steps(self) -> list[Fed]:
        fed = []
        for episode in self.episodes.split():
            start, _, rest = episode.partition(":")
            taken, _, after = rest.partition("/")
            state, actions = int(start), [*map(int, taken), int(after or 0)]
            for at, action in enumerate(actions[:-1], 1):
                to, reward = NEXT_STATE.item(state, action), REWARD.item(state, action)
                step = Step(state, action, reward, to, actions[at], to == END)
                state = to
                fed.append(Fed(step, at == len(taken)))
        return fed


CHECKS = (
    Check("endings", "3:0 3:0 3:1 3:1 2:2 3:0"),
    Check("discounting", "3:0 2:00 1:000 1:000 4:0 4:1 4:2 1:10"),
    Check("the next action", "3:0 3:1 2:01 2:00 2:2 1:02 1:21" + " 0:0000 0:020" * 7),
    Check("cuts", "3:0 3:0 2:0/0 2:0/0 1:00/0 3:0 1:0/0"),
    Check("repeat visits", "3:0 2:0200 2:020200 0:22100"),
    Check("other settings", "3:0 3:1 2:00 1:000 1:001 1:20", 0.7, 0.5, 0.4),
)


@cache
def world_for(gamma: float) -> World:
    state, action = np.indices(NEXT_STATE.shape)
    ended = NEXT_STATE == END
    return world_from_arrays(state, action, NEXT_STATE, REWARD, ended=ended, gamma=gamma)
