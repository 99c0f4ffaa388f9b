"""Where campaigns are, and which of their stops have been won."""

import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hatter_tui import files
from hatter_tui.game import records
from hatter_tui.game.records import Record
from hatter_tui.lessons.catalogue import toml_files_but_levels

if TYPE_CHECKING:
    from hatter_tui.campaign.stop import Stop

WONDERLAND = Path(__file__).parent / "wonderland.toml"


def campaign_files() -> list[Path]:
    """Wonderland, and then the user's. A campaign's level files lie beside it."""
    return [WONDERLAND, *toml_files_but_levels(files.home() / "campaigns")]


def note_win(stop: "Stop", score: float) -> None:
    """The highest `score` is kept."""
    records.note(Record(float(score), 0), _stem(stop.campaign, stop.title))


def best_win(stop: "Stop") -> float | None:
    record = records.best(_stem(stop.campaign, stop.title))
    return record.score if record else None


def stops_won() -> tuple[int, int]:
    """Of how many, in Wonderland. It builds no level."""
    stems = [_stem(_wonderland()["title"], stop["title"]) for stop in _wonderland()["stop"]]
    return sum(records.best(stem) is not None for stem in stems), len(stems)


@cache
def _wonderland() -> dict[str, Any]:
    return tomllib.loads(WONDERLAND.read_text("utf-8"))


def _stem(campaign: str, stop: str) -> Path:
    return records.stem_for("challenges", campaign, stop)
