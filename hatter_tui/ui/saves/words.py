"""How a save is described."""

import time
from pathlib import Path

from hatter_tui.game.explain import number
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.saves.shelf import stamp_of
from hatter_tui.ui.text import Line, counted

_UNITS = ("day", 86_400), ("hour", 3_600), ("minute", 60)


def age(path: Path) -> str:
    stamp = stamp_of(path)
    seconds = int(time.time() - stamp.written_ns / 1e9) if stamp else 0
    spans = (f"{counted(seconds // size, unit)} ago" for unit, size in _UNITS if seconds >= size)
    return next(spans, "just now")


def holdings(game: Game) -> list[Line]:
    """The play so far, and then a line for each player."""
    facts = counted(game.steps, "step"), f"seed {game.seed}", f"γ {number(game.level.world.gamma)}"
    runs = sorted(game.runs.values(), key=lambda run: run is not game.run)
    players = [(YOU, YOU, "honey"), *((r.learner.name, r.learner.title, "mint") for r in runs)]
    lines: list[Line] = [[(" · ".join(facts), "muted")]]
    for name, title, ink in players:
        score = game.score(name)
        best = "" if score.best is None else f", best {number(score.best)}"
        lines.append([(f"{title}: ", ink), (counted(score.episodes, "episode") + best, "text")])
    return lines
