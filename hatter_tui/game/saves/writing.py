"""Writing a save: a zip of `game.json` and NumPy arrays, which `numpy.load` also opens."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from hatter_tui.engine.run import RunState
from hatter_tui.errors import HatterError
from hatter_tui.experiments.outputs import FileKind, check_output
from hatter_tui.experiments.score import Score
from hatter_tui.files import replacing
from hatter_tui.game.game import Game
from hatter_tui.game.saves import contents, world_arrays
from hatter_tui.game.saves.contents import CONTENTS, FORMAT, SaveContents
from hatter_tui.learners.learner import Learner
from hatter_tui.world import World


class Packed(NamedTuple):
    """A copy of a game, which can be written while the game goes on."""

    contents: SaveContents
    arrays: dict[str, np.ndarray[Any, Any]]
    world: World | None = None  # if it has no text

    def write(self, path: Path) -> None:
        options: dict[str, Any] = {"compression": zipfile.ZIP_DEFLATED, "compresslevel": 1}
        with replacing(path) as stream, zipfile.ZipFile(stream, "w", **options) as archive:
            archive.writestr(CONTENTS, msgspec.json.encode(self.contents))
            if self.world:
                archive.writestr(world_arrays.NAMES, world_arrays.names_of(self.world))
            for name, array in self.arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)


def _is_save(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return CONTENTS in archive.namelist()
    return False


SAVE = FileKind("a save", _is_save)


def save_game(game: Game, path: Path | str, *, force: bool = False) -> None:
    """Without `force` it replaces only an earlier save."""
    check_output(Path(path), SAVE, force)
    pack(game).write(Path(path))


def pack(game: Game, *, from_app: bool = False) -> Packed:
    level, source, game_state = game.level, game.level.source, game.state()
    arrays = {
        "history/recent": game.history.moves(),
        "history/own": game.history.own.copy(),
        "history/seen": game_state.bookmark.seen,
    }
    world = None
    if source.kind == "arrays":
        world = world_arrays.describe(game.loaded, _word(level.description))
        arrays |= world_arrays.arrays_of(level.world, world)
    aside = [(each, each.run.state()) for each in game.set_aside]
    folders = {f"runs/{number}": state for number, state in enumerate(game_state.runs.values())}
    folders |= {f"set_aside/{number}": state for number, (_, state) in enumerate(aside)}
    for folder, state in folders.items():
        arrays |= {f"{folder}/{name}": array for name, array in state.arrays.items()}
    runs = [*game.runs.values(), *(each.run for each in game.set_aside)]
    for folder, run in zip(folders, runs, strict=True):
        if memory := run.saved_memory():
            arrays[f"{folder}/{contents.OWN_MEMORY}"] = np.frombuffer(memory, np.uint8)
    shape, stem = contents.shape_of(level.world), _word(source.stem)
    described = SaveContents(
        format=FORMAT,
        level=contents.SavedLevel(
            source.kind, source.text, stem, source.gamma, _word(level.name), shape, world
        ),
        seed=game.seed,
        steps=game.steps,
        chosen=game_state.learner.name,
        runs=[_saved_run(learner, state) for learner, state in game_state.runs.items()],
        left_at=game_state.left_at,
        scores={player: _saved_score(score) for player, score in game_state.scores.items()},
        player=game_state.player,
        began_at=game_state.began_at,
        finished=game_state.finished,
        from_app=from_app,
        falls=game_state.falls,
        set_aside=[
            contents.SavedAside(
                _saved_run(each.run.learner, state), _saved_score(each.score), each.falls
            )
            for each, state in aside
        ],
    )
    return Packed(described, arrays, level.world if world else None)


def _word(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[:1000])


def _saved_score(score: Score) -> contents.SavedScore:
    counts = score.episodes, score.total, score.best, score.stride
    arrays = score.totals, score.recent, score.milestones
    return contents.SavedScore(*counts, *(each.tolist() for each in arrays))


def _saved_run(learner: Learner, state: RunState) -> contents.SavedRun:
    if not all(isinstance(value, int | float | str) for value in state.settings.values()):
        raise HatterError("A save cannot hold a regressor that was given as a Python object.")
    rng = state.rng["state"]["state"].astype(">u8").tobytes().hex()
    position = contents.SavedPlace(*state.position)
    spare = state.rng["uinteger"] if state.rng["has_uint32"] else None
    own_rule = not learner.builtin
    return contents.SavedRun(learner.name, own_rule, state.settings, position, rng, spare)
