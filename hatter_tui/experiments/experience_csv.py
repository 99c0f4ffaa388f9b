"""Experience as a CSV file: a row for each step."""

import csv
import io
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.errors import HatterError
from hatter_tui.experiments.csv_cells import Names, Rewards, folded, quoted, truth
from hatter_tui.experiments.outputs import check_output, table_kind
from hatter_tui.files import check_allowed, replacing
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import AnyLevel, as_level
from hatter_tui.world import Floats

COLUMNS = ("state", "action", "reward", "next_state", "ended")
DELIMITERS = ",;\t|"
LINES_BEFORE_HEADER = 100
LONGEST_LINE = 100_000
MOST_MISTAKES = 10
REMEMBERED = 50_000  # distinct cells whose meaning is kept
ROWS_AT_ONCE = 50_000

_NOWHERE = ("", "-", "end", "terminal", "none", "null", "nan", "na", "n/a")


def write_experience(
    path: Path | str,
    level: AnyLevel,
    chunks: Iterable[Experience] | Experience,
    *,
    force: bool = False,
) -> None:
    """Write the chunks as they come. The file appears only once it is whole.

    Without `force` it replaces only an earlier file of experience.
    """
    world = as_level(level).world
    chunks = [chunks] if isinstance(chunks, Experience) else chunks
    check_output(Path(path), table_kind(COLUMNS), force)

    @cache
    def name(state: int) -> str:
        return "" if state == world.end else _csv_cell(world.state_names[state])

    @cache
    def actions(state: int) -> Sequence[str]:
        return cells(tuple(world.action_names[state]))

    cells = cache(lambda names: [_csv_cell(each) for each in names])
    with replacing(Path(path)) as stream:
        stream.write(f"{','.join(COLUMNS)}\n".encode())
        for chunk in chunks:
            for begin in range(0, len(chunk.state), ROWS_AT_ONCE):
                columns = (column[begin : begin + ROWS_AT_ONCE].tolist() for column in chunk[:4])
                lines = (
                    f"{name(state)},{actions(state)[action]},{repr(reward).removesuffix('.0')},"
                    f"{name(after)},{'true' if after == world.end else 'false'}\n"
                    for state, action, reward, after in zip(*columns, strict=True)
                )
                stream.write("".join(lines).encode())


def _csv_cell(text: str) -> str:
    if text.isalnum():
        return text
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([text])
    return line.getvalue()


def read_experience(path: Path | str, level: AnyLevel) -> Experience:
    """The steps of a file. Play is taken to be cut wherever the next row starts elsewhere."""
    path, level = Path(path), as_level(level)
    check_allowed(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            lines = _lines(stream, path)
            return _RowReader(path, level, _find_header(lines, path)).read(lines)
    except OSError as error:
        raise HatterError(f"Cannot read {path}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise HatterError(f'{path}: this is not UTF-8 text. Save it as "CSV UTF-8".') from error


def _lines(stream: TextIO, path: Path) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise HatterError(f"{path}: a line is longer than {LONGEST_LINE:,} characters.")
        yield line


class _Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]


def _title(cell: str) -> str:
    return re.sub(r"next[ -]?state", "next_state", folded(cell).lstrip("\ufeff# "))


def _find_header(lines: Iterator[str], path: Path) -> _Header:
    nearest, missing = _Header(1, ",", []), list(COLUMNS)
    for number, line in zip(range(1, LINES_BEFORE_HEADER + 1), lines, strict=False):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            header = _Header(number, delimiter, [_title(cell) for cell in cells])
            absent = [column for column in COLUMNS if column not in header.titles]
            if not absent:
                if twice := [column for column in COLUMNS if header.titles.count(column) > 1]:
                    raise HatterError(f'{path}:{number}: two columns are called "{twice[0]}".')
                return header
            if len(absent) < len(missing):
                nearest, missing = header, absent
    what = f'there is no column "{missing[0]}"' if nearest.titles else "there is no header"
    raise HatterError(f"{path}:{nearest.line}: {what}. The header is {','.join(COLUMNS)}.")


class _RowReader:
    def __init__(self, path: Path, level: Level, header: _Header) -> None:
        self.path, self.level, self.header = path, level, header
        self.states, self.rewards = Names(level.world.state_names), Rewards()
        self.actions = cache(Names)
        self.doubts: dict[str, tuple[str, array[int]]] = {}  # by mark: the first, and all rows
        self.reward_at = header.titles.index("reward")
        self.known_steps: dict[tuple[str, ...], array[int]] = {}
        self.known_rewards: dict[str, float] = {}
        self.steps, self.paid = array("i"), array("d")

    def read(self, lines: Iterator[str]) -> Experience:
        rows = csv.reader(lines, delimiter=self.header.delimiter, skipinitialspace=True)
        mistakes = []
        try:
            for error in self._take(rows):
                mistakes.append(f"{self.path}:{self.header.line + rows.line_num}: {error}")
                if len(mistakes) == MOST_MISTAKES:
                    mistakes.append("The rest was not read. Is this the level it was made on?")
                    break
        except csv.Error as error:
            line = self.header.line + rows.line_num
            mistakes.append(f"{self.path}:{line}: {error}. Is a quotation mark left open above?")
        if mistakes:
            raise HatterError("\n".join(mistakes))
        state, action, after = np.array(self.steps, dtype=np.int32).reshape(-1, 3).T.copy()
        cut = (after != np.append(state[1:], -1)) & (after != self.level.world.end)
        return Experience(state, action, self._settled(np.array(self.paid)), after, cut)

    def _take(self, rows: Any) -> Iterator[HatterError]:
        """Keeps each row, or yields its mistake. A row of familiar cells costs no call."""
        titles, steps, paid = self.header.titles, self.steps, self.paid
        step_cells = itemgetter(*(titles.index(name) for name in COLUMNS if name != "reward"))
        known_steps, known_rewards = self.known_steps, self.known_rewards
        width, reward_at = len(titles), self.reward_at
        for row in rows:
            try:
                if len(row) != width:
                    row = self._fitted(row)
                if (step := known_steps.get(cells := step_cells(row))) is None:
                    if self._is_filler(row):
                        continue
                    step = self._new_step(cells)
                if (reward := known_rewards.get(row[reward_at])) is None:
                    reward = self._new_reward(row[reward_at], self.header.line + rows.line_num)
                steps += step
                paid.append(reward)
            except HatterError as error:
                yield error

    def _new_step(self, cells: tuple[str, ...]) -> "array[int]":
        step = array("i", self._step(*cells))
        if len(self.known_steps) < REMEMBERED:
            self.known_steps[cells] = step
        return step

    def _new_reward(self, text: str, line: int) -> float:
        reward, mark = self.rewards.read(text)
        if mark:
            self._doubt(mark, text, line, len(self.paid))
        elif len(self.known_rewards) < REMEMBERED:
            self.known_rewards[text] = reward
        return reward

    def _fitted(self, row: list[str]) -> list[str]:
        width = len(self.header.titles)
        if "".join(row[width:]).strip():
            raise HatterError(
                f"this row has {len(row)} cells, and the header has {width}. "
                "If a number has a decimal comma, put it in quotes or use a point."
            )
        return row + [""] * (width - len(row))

    def _is_filler(self, row: list[str]) -> bool:
        """A blank row, or the header again where two files were joined."""
        if row[self.reward_at].strip().casefold() == "reward":
            return all(
                _title(cell) == title for cell, title in zip(row, self.header.titles, strict=False)
            )
        return not "".join(row).strip()

    def _step(self, here: str, move: str, there: str, ended: str) -> tuple[int, int, int]:
        world, state = self.level.world, self._state(here, "state")
        names = self.actions(tuple(world.action_names[state]))
        if (action := names.find(move)) is None:
            if not move.strip():
                raise HatterError("action is blank.")
            hint = names.suggest(move) or f" It has {', '.join(names.exact)}."
            raise HatterError(f"{quoted(here)} has no action {quoted(move)}.{hint}")
        if not truth(ended):
            return state, action, self._state(there, "next_state")
        if not self._is_final(folded(there)):
            self._state(there, "next_state")
        return state, action, world.end

    def _state(self, text: str, column: str) -> int:
        if (state := self.states.find(text)) is not None:
            return state
        if not text.strip():
            raise HatterError(f"{column} is blank.")
        hint = self.states.suggest(text)
        if column == "next_state" and self._is_final(folded(text)):
            hint = " If the episode ended there, ended must be true."
        raise HatterError(f"the level has no state {quoted(text)}.{hint}")

    def _is_final(self, name: str) -> bool:
        """Whether an episode could end here, though nobody acts from it."""
        numbered = self.level.source.kind == "gym" and name.isdigit()
        return numbered or name in _NOWHERE or self.level.layout.names_an_ending(name)

    def _doubt(self, mark: str, text: str, line: int, row: int) -> None:
        if mark not in self.doubts:
            number = text.strip()
            message = (
                f"{self.path}:{line}: the reward {quoted(number)} could have decimals or "
                f"thousands. Write {number}0 or {number.replace(mark, '')}."
            )
            self.doubts[mark] = message, array("q")
        self.doubts[mark][1].append(row)

    def _settled(self, rewards: Floats) -> Floats:
        for mark, (message, rows) in self.doubts.items():
            decimal = self.rewards.is_decimal(mark, self.header.delimiter)
            if decimal is None:
                raise HatterError(message)
            if not decimal:
                rewards[rows] = np.round(1000 * rewards[rows])
        return rewards
