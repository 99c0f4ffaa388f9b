"""A casino with other cards, for the same learner to begin on."""

import random

from hatter_tui.game.game import Game
from hatter_tui.learners.registry import active
from hatter_tui.levels.generators import deal_casino
from hatter_tui.levels.level import Source
from hatter_tui.levels.load import build_level


def new_deal(game: Game) -> Game:
    deal = random.randrange(1, 1_000_000)
    level = build_level(Source("toml", deal_casino(deal), f"casino-{deal}"))
    return Game(level, game.run.learner, active(game.run.settings), game.seed, game.compile)
