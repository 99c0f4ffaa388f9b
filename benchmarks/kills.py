"""Kill a process at random moments while it saves, and open what is left."""

import random
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.report import Bench, Row
from hatter_tui import api

KILLS = 200
SAVING = """
import sys
from hatter_tui import api
game = api.load_game(sys.argv[1])
print(flush=True)
while True:
    game.drive(steps=1)
    api.save_game(game, sys.argv[1])
"""


def rows(bench: Bench) -> Iterator[Row]:
    path, dice = bench.folder / "killed" / "game.hatter", random.Random(0)
    game = api.Game(api.load_level("cliff"))
    game.drive(steps=100_000)
    api.save_game(game, path)
    for _ in range(KILLS):
        with subprocess.Popen(
            [sys.executable, "-c", SAVING, path], stdout=subprocess.PIPE
        ) as saver:
            saver.stdout.readline()
            time.sleep(dice.uniform(0, 0.1))
            saver.kill()
        api.load_game(path)
    yield Row("kills after which the save opened", "cliff", KILLS, "kills", str(KILLS))
    yield Row("of which in mid-write", "cliff", len(list(path.parent.glob(".*.tmp"))), "kills")
