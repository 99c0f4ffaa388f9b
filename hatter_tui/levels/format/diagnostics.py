"""A level's mistakes and warnings, each with its line."""

import json
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from hatter_tui.errors import HatterError
from hatter_tui.levels.format.scanner import Key, Locator
from hatter_tui.levels.format.source import Source
from hatter_tui.text.printable import printable, printable_lines

MOST_PROBLEMS = 500
Homes: TypeAlias = Sequence[tuple[Container[str], str]]  # keys, and where in a file they belong


@dataclass(frozen=True)
class Problem:
    line: int  # from 1
    message: str
    warning: bool = False
    cell: tuple[int, int] | None = None  # (row, column) on the map
    key: Key = ()  # such as ("rooms", "hall", "machines", "pull", 0, "to")
    example: str = ""  # lines to paste, where there is room to show them

    def describe(self, file: str) -> str:
        words = f"{file}:{self.line}: {'warning: ' if self.warning else ''}{self.message}"
        return f"{words}\n{self.example}" if self.example else words


class LevelError(HatterError):
    def __init__(self, file: str, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(problem.describe(file) for problem in problems))
        self.file = file
        self.problems = list(problems)


class Report:
    """Gathers the problems of one level. Lines are looked up only if there are any."""

    def __init__(self, source: Source, path: Path | None, homes: Homes = ()) -> None:
        self.source, self.homes = source, homes
        self.file = file_label(source, path)
        self.found: list[Problem] = []

    def add(
        self,
        key: Key,
        message: str,
        *,
        cell: tuple[int, int] | None = None,
        line: int = 0,
        warning: bool = False,
        example: str = "",
    ) -> None:
        shown_lines = printable_lines(example)
        self.found.append(Problem(line, printable(message), warning, cell, key, shown_lines))
        if len(self.found) == MOST_PROBLEMS and not warning:
            raise self.error(f"Checking stopped after {MOST_PROBLEMS} mistakes. Mend these first.")

    def located(self) -> list[Problem]:
        if not self.found:
            return []
        unplaced = [each for each in self.found if not each.line]
        rows = [(*each.key, each.cell[0]) for each in unplaced if each.cell]  # of a listed map
        locator = Locator(self.source, [*rows, *(each.key for each in unplaced)])
        problems = (
            replace(each, line=each.line or locator.line(each.key, each.cell))
            for each in self.found
        )
        return sorted(problems, key=lambda problem: problem.line)

    def error(self, last_word: str = "") -> LevelError:
        problems = self.located()
        if last_word:
            problems.append(Problem(problems[-1].line, last_word))
        return LevelError(self.file, problems)

    def fatal(self, key: Key, message: str, line: int = 0) -> LevelError:
        """The error to raise for a mistake past which nothing more can be checked."""
        self.add(key, message, line=line)
        return self.error()

    def stop_if_wrong(self, *under: str) -> None:
        """Raises if there is a mistake: anywhere, or in the syntax or under these keys."""
        if any(not (under and each.key) or each.key[0] in under for each in self.found):
            raise self.error()


def file_label(source: Source, path: Path | None) -> str:
    if source.kind == "gym":
        return printable(f"gym:{source.text}")
    if source.kind == "arrays":
        return printable(str(path or source.stem))
    return printable(str(path or f"{source.stem}.{source.kind}"))


def shown(value: object) -> str:
    """A value much as the file has it, and short."""
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        return "a list" if value else "an empty list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this long"
    invisible = isinstance(value, str) and len(value) == 1 and not value.isprintable()
    text = (
        json.dumps(value, ensure_ascii=invisible) if isinstance(value, str | bool) else str(value)
    )
    return text if len(text) <= 60 else f"{text[:57]}..."


def listed(words: Iterable[str], most: int = 12) -> str:
    every = list(words)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest
