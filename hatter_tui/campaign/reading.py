"""Reads a campaign file, and gives a checked campaign or all of its mistakes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hatter_tui.campaign import schema
from hatter_tui.campaign.stop import Campaign, Stop
from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.game.blind import can_play_blind
from hatter_tui.game.race import usual_racer
from hatter_tui.game.saves.contents import shape_of
from hatter_tui.learners.learner import Settings
from hatter_tui.learners.registry import DEFAULT_LEARNER, check_suited, find_learner
from hatter_tui.lessons.levels import Levels
from hatter_tui.lessons.schema import MOST_BYTES
from hatter_tui.levels.deals import Deal
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.document import parse, read_settings, read_table, read_value
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level, read_source
from hatter_tui.text.printable import printable

_CHALLENGE = value_types.choice(*schema.CHALLENGES)
_LOOKED_UP = ("level", "judged_on", "learner", "settings", "learners")


def load_campaign(path: Path) -> Campaign:
    text = read_source(path).text
    report = Report(Source("toml", text, path.stem), path)
    if len(text) > MOST_BYTES:
        raise report.fatal((), f"A campaign may have {MOST_BYTES:,} characters at most.", 1)
    given = parse(report)
    if "stop" not in given:
        raise report.fatal((), "This is no campaign: it has no stops. Begin each with [[stop]].")
    top = read_table(schema.CAMPAIGN, given, (), report)
    if len(tables := top["stop"] or ()) > schema.MOST_STOPS:
        message = f"A campaign may have {schema.MOST_STOPS} stops at most."
        raise report.fatal(("stop", schema.MOST_STOPS), message)
    title, levels = top["title"] or printable(path.stem), Levels(top["levels"], path.parent, report)
    stops: dict[str, Stop] = {}
    for number, table in enumerate(tables):
        if stop := _StopReader(("stop", number), levels, report).read(table, title):
            if stop.title in stops:
                report.add(("stop", number, "title"), "Another stop has this title. Change one.")
            stops[stop.title] = stop
    report.stop_if_wrong()
    return Campaign(title, list(stops.values()))


class _StopReader:
    def __init__(self, key: Key, levels: Levels, report: Report) -> None:
        self._key, self._levels, self._report = key, levels, report

    def read(self, given: Mapping[str, Any], campaign: str) -> Stop | None:
        key, report = self._key, self._report
        places = "level" in given, "deal" in given
        if not ("title" in given and "challenge" in given and sum(places) == 1):
            report.add(key, "A stop needs a title, a challenge, and either a level or a deal.")
            return None
        before = len(report.found)
        if not (
            challenge := read_value(_CHALLENGE, given["challenge"], (*key, "challenge"), report)
        ):
            return None
        values = read_table(schema.CHALLENGES[challenge], given, key, report)
        values["settings"] = read_settings(values.get("settings", {}), (*key, "settings"), report)
        if len(report.found) > before or not (level := self._level(values)):
            return None
        names = [values.get("learner", DEFAULT_LEARNER.name), *values.get("learners", ())]
        entrants = [self._entrant(name, values["settings"], level) for name in dict.fromkeys(names)]
        learners, judged_on = [each for each in entrants if each], self._judged_on(values, level)
        if len(report.found) > before or not judged_on:
            return None
        plain = {name: value for name, value in values.items() if name not in _LOOKED_UP}
        stop = Stop(
            campaign,
            level=level,
            judged_on=judged_on,
            entrant=learners[0],
            learners=learners,
            **plain,
        )
        self._check(stop, values["settings"])
        return stop

    def _level(self, values: Mapping[str, Any]) -> Level | None:
        if values.get("deal"):
            return build_level(Deal(values["deal"], 0).source())
        return self._levels.named(values["level"], (*self._key, "level"))

    def _judged_on(self, values: Mapping[str, Any], level: Level) -> Level | None:
        if not values.get("judged_on"):
            return level
        other = self._levels.named(values["judged_on"], key := (*self._key, "judged_on"))
        if other and shape_of(other.world) != shape_of(level.world):
            self._report.add(
                key, "judged_on must be the same map as level, apart from its rewards."
            )
        return other

    def _entrant(self, name: str, settings: Settings, level: Level) -> Entrant | None:
        """Of the `settings`, it takes those that it has."""
        try:
            check_suited(learner := find_learner(name), level.world)
        except HatterError as error:
            self._report.add((*self._key, "learner"), str(error))
            return None
        racer = usual_racer(learner, level)
        racer.settings.update({k: v for k, v in settings.items() if k in learner.settings})
        return racer

    def _check(self, stop: Stop, settings: Settings) -> None:
        taken = {name: None for each in stop.learners for name in each.settings}
        for key, names in ("settings", settings), ("tune", stop.tune):
            for name in (name for name in names if name not in taken):
                advice = did_you_mean(name[:50], taken) or f" There are {listed(taken)}."
                self._report.add((*self._key, key), f"No learner here has {shown(name)}.{advice}")
        if stop.level.world.simulator and stop.challenge not in ("stars", "coach"):
            self._report.add(
                (*self._key, "challenge"), "On a simulated level it must be stars or coach."
            )
        if stop.challenge == "blind" and not can_play_blind(stop.entrant.learner):
            self._report.add(
                (*self._key, "learner"), "A planner is given the rules, so it cannot play blind."
            )
        if stop.challenge == "coach" and len(stop.learners) == 1 and not stop.tune:
            self._report.add(self._key, "A coach needs something to choose: add learners or tune.")
        if len(stop.rewards) > 9:
            self._report.add(
                (*self._key, "rewards"), "Give nine rewards at most, one for each key."
            )
