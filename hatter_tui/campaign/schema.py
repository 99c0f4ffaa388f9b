"""Every key of a campaign file, and of each kind of challenge."""

from hatter_tui.game.blind import MOST_STEPS as MOST_BLIND_STEPS
from hatter_tui.game.records import MOST_STARS
from hatter_tui.learners.registry import DEFAULT_LEARNER
from hatter_tui.lessons.schema import TABLE
from hatter_tui.levels.deals import SIZES
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.schema import Field, Table
from hatter_tui.levels.format.value_types import LINE, NUMBER, TEXT

MOST_STOPS, MOST_STEPS, MOST_MOVES = 100, 1_000_000, 1_000
MOST_WORDS = 280  # characters of a text, which then fits under the board at 80x24

_NAMES = value_types.list_of(LINE, 'a list of names in quotes, such as ["sarsa"]')
_WORDS = value_types.ValueType(
    f"text in quotes, of {MOST_WORDS} characters at most",
    {},
    lambda value: (
        words if TEXT.read(value) and len(words := " ".join(value.split())) <= MOST_WORDS else None
    ),
)
CAMPAIGN: Table = {
    "title": Field(LINE, "By default, the file's name."),
    "levels": Field(TABLE, "Levels of the campaign's own, by name.", {}),
    "stop": Field(value_types.list_of(TABLE, "a list of stops, each under [[stop]]"), "In order."),
}
_STOP: Table = {
    "title": Field(LINE, "Its name, by which a win is remembered."),
    "challenge": Field(LINE, "The kind of challenge."),
    "level": Field(LINE, "One of [levels], a built-in level, or a file beside the campaign."),
    "idea": Field(LINE, "What it teaches, in a few words.", ""),
    "aim": Field(LINE, "What wins, in a line. By default, from the keys of its challenge.", ""),
    "text": Field(_WORDS, "Shown while it is played.", ""),
    "hint": Field(_WORDS, "Shown on request.", ""),
    "explain": Field(_WORDS, "Shown once it is won.", ""),
}
_LEARNER: Table = {
    "learner": Field(LINE, "The rival, or the pupil.", DEFAULT_LEARNER.name),
    "settings": Field(TABLE, "Its settings, where not as the level suggests.", {}),
}
_TRIAL: Table = {
    **_STOP,
    **_LEARNER,
    "steps": Field(value_types.whole(0, MOST_STEPS), "That each pupil practises for.", 1_000),
    "target": Field(NUMBER, "The score to reach. By default, within a tenth of par."),
    "seed": Field(value_types.whole(0), "Of the first pupil.", 0),
}
CHALLENGES: dict[str, Table] = {
    "stars": {**_STOP, "stars": Field(value_types.whole(1, MOST_STARS), "To earn.", MOST_STARS)},
    "blind": {
        **_STOP,
        **_LEARNER,
        "deal": Field(value_types.choice(*SIZES), "A fresh one for each try, in place of a level."),
        "steps": Field(value_types.whole(1, MOST_BLIND_STEPS), "For each side.", 0),
    },
    "coach": {
        **_TRIAL,
        "learners": Field(_NAMES, "The others that may be chosen.", ()),
        "tune": Field(_NAMES, "The settings that may be changed.", ()),
        "measure": Field(value_types.choice("greedy", "learning"), "What is scored.", "greedy"),
        "answer": Field(TABLE, "A learner and settings that win."),
    },
    "teach": {
        **_TRIAL,
        "moves": Field(value_types.whole(1, MOST_MOVES), "The most that may be shown.", 20),
        "answer": Field(_NAMES, "Moves that win, by name."),
    },
    "reward": {
        **_TRIAL,
        "rewards": Field(
            value_types.list_of(NUMBER, "a list of numbers"), "To choose from.", (1.0,)
        ),
        "most": Field(value_types.whole(1, 20), "How many may be placed.", 3),
        "judged_on": Field(LINE, "The same map, with the rewards that are really wanted."),
        "answer": Field(
            value_types.list_of(value_types.list_of(NUMBER, ""), "a list of [row, column, reward]"),
            "Rewards that win.",
        ),
    },
}
