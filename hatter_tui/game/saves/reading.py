"""Opening a save. Nothing in it is trusted: compiled code checks no bounds."""

import zipfile
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from hatter_tui.engine.history import OWN_MOVES, RECENT_STEPS, History, Moves, points_of
from hatter_tui.engine.loop import Position
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.experiments.score import Score, milestones_in
from hatter_tui.files import check_allowed
from hatter_tui.game.game import Finished, Game, SetAside
from hatter_tui.game.saves import contents, migration, world_arrays
from hatter_tui.game.saves.contents import CONTENTS, FORMAT, SaveContents
from hatter_tui.jit import Compile
from hatter_tui.learners.agent import ACTION, STATE
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.own_rule import AnyLearner, absent_rule, as_learner
from hatter_tui.learners.registry import find_learner
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.from_npz import DAMAGE
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level
from hatter_tui.world import World
from hatter_tui.world.arrays import within
from hatter_tui.world.build import LARGEST

MOST_BYTES = 2**30
MOST_CONTENTS_BYTES = 40 * 2**20  # room for the largest level
_DAMAGE = (*DAMAGE, msgspec.MsgspecError)


class _InconsistentError(Exception):
    pass


def load_game(
    path: Path | str, own_rules: Sequence[AnyLearner] = (), compile: Compile = Compile.WHEN_WORTH_IT
) -> Game:
    """A student's rule goes on only if it is among `own_rules`. Its tables are kept either way."""
    rules = list(map(as_learner, own_rules))
    with _opened(Path(path)) as (archive, saved):
        level = _level(saved.level, saved.format, archive)
        _require(contents.shape_of(level.world) == saved.level.shape, "its level and its tables")
        lacking = migration.arrays_added_since(saved.format)

        def restored(each: contents.SavedRun, folder: str) -> Run:
            learner = _learner(each, rules)
            # A student may have taken a setting out of the file since.
            kept = {
                k: v for k, v in each.settings.items() if learner.builtin or k in learner.settings
            }
            run = Run(level.world, learner, kept, saved.seed, compile=compile)
            return _restored(run, each, archive, folder, lacking)

        found = (restored(each, f"runs/{number}") for number, each in enumerate(saved.runs))
        runs = {run.learner.name: run for run in found}
        _require(saved.chosen in runs and len(runs) == len(saved.runs), "its learners")
        game = Game(level, seed=saved.seed, compile=compile)
        game.runs, game.run = runs, runs[saved.chosen]
        game.scores = {player: _score(score) for player, score in saved.scores.items()}
        game.left_at, game.player, game.began_at = saved.left_at, saved.player, saved.began_at
        game.finished = Finished(*saved.finished) if saved.finished else None
        game.falls = saved.falls
        game.set_aside = [
            SetAside(restored(each.run, f"set_aside/{number}"), _score(each.score), each.falls)
            for number, each in enumerate(saved.set_aside)
        ]
        _restore_history(game.history, archive, saved.steps)
        if saved.format == 1:
            migration.migrate_game(game)
        if not level.world.is_repeatable:  # its simulator is not in the save
            game.restart()
        return game


def read_contents(path: Path) -> SaveContents:
    """What a list of saves shows, at little cost."""
    with _opened(path) as (_, saved):
        return saved


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, SaveContents]]:
    check_allowed(path)
    try:
        if path.stat().st_size > MOST_BYTES:
            raise HatterError("it is larger than 1 GB, which is the limit.")
        with zipfile.ZipFile(path) as archive:
            methods = {each.compress_type for each in archive.infolist()}
            _require(methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}, "its parts")
            if archive.getinfo(CONTENTS).file_size > MOST_CONTENTS_BYTES:
                raise HatterError(f"its {CONTENTS} is larger than 40 MB, which is the limit.")
            with archive.open(CONTENTS) as member:
                text = member.read(MOST_CONTENTS_BYTES)
            version = msgspec.json.decode(text, type=contents.Version).format
            if version > FORMAT:
                raise HatterError(f"it has format {version}, from a newer Hatter. Update Hatter.")
            _require(version >= 1, "its format and any known one")
            yield archive, msgspec.json.decode(text, type=SaveContents)
    except HatterError as error:
        raise HatterError(f"Cannot open {path}: {error}") from error
    except _InconsistentError as error:
        raise HatterError(f"Cannot open {path}: it is damaged ({error} do not agree).") from error
    except OSError as error:
        raise HatterError(f"Cannot open {path}: {error.strerror or 'it is damaged'}.") from error
    except _DAMAGE as error:
        cause = str(error).encode("unicode_escape").decode()[:200]
        raise HatterError(f"Cannot open {path}: it is damaged, or not a save ({cause}).") from error


def _require(holds: object, parts: str) -> None:
    if not holds:
        raise _InconsistentError(parts)


def _array(
    archive: zipfile.ZipFile, name: str, like: np.ndarray[Any, Any], *, or_shorter: bool = False
) -> np.ndarray[Any, Any]:
    """The header is checked first, so a file cannot ask for more memory than its level needs."""
    with archive.open(f"{name}.npy") as member:
        np.lib.format.read_magic(member)
        shape, fortran, dtype = np.lib.format.read_array_header_1_0(member)
        fits = len(shape) == 1 and 0 <= shape[0] <= len(like) if or_shorter else shape == like.shape
        _require(fits and dtype == like.dtype and not fortran, f"its level and {name}")
        data = member.read(like.nbytes + 1)  # to the end, where the checksum is verified
        return np.frombuffer(data, dtype).reshape(shape)


def _level(saved: contents.SavedLevel, format: int, archive: zipfile.ZipFile) -> Level:
    source = Source(saved.kind, saved.text, saved.stem, saved.gamma)
    _require((saved.kind == "arrays") == bool(saved.world), "its level and its kind")
    if not saved.world:
        return build_level(migration.migrate_source(source) if format == 1 else source)
    with archive.open(world_arrays.NAMES) as member:
        names = member.read(world_arrays.MOST_NAMES_BYTES)
    world = world_arrays.rebuilt(saved.world, partial(_array, archive), names)
    return level_from_world(
        world, saved.name, saved.world.description, source, look=saved.world.look
    )


def _learner(saved: contents.SavedRun, own_rules: Sequence[Learner]) -> Learner:
    if not saved.own_rule:
        return find_learner(saved.learner)
    given = [each for each in own_rules if each.name == saved.learner and not each.builtin]
    return given[0] if given else absent_rule(saved.learner, saved.settings)


def _restored(
    run: Run,
    saved: contents.SavedRun,
    archive: zipfile.ZipFile,
    folder: str,
    lacking: Container[str],
) -> Run:
    for name, array in run.state(copy=False).arrays.items():
        if name not in lacking:
            array[...] = _array(archive, f"{folder}/{name}", array)
    if f"{folder}/{contents.OWN_MEMORY}.npy" in archive.namelist():
        room = np.broadcast_to(np.uint8(0), MOST_BYTES)
        memory = _array(archive, f"{folder}/{contents.OWN_MEMORY}", room, or_shorter=True)
        run.load_memory(memory.tobytes())
    words = np.frombuffer(bytes.fromhex(saved.rng), ">u8").astype(np.uint64)
    generator = run.agent.rng.bit_generator
    spare = {"has_uint32": int(saved.spare is not None), "uinteger": saved.spare or 0}
    generator.state = {**generator.state, "state": {"state": words}, **spare}
    run.position = Position(*msgspec.structs.astuple(saved.place))
    _require(_is_sound(run), f"its level and the tables of {run.learner.name}")
    if run.linear:
        run.linear.restore(run.agent.q)
    return run


def _is_sound(run: Run) -> bool:
    world, agent, position = run.world, run.agent, run.position
    updated = agent.report[STATE], agent.report[ACTION]
    return bool(
        position.state < world.n_states
        and _is_pair(world, position.last_state, position.last_action)
        and position.last_outcome < len(world.reward)
        and (updated[0] < 0 or _is_pair(world, *updated))
        and all(within(counts, 2**62) for counts in (agent.visits, agent.updates, agent.episodes))
        and len(position.point) == world.n_variables
        and len(position.last_point) in (0, world.n_variables)
        and np.abs(position.point + position.last_point).max(initial=0) <= LARGEST
        and (
            run.linear.is_valid(world)
            if run.linear
            else not run.learner.builtin or np.isneginf(agent.q[:-1][~world.real]).all()
        )
        and (not hasattr(agent.memory, "is_valid") or agent.memory.is_valid(world))
    )


def _is_pair(world: World, state: float, action: float) -> bool:
    return 0 <= state < world.n_states and 0 <= action < world.n_actions[int(state)]


def _score(saved: contents.SavedScore) -> Score:
    points = saved.episodes // saved.stride + 1
    agree = len(saved.totals) == points and bool(saved.recent) == bool(saved.episodes)
    _require(agree, "its scores")
    milestones = saved.milestones or migration.milestones_of(saved)
    _require(len(milestones) == len(milestones_in(saved.episodes)), "its scores")
    arrays = map(np.array, (saved.totals, saved.recent, milestones))
    return Score(saved.episodes, saved.total, saved.best, saved.stride, *arrays)


def _restore_history(history: History, archive: zipfile.ZipFile, steps: int) -> None:
    def moves(name: str, most: int) -> Moves:
        found = _array(
            archive, f"history/{name}", np.empty(most, history.own.dtype), or_shorter=True
        ).copy()
        sound = within(found["outcome"], len(history.log.seen)) and within(found["step"], steps)
        _require(sound and len(found) <= steps, "its level and its history")
        finite = np.isfinite(found["reward"]).all() and np.isfinite(points_of(found)).all()
        _require(finite, "its level and its history")
        return found

    history.own = moves("own", OWN_MOVES)
    history.fill(moves("recent", RECENT_STEPS), steps)
    history.log.seen[:] = _array(archive, "history/seen", history.log.seen)
    _require(within(history.log.seen, 2**62), "its level and its history")
