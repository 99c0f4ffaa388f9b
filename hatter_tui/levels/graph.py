"""A small world as a graph: its states in a row, an ending on either side, and arrows between."""

from typing import NamedTuple

from hatter_tui.world import World

MOST_OUTCOMES = 64  # of one action that are looked at
LIKELY = 0.25  # the least chance for which an arrow counts as its action's own
LEFT, RIGHT = ("left", "west"), ("right", "east")


class Edge(NamedTuple):
    """Between places in the row, which are −1 and `n_states` for the endings."""

    start: int
    to: int
    outcomes: tuple[int, ...]  # the likeliest first
    actions: tuple[int, ...]  # that are likely to go this way


class StateGraph:
    def __init__(self, world: World) -> None:
        """The row runs backwards if the first state's `left` leads to a later one."""
        self.world = world
        lefts = (at for at, name in enumerate(world.action_names[0]) if name in LEFT)
        ways = (max(world.outcomes(0, action)) for action in lefts)
        self._backwards = any(each.next_state and not each.ended for each in ways)
        self._edges: dict[int, list[Edge]] = {}

    def flip(self, number: int) -> int:
        """The place of a state, or the state at a place."""
        return self.world.n_states - 1 - number if self._backwards else number

    def edges_from(self, place: int) -> list[Edge]:
        if place not in self._edges:
            self._edges[place] = [self._edge(place, *each) for each in self._ways(place).items()]
        return self._edges[place]

    def _ways(self, place: int) -> dict[int, list[int]]:
        world, found = self.world, dict[int, list[int]]()
        for action, name in enumerate(world.action_names[self.flip(place)]):
            left = name in LEFT or (2 * place < world.n_states - 1 and name not in RIGHT)
            for outcome in world.outcome_range(self.flip(place), action)[:MOST_OUTCOMES]:
                after = int(world.next_state[outcome])
                to = self.flip(after) if after != world.end else -1 if left else after
                found.setdefault(to, []).append(outcome)
        return found

    def _edge(self, place: int, to: int, outcomes: list[int]) -> Edge:
        world, chances = self.world, dict[int, float]()
        ranked = sorted(outcomes, key=lambda each: -world.probability[each])
        for outcome in ranked:
            action = world.origin(outcome)[1]
            chances[action] = chances.get(action, 0.0) + world.probability[outcome]
        return Edge(place, to, tuple(ranked), tuple(a for a, p in chances.items() if p >= LIKELY))

    def by_action(self, edge: Edge) -> list[Edge]:
        found: dict[int, list[int]] = {}
        for outcome in edge.outcomes:
            found.setdefault(self.world.origin(outcome)[1], []).append(outcome)
        return [self._edge(edge.start, edge.to, each) for each in found.values()]

    def label(self, edge: Edge) -> str:
        """Its action, and the chance of going this way if that is not sure."""
        world, (state, action) = self.world, self.world.origin(edge.outcomes[0])
        if len(edge.actions) > 1:
            return f"{len(edge.actions)} ways"
        action = edge.actions[0] if edge.actions else action
        own = [each for each in edge.outcomes if each in world.outcome_range(state, action)]
        chance = world.probability[own].sum()
        return world.action_names[state][action][:10] + f" {chance:.0%}" * bool(chance < 0.995)
