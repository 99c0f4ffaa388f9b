"""Each key means one thing on every screen. In the editor, letters are tools and tiles."""

import re
from collections import defaultdict

from hatter_tui.ui.base.commands import character_of
from tests.ui.driving import screen_classes

# What a key means, as a pattern that its help must match wherever it is bound.
MEANINGS = {
    "a": "lab",
    "A": "all panels",
    "b": "solved.* policy drive",
    "B": "blind",
    "c": "race learners",
    "C": "campaign",
    "d": "duel",
    "D": "fresh casino|next seed",
    "e": "edit",
    "E": "edits that were never saved",
    "f": "finish|fit the data|skip to the result",
    "F": "run n episodes",
    "g": "greedy",
    "G": "continue the last game",
    "h": "hint",
    "i": "inspect",
    "I": "improve",
    "j": "next (level|stop)",
    "k": "next feature",
    "K": "feature before",
    "l": "learner|settings",
    "L": "lessons",
    "m": "next method",
    "M": "100 seeds",
    "n": "one |next iteration",
    "N": "new level",
    "o": "another level",
    "O": "open a file",
    "p": "pause",
    "P": "whose policy|choose the data",
    "q": "quit",
    "r": "again|restart|afresh",
    "R": "fresh learner",
    "s": "saves",
    "S": "save as",
    "t": "theme",
    "T": "turn by turn",
    "u": "rewind one step|take back|iteration before",
    "U": "forward again",
    "v": "view|greedy paths|your walk",
    "V": "view|greedy paths",
    "w": "review",
    "W": "measure",
    "X": "export",
    "/": "find",
    "x": "peek|cards over|best policy",
    "y": "copy",
    "Y": "items held",
    "z": "zoom out",
    "Z": "zoom in",
    "+": "faster",
    "=": "faster",
    "-": "slower",
    ">": "more|longer|add|twice",
    "<": "less|fewer|shorter|drop|half",
    "[": "earlier|before",
    "]": "later|next",
    "#": "number of seeds",
    "?": "help",
    ":": "search",
}


def test_each_key_has_one_meaning():
    found = defaultdict(set)
    for screen in screen_classes():
        for command in screen.KEYS if screen.__name__ != "EditorScreen" else ():
            for key in map(character_of, command.keys.split(",")):
                if key and not key.isdigit():
                    found[key].add(command.help.lower())
    assert found.keys() == MEANINGS.keys()
    assert [
        (k, h) for k, helps in found.items() for h in helps if not re.search(MEANINGS[k], h)
    ] == []
