"""What a save of an earlier format lacks or means otherwise, worked out from what it has."""

import numpy as np

from hatter_tui.experiments.score import milestones_in
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.saves.contents import SavedScore
from hatter_tui.levels.format.source import Source

# Each with the first format that has it.
_ADDED_ARRAYS = {"setbacks": 2, "memory.length": 3, "memory.tried_at": 5, "memory.clock": 5}


def arrays_added_since(format: int) -> list[str]:
    return [name for name, first in _ADDED_ARRAYS.items() if format < first]


def milestones_of(score: SavedScore) -> list[float]:
    """Before format 3, totals were kept only at even strides."""
    episodes = np.append(score.stride * np.arange(len(score.totals)), score.episodes)
    totals = np.interp(milestones_in(score.episodes), episodes, [*score.totals, score.total])
    return list(totals.tolist())


def migrate_source(source: Source) -> Source:
    """In format 1, a space on a map was the tile ".", even where the level had redefined that."""
    from hatter_tui.levels.grid.map_splicing import with_spaces_as_dots  # slow to import

    return with_spaces_as_dots(source)


def migrate_game(game: Game) -> None:
    """In format 1, setbacks and falls were counted only for the game as a whole."""
    world, history, falls = game.level.world, game.history, game.level.falls

    def by_pair(outcomes: slice | np.ndarray) -> np.ndarray:
        pairs, seen = world.pair_of_outcome[outcomes], history.log.seen[outcomes]
        return np.bincount(pairs, seen, world.real.size).reshape(world.real.shape)

    taken = np.maximum(by_pair(slice(None)), 1)
    own = game.falls[YOU] = int(np.isin(history.own["outcome"], falls).sum())
    shares = {}
    for name, run in game.runs.items():
        visits = run.agent.visits[:-1]
        run.agent.setbacks[:-1] = np.rint(visits * by_pair(world.setback) / taken).astype(np.int64)
        # A learner has usually seen the person's falls, as they happened or by catching up.
        shares[name] = max(0.0, float((visits * by_pair(falls) / taken).sum()) - own)
    others, total = int(history.log.seen[falls].sum()) - own, sum(shares.values())
    game.falls |= {name: round(others * share / total) for name, share in shares.items() if total}
