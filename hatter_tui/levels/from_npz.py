"""A NumPy .npz file of the matrices P and R, as a level. Nothing in it is unpickled."""

import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.levels.format.diagnostics import listed, shown
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level
from hatter_tui.text.printable import printable
from hatter_tui.world.build import MAX_OUTCOMES
from hatter_tui.world.matrices import world_from_matrices

SUFFIX = ".npz"
KEYS = ("P", "R", "gamma", "start", "max_steps", "state_names", "action_names", "coordinates")
# What zipfile and NumPy raise for a file that is not what it claims to be.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, KeyError, NotImplementedError, RuntimeError),
    *(ValueError, OverflowError, SyntaxError, tokenize.TokenError),
)
_OTHER_NAMES = {"discount": "gamma", "states": "state_names", "actions": "action_names"}
_KEY_OF = {key.lower(): key for key in KEYS} | _OTHER_NAMES
_SPARSE = "Sparse matrices go to api.world_from_matrices in Python."


def npz_source(path: Path, gamma: float | None) -> Source:
    """Its text is the checksums of the arrays, so that it differs when they do."""
    with _opened(path) as archive:
        checksums = " ".join(f"{each.CRC:08x}" for each in archive.infolist())
    return Source("arrays", checksums, path.stem, gamma)


def npz_level(source: Source, path: Path) -> Level:
    with _opened(path) as archive:
        given = {key: _read(archive, key, name) for key, name in _members(archive).items()}
        if source.gamma is not None:
            given["gamma"] = source.gamma
        world = world_from_matrices(**given)
    first = f"state {world.state_names[world.starts[0]]}"
    where = first if len(world.starts) == 1 else f"any of {len(world.starts):,} states"
    about = f"From the matrices P and R. Episodes start in {where}."
    return replace(level_from_world(world, printable(source.stem), about, source), path=path)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    file = printable(str(path))
    try:
        with zipfile.ZipFile(path) as archive:
            methods = {each.compress_type for each in archive.infolist()}
            if not methods <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise zipfile.BadZipFile
            yield archive
    except HatterError as error:
        raise HatterError(f"{file}: {printable(str(error))}") from error
    except OSError as error:
        raise HatterError(f"Cannot read {file}: {error.strerror or error}.") from error
    except DAMAGE as error:
        raise HatterError(f"{file}: this is damaged, or numpy.savez did not write it.") from error


def _members(archive: zipfile.ZipFile) -> dict[str, str]:
    """By key. Other arrays are left alone, unless they look like a key that was misspelled."""
    names = {name.removesuffix(".npy"): name for name in archive.namelist()}
    found: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name not in KEYS):  # P comes before p
        if key := _KEY_OF.get(name.lower()):
            found.setdefault(key, names[name])
    if missing := [key for key in KEYS[:2] if key not in found]:
        advice = _SPARSE if "indptr" in names else "Write it with np.savez(file, P=P, R=R)."
        has = listed(map(shown, names)) or "nothing"
        raise HatterError(f"there is no array {missing[0]}: it holds {has}. {advice}")
    for name in names:
        unused = [key for key in KEYS if key not in found]
        if name.lower() not in _KEY_OF and (hint := did_you_mean(name[:50], unused)):
            raise HatterError(f"the array {shown(name)} is not known.{hint}")
    return found


def _read(archive: zipfile.ZipFile, key: str, name: str) -> Any:
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        if dtype.hasobject:
            raise HatterError(f"{key} holds Python objects, which are never unpickled. {_SPARSE}")
        if math.prod(shape) * max(dtype.itemsize, 8) > 8 * MAX_OUTCOMES:
            limit = f"the limit is {MAX_OUTCOMES:,} numbers"
            raise HatterError(f"{key} has the shape {shape}, and {limit}. {_SPARSE}")
        member.seek(0)
        array = np.lib.format.read_array(member, allow_pickle=False)
    if key.endswith("_names"):
        if array.ndim != 1 or dtype.kind not in "SUiu":
            raise HatterError(f"{key} must be a list of strings.")
        return [printable(each) for each in array.astype(str).tolist()]
    if key in ("gamma", "max_steps"):
        if array.size != 1 or dtype.kind not in "iuf":
            raise HatterError(f"{key} must be one number.")
        return array.item()
    return array
