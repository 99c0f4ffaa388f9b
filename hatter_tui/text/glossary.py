"""The glossary, read from its page of the manual, so that the help and the page are one text."""

import re
from functools import cache

from hatter_tui.files import GLOSSARY

WORDS = "Words"  # the section that every help ends with


@cache
def glossary() -> dict[str, dict[str, str]]:
    """By section, each term with its explanation."""
    _, *parts = re.split(r"(?m)^## (.*)$", GLOSSARY.read_text("utf-8"))
    return {
        section: {
            term: " ".join(words.replace("`", "").replace("\\", "").split())
            for term, words in re.findall(r"(?ms)^\*\*(.+?)\.\*\* (.+?)(?:\n\n|\Z)", text)
        }
        for section, text in zip(parts[::2], parts[1::2], strict=True)
    }


def explanation(term: str) -> str:
    return next(section[term] for section in glossary().values() if term in section)
