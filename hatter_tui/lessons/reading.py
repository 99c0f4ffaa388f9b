"""Reads a lesson file, and gives a checked lesson or all of its mistakes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.lessons import prose, schema
from hatter_tui.lessons.cast import read_cast
from hatter_tui.lessons.claims import RELATIONS, Claim
from hatter_tui.lessons.lesson import Lesson, Page
from hatter_tui.lessons.levels import Levels
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.diagnostics import Report, listed, shown
from hatter_tui.levels.format.document import parse, read_table, read_value
from hatter_tui.levels.format.scanner import Key
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import read_source
from hatter_tui.levels.registry import KINDS
from hatter_tui.text.printable import printable

_RUN = value_types.choice(*schema.EXPERIMENTS)
_AS_GIVEN = ("title", "text", "ask", "choices", "answer", "explain", "run", "view")
_ANY_FACT = "0" * 5  # as wide as most


def load_lesson(path: Path) -> Lesson:
    text = read_source(path).text
    report = Report(Source("toml", text, path.stem), path)
    if len(text) > schema.MOST_BYTES:
        raise report.fatal((), f"A lesson may have {schema.MOST_BYTES:,} characters at most.", 1)
    given = parse(report)
    if "page" not in given and not given.keys().isdisjoint(KINDS):
        raise report.fatal((), 'This is a level, not a lesson. "hatter play" opens it.')
    top = read_table(schema.LESSON, given, (), report)
    if "page" not in given:
        report.add((), "The lesson has no pages. Begin each with a line [[page]].")
    if len(tables := top["page"] or ()) > schema.MOST_PAGES:
        message = f"A lesson may have {schema.MOST_PAGES} pages at most."
        raise report.fatal(("page", schema.MOST_PAGES), message)
    levels = Levels(top["levels"], path.parent, report)
    usual = levels.named(top["level"], ("level",)) if top["level"] else None
    pages: list[Page] = []
    for number, table in enumerate(tables):
        key, level = ("page", number), usual
        if name := value_types.LINE.read(table.get("level")):
            level = levels.named(name, (*key, "level"))
        elif "level" not in table and "level" not in given:
            report.add(key, 'Name a level, as in level = "cliff": here, or at the top of the file.')
        if page := _page(table, level, key, report):
            _check_data(page, pages, key, report)
            pages.append(page)
    report.stop_if_wrong()
    return Lesson(top["title"] or printable(path.stem), top["summary"], top["seed"], pages)


def _page(given: Mapping[str, Any], level: Level | None, key: Key, report: Report) -> Page | None:
    if "run" not in given:
        return _plain_page(given, level, key, report)
    if not (run := read_value(_RUN, given["run"], (*key, "run"), report)):
        return None
    experiment = schema.EXPERIMENTS[run]
    values = read_table(experiment.keys, given, key, report)
    cast = read_cast(run, values["cast"], level, (*key, "cast"), report)
    names = [part.name for part in cast]
    boards = names if values["boards"] is None else values["boards"]
    for name in boards:
        _check_known(name, names, "part", (*key, "boards"), report)
    if not (boards or "runs" in values or values.get("chart")):
        report.add((*key, "boards"), "This page has no chart, so it needs a board.")
    if values.get("runs", 0) * (values.get("episodes") or 0) > schema.MOST_EPISODES:
        message = f"runs × episodes may be {schema.MOST_EPISODES:,} at most."
        report.add((*key, "episodes"), message)
    facts = [f"{name}.{measure}" for name in names[:8] for measure in experiment.measures]
    for name in dict.fromkeys(prose.BLANK.findall(values["explain"])):
        _check_known(name, facts, "fact", (*key, "explain"), report)
    claims = [
        claim
        for number, each in enumerate(values["claims"])
        for claim in _claims(each, facts, (*key, "claims", number), report)
    ]
    _check_question(given, values, key, report)
    _check_words(values, facts, key, report)
    if level is None:
        return None
    _check_exact(run, values, level, key, report)
    return Page(
        level,
        options=values,
        cast=cast,
        boards=boards,
        claims=claims,
        **{name: values[name] for name in _AS_GIVEN},
    )


def _plain_page(
    given: Mapping[str, Any], level: Level | None, key: Key, report: Report
) -> Page | None:
    others = {name for each in schema.EXPERIMENTS.values() for name in each.keys} - {*schema.PAGE}
    if early := [name for name in given if name in others]:
        report.add((*key, early[0]), f"{early[0]} needs an experiment: set run to {_RUN.expects}.")
    keys = {**schema.PAGE, "run": schema.EXPERIMENTS["play"].keys["run"]}
    values = read_table(keys, {k: v for k, v in given.items() if k not in early}, key, report)
    _check_words({"ask": "", "choices": (), "explain": ""} | values, (), key, report)
    if level is None:
        return None
    return Page(level, values["title"], values["text"])


def _claims(
    given: Mapping[str, Any], facts: Sequence[str], key: Key, report: Report
) -> list[Claim]:
    before = len(report.found)
    values = read_table(schema.CLAIM, given, key, report)
    that, relations = values["that"], [name for name in RELATIONS if values[name] is not None]
    if len(report.found) == before and not (that and relations):
        report.add(key, 'A claim is written { that = "sarsa.mean", above = -30 }.')
    if not that or not _check_known(that, facts, "fact", (*key, "that"), report):
        return []
    for relation in relations:
        other, here = values[relation], (*key, relation)
        if that.partition(".")[2] in schema.WORDS:
            if relation != "is" or not isinstance(other, str):
                report.add(here, f'{that} is a word, so claim that it is = "some word".')
            elif "." in other:
                _check_known(other, facts, "fact", here, report)
        elif isinstance(other, str):
            numbers = [name for name in facts if name.partition(".")[2] not in schema.WORDS]
            _check_known(other, numbers, "numerical fact", here, report)
    return [Claim(that, relation, values[relation], values["share"]) for relation in relations]


def _check_known(name: str, known: Sequence[str], noun: str, key: Key, report: Report) -> bool:
    if known and name not in known:
        hint = did_you_mean(name[:50], known) or f" It has {listed(known)}."
        report.add(key, f"This page has no {noun} {shown(name)}.{hint}")
    return name in known


def _check_exact(
    run: str, values: Mapping[str, Any], level: Level, key: Key, report: Report
) -> None:
    """A simulated level has no exact answer to plan with, follow or draw."""
    needs = {
        "run": run in ("solve", "dp", "predict"),
        "policy": values.get("policy") == "optimal",
        "chart": values.get("chart"),
    }
    for name in (name for name, needed in needs.items() if needed):
        try:
            level.world.need_table(f"With {name} = {shown(values[name])}, a page")
        except HatterError as error:
            report.add((*key, name), str(error))


def _check_question(
    given: Mapping[str, Any], values: Mapping[str, Any], key: Key, report: Report
) -> None:
    parts, count = [name for name in ("ask", "choices", "answer") if name in given], 0
    if parts and values["run"] == "play":
        report.add((*key, parts[0]), "Playing is this page's question. Put the task in text.")
    elif 0 < len(parts) < 3:
        report.add((*key, parts[0]), "A question needs all of ask, choices and answer.")
    elif values["choices"] and not 2 <= (count := len(values["choices"])) <= 4:
        report.add((*key, "choices"), f"Give two to four choices, not {count}.")
    elif count and (values["answer"] or 0) > count:
        report.add((*key, "answer"), f"answer must be from 1 to {count}, the number of choices.")


def _check_words(values: Mapping[str, Any], facts: Sequence[str], key: Key, report: Report) -> None:
    def rows(name: str) -> int:
        return len(prose.lines_of(values[name], prose.WIDTH, dict.fromkeys(facts, _ANY_FACT)))

    for name in "text", "ask":
        if found := prose.BLANK.search(values[name]):
            report.add((*key, name), f"{shown(found[0])} is not known yet. Move it to explain.")
    before = rows("text") + rows("ask") + len(values["choices"])
    for name, needed in ("text", before), ("explain", rows("explain") + bool(values["ask"])):
        if needed > prose.ROWS:
            message = f"These words take {needed} lines at 80x24, and {prose.ROWS} fit."
            report.add((*key, name), f"{message} Shorten them, or split the page.")
    if any(len(prose.lines_of(each, prose.WIDTH - 6)) > 1 for each in values["choices"]):
        report.add((*key, "choices"), f"A choice must fit in {prose.WIDTH - 6} columns.")


def _check_data(page: Page, earlier: Sequence[Page], key: Key, report: Report) -> None:
    played = any(each.run == "play" and each.level is page.level for each in earlier)
    if page.options.get("policy") == "yours" and not played:
        message = '"yours" needs an earlier page with run = "play" on the same level.'
        report.add((*key, "policy"), message)
