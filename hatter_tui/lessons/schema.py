"""Every key of a lesson file, and the facts that each kind of experiment finds."""

from typing import NamedTuple

from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import LINE, NUMBER, PROBABILITY, TEXT

MOST_BYTES = 200_000
MOST_PAGES = 50
MOST_PARTS = 4
MOST_STATES = 2_500
MOST_COLLECTED = 100_000  # steps
MOST_EPISODES = 2_000_000  # for one part, over all its runs

TABLE = value_types.instance(dict, "a table", {})
_NAMES = value_types.ValueType(
    'a list of names, such as ["sarsa"]',
    {},
    lambda value: value if value == [] else value_types.list_of(LINE, "").read(value),
)

LESSON: Table = {
    "title": Field(LINE, "By default, the file's name."),
    "summary": Field(TEXT, "A line for the list of lessons.", ""),
    "seed": Field(value_types.whole(0), "Of every run.", 0),
    "level": Field(LINE, "The level of pages that name none."),
    "levels": Field(TABLE, "Levels of the lesson's own, by name.", {}),
    "page": Field(value_types.list_of(TABLE, "a list of pages, each under [[page]]"), "In order."),
}

PAGE: Table = {
    "title": Field(LINE, "The heading.", ""),
    "level": Field(LINE, "One of [levels], a built-in level, or a file beside the lesson."),
    "text": Field(TEXT, "Shown before the run.", ""),
}

_OTHER = value_types.either("a number, or a fact or a word in quotes", NUMBER, LINE)
CLAIM: Table = {
    "that": Field(LINE, "A fact."),
    **{name: Field(_OTHER, "") for name in ("is", "above", "below", "at_least", "at_most")},
    "share": Field(PROBABILITY, "Of seeds on which it must hold.", 0.9),
}

_LABEL: Table = {"label": Field(LINE, "Its name on screen.")}
METHOD: Table = {**_LABEL, "method": Field(LINE, "By default, the part's own name.")}
PLAN: Table = {
    **_LABEL,
    "gamma": Field(PROBABILITY, "The discount that it plans with."),
    "epsilon": Field(PROBABILITY, "The chance of a random move that it allows for.", 0.0),
}

_EPSILON: Table = {"epsilon": Field(PROBABILITY, "Chance of a random move instead.", 0.0)}
_RUNS: Table = {
    "episodes": Field(value_types.whole(1, 100_000), "In each run.", 500),
    "runs": Field(
        value_types.whole(1, 200), "Seeds that are averaged. The board shows the first.", 20
    ),
}


def _policy(default: str, *others: str) -> Table:
    return {
        "policy": Field(value_types.choice(default, *others), "Who moves.", default),
        **_EPSILON,
    }


def _page(view: str, *own: Table) -> Table:
    return {
        **PAGE,
        "run": Field(LINE, "The kind of experiment."),
        "ask": Field(TEXT, "The question.", ""),
        "choices": Field(
            value_types.list_of(LINE, "a list of texts in quotes"), "Two to four.", ()
        ),
        "answer": Field(value_types.whole(1, 4), "The right choice, from 1."),
        "explain": Field(TEXT, "Shown after the run, with each {name.measure} filled in.", ""),
        "claims": Field(value_types.list_of(TABLE, "a list such as [{ that = ... }]"), "", ()),
        "cast": Field(TABLE, "What is run, by name."),
        "boards": Field(_NAMES, "The parts that get a board. By default, all."),
        "view": Field(value_types.choice("arrows", "values", "q", "route"), "Of the boards.", view),
        **{name: field for table in own for name, field in table.items()},
    }


class ExperimentKind(NamedTuple):
    keys: Table
    measures: tuple[str, ...]
    cast: tuple[str, ...] = ()  # if the page gives none


EXPERIMENTS = {
    "play": ExperimentKind(
        _page("arrows", _policy("optimal", "random")), ("score", "steps", "par"), ("you",)
    ),
    "solve": ExperimentKind(
        _page("arrows", _EPSILON), ("value", "score", "first", "steps"), ("best",)
    ),
    "dp": ExperimentKind(_page("values"), ("value", "sweeps", "backups", "improvements")),
    "train": ExperimentKind(
        _page(
            "arrows",
            _RUNS,
            {"watch": Field(value_types.whole(0, 200), "Steps shown one by one.", 0)},
        ),
        ("mean", "lately", "falls", "value", "typical", "optimal", "best", "weights", "coverage"),
    ),
    "predict": ExperimentKind(
        _page("values", _RUNS, _policy("random", "optimal")), ("error", "bias", "deviation")
    ),
    "fit": ExperimentKind(
        _page(
            "arrows",
            _policy("random", "optimal", "yours"),
            {
                "steps": Field(value_types.whole(1, MOST_COLLECTED), "To collect.", 2_000),
                "episodes": Field(
                    value_types.whole(1, MOST_COLLECTED), "To collect, in place of steps."
                ),
                "chart": Field(value_types.FLAG, "Draw the values, state by state.", False),
            },
        ),
        ("value", "best", "played", "samples", "coverage", "iterations", "status"),
    ),
}
SHARES = ("optimal", "coverage")  # written as percentages
WORDS = ("first", "status")  # not numbers
