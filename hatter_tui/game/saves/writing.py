"""Writing a save: a zip of `game.json` and NumPy arrays, which `numpy.load` also opens."""

import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from hatter_tui.engine.run import RunState
from hatter_tui.errors import HatterError
from hatter_tui.files import replacing
from hatter_tui.game.game import Game
from hatter_tui.game.saves import contents
from hatter_tui.game.saves.contents import CONTENTS, FORMAT, Contents
from hatter_tui.learners.learner import Learner


class Packed(NamedTuple):
    """A copy of a game, which can be written while the game goes on."""

    contents: Contents
    arrays: dict[str, np.ndarray[Any, Any]]

    def write(self, path: Path) -> None:
        check_writable(path)
        options: dict[str, Any] = {"compression": zipfile.ZIP_DEFLATED, "compresslevel": 1}
        with replacing(path) as stream, zipfile.ZipFile(stream, "w", **options) as archive:
            archive.writestr(CONTENTS, msgspec.json.encode(self.contents))
            for name, array in self.arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


def save_game(game: Game, path: Path | str) -> None:
    pack(game).write(Path(path))


def check_writable(path: Path) -> None:
    """A save may replace a save, and nothing else."""
    if path.suffix != ".hatter" and path.is_file() and path.stat().st_size:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if CONTENTS in archive.namelist():
                    return
        raise HatterError(f"{path} is not a save, so it is left as it is. Choose another name.")


def pack(game: Game) -> Packed:
    level, source, moment = game.level, game.level.source, game.moment()
    if source.kind == "arrays":
        raise HatterError("A level built from arrays has no text, so no save can hold it.")
    arrays = {
        "history/recent": game.history.moves(),
        "history/own": game.history.own.copy(),
        "history/seen": moment.bookmark.seen,
    }
    for number, state in enumerate(moment.runs.values()):
        arrays |= {f"runs/{number}/{name}": array for name, array in state.arrays.items()}
    shape = contents.shape_of(level.world)
    scores = {
        player: contents.SavedScore(
            s.episodes, s.total, s.best, s.stride, s.totals.tolist(), s.recent.tolist()
        )
        for player, s in moment.scores.items()
    }
    described = Contents(
        format=FORMAT,
        level=contents.SavedLevel(
            source.kind, source.text, _word(source.stem), source.gamma, _word(level.name), shape
        ),
        seed=game.seed,
        steps=game.steps,
        chosen=moment.learner.name,
        runs=[_saved_run(learner, state) for learner, state in moment.runs.items()],
        left_at=moment.left_at,
        scores=scores,
        player=moment.player,
        began_at=moment.began_at,
        finished=moment.finished,
    )
    return Packed(described, arrays)


def _word(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[:1000])


def _saved_run(learner: Learner, state: RunState) -> contents.SavedRun:
    if not all(isinstance(value, int | float | str) for value in state.settings.values()):
        raise HatterError("A save cannot hold a regressor that was given as a Python object.")
    rng = state.rng["state"]["state"].astype(">u8").tobytes().hex()
    place = contents.SavedPlace(*state.place)
    own_rule = not learner.trusted
    return contents.SavedRun(learner.name, own_rule, state.settings, place, rng)
