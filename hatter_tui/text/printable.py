"""Text from files, made safe for a terminal."""

import re

# Control characters but tab and newline, those that reorder or break lines, and undecoded bytes.
CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_NOT_IN_A_LINE = re.compile(f"{CONTROL.pattern}|[\t\n]")


def printable(text: str) -> str:
    """One line, in which whatever a terminal would obey is spelt out."""
    return _NOT_IN_A_LINE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
