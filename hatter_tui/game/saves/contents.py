"""What a save's `game.json` holds. A change here needs a new FORMAT, and a migration."""

import zlib
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from hatter_tui.world import World

FORMAT = 5
CONTENTS = "game.json"
OWN_MEMORY = "own_memory"  # of a student's learner, as plain data in MessagePack

Count = Annotated[int, Meta(ge=0, le=2**62)]
Word = Annotated[str, Meta(max_length=1000, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]
Numbers = Annotated[list[float], Meta(max_length=2000)]


class Version(Struct):
    format: int


class SavedWorld(Struct, forbid_unknown_fields=True):
    """The sizes and rules of a world that has no text. Its arrays are members of their own."""

    states: Count
    width: Count
    outcomes: Count
    starts: Count
    coordinates: Count  # for each state
    gamma: float
    max_steps: Count
    noisy: bool
    description: Word
    look: Literal["casino", "graph", "table", "chart"] | None


class SavedLevel(Struct, forbid_unknown_fields=True):
    kind: Annotated[str, Meta(pattern=r"^(toml|txt|gym|arrays)\Z")]
    text: str
    stem: Word
    gamma: float | None
    name: Word
    shape: int  # a checksum of its states and outcomes, which the arrays are indexed by
    world: SavedWorld | None = None  # for the kind "arrays", from format 5 on


class SavedPlace(Struct, forbid_unknown_fields=True):
    state: Count
    steps: Count
    episode_steps: Count
    episode_return: float
    open: bool
    last_state: Count
    last_action: Count
    last_outcome: Annotated[int, Meta(ge=-1, le=2**62)]
    last_reward: float
    last_why: Annotated[int, Meta(ge=0, le=5)]
    point: tuple[float, ...] = ()  # from format 4 on
    last_point: tuple[float, ...] = ()


class SavedRun(Struct, forbid_unknown_fields=True):
    learner: Word
    own_rule: bool  # the name is then only a label: no file is ever run for it
    settings: dict[Word, int | float | Word]
    place: SavedPlace
    rng: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]  # SFC64's four words
    spare: Annotated[int, Meta(ge=0, lt=2**32)] | None = None  # half a word, left by `integers`


class SavedScore(Struct, forbid_unknown_fields=True):
    episodes: Count
    total: float
    best: float | None
    stride: Annotated[int, Meta(ge=1, le=2**62)]
    totals: Numbers
    recent: Numbers
    milestones: Numbers = []  # from format 3 on


class SavedAside(Struct, forbid_unknown_fields=True):
    run: SavedRun
    score: SavedScore
    falls: Count


class SaveContents(Struct, forbid_unknown_fields=True):
    format: int
    level: SavedLevel
    seed: Count
    steps: Count
    chosen: Word
    runs: Annotated[list[SavedRun], Meta(min_length=1, max_length=64)]
    left_at: dict[Word, Count]
    scores: dict[Word, SavedScore]
    player: Word | None
    began_at: Count
    finished: tuple[Word, float, bool, Count] | None
    # Format 1 has none of these.
    from_app: bool = False  # and so it cannot be made again by a command
    falls: dict[Word, Count] = {}
    set_aside: Annotated[list[SavedAside], Meta(max_length=64)] = []


def shape_of(world: World) -> int:
    checksum = 0
    for array in world.n_actions, world.first, world.next_state:
        checksum = zlib.crc32(np.ascontiguousarray(array, "<i4").data, checksum)
    for each in world.simulator.variables if world.simulator else ():  # features are laid on these
        checksum = zlib.crc32(f"{each.low:.3g} {each.high:.3g}".encode(), checksum)
    return checksum
