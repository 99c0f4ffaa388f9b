"""Experience as a CSV file: a row for each step."""

import csv
import io
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np

from hatter_tui.engine.experience import Experience, breaks_in
from hatter_tui.errors import HatterError
from hatter_tui.experiments.csv_cells import Names, Numbers, folded, quoted, truth
from hatter_tui.experiments.outputs import check_output, table_kind
from hatter_tui.files import check_allowed, replacing
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import AnyLevel, as_level
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.simulator import AFTER, BEFORE

COLUMNS = ("state", "action", "reward", "next_state", "ended")
STEP_COLUMNS = COLUMNS[:4]  # those that a file must have
DELIMITERS = ",;\t|"
LINES_BEFORE_HEADER = 100
LONGEST_LINE = 100_000
MOST_MISTAKES = 10
REMEMBERED = 50_000  # distinct cells whose meaning is kept
ROWS_AT_ONCE = 50_000

_NOWHERE = ("", "-", "end", "terminal", "none", "null", "nan", "na", "n/a")
# Where a file has several of a column's names, the first counts.
_OTHER_NAMES = {
    "state": "s obs observation states observations current_state s_t",
    "action": "a act actions a_t",
    "reward": "r rew rewards r_t",
    "next_state": "sp s' next_obs next_observation next_states next_observations next_s s_next "
    "state_next obs_next new_state new_obs s_prime sprime s2 ns s_t+1 s_tp1",
    "ended": "terminated terminations terminal terminals is_terminal done dones",
    "truncated": "truncations timeout timeouts",
}


def columns_of(world: World) -> Sequence[str]:
    """A simulated world has a column for each variable, in place of one for the state."""
    if not world.simulator:
        return COLUMNS
    names = [each.name for each in world.simulator.variables]
    return [*names, "action", "reward", *(f"next_{name}" for name in names), "ended"]


def write_experience(
    path: Path | str,
    level: AnyLevel,
    chunks: Iterable[Experience] | Experience,
    *,
    force: bool = False,
) -> int:
    """Write the chunks as they come, and count their steps. The file appears only once it is whole.

    Without `force` it replaces only an earlier file of experience.
    """
    world = as_level(level).world
    chunks = [chunks] if isinstance(chunks, Experience) else chunks
    check_output(Path(path), table_kind(columns_of(world)), force)

    @cache
    def name(state: int) -> str:
        return "" if state == world.end else _csv_cell(world.state_names[state])

    @cache
    def actions(state: int) -> Sequence[str]:
        return cells(tuple(world.action_names[state]))

    cells = cache(lambda names: [_csv_cell(each) for each in names])

    def places(states: Ints, points: Floats) -> Iterator[str]:
        if not world.simulator:
            return map(name, states.tolist())
        return (",".join(map(_numeral, point)) for point in points.tolist())

    with replacing(Path(path)) as stream:
        stream.write(f"{','.join(columns_of(world))}\n".encode())
        steps = 0
        for chunk in chunks:
            steps += len(chunk.state)
            for begin in range(0, len(chunk.state), ROWS_AT_ONCE):
                rows = slice(begin, begin + ROWS_AT_ONCE)
                columns = (column[rows].tolist() for column in chunk[:4])
                heres = places(chunk.state[rows], chunk.points[rows, BEFORE])
                theres = places(chunk.next_state[rows], chunk.points[rows, AFTER])
                lines = (
                    f"{here},{actions(state)[action]},{_numeral(reward)},"
                    f"{there},{'true' if after == world.end else 'false'}\n"
                    for state, action, reward, after, here, there in zip(
                        *columns, heres, theres, strict=True
                    )
                )
                stream.write("".join(lines).encode())
    return steps


def _numeral(number: float) -> str:
    return repr(number).removesuffix(".0")


def _csv_cell(text: str) -> str:
    if text.isalnum():
        return text
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([text])
    return line.getvalue()


def read_experience(path: Path | str, level: AnyLevel) -> Experience:
    """The steps of a file. Play is taken to be cut wherever the next row starts elsewhere."""
    path, level = Path(path), as_level(level)
    columns = columns_of(level.world) if level.world.simulator else STEP_COLUMNS
    with opened_log(path, columns) as (header, lines):
        reader = _PointReader if level.world.simulator else _StateReader
        return reader(path, header, level).read(lines)


@contextmanager
def opened_log(path: Path, columns: Sequence[str]) -> Iterator[tuple["Header", Iterator[str]]]:
    """The header, which has these columns, and the lines under it."""
    check_allowed(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as stream:
            lines = _lines(stream, path)
            yield _find_header(lines, path, columns), lines
    except OSError as error:
        raise HatterError(f"Cannot read {path}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise HatterError(f'{path}: this is not UTF-8 text. Save it as "CSV UTF-8".') from error


def _lines(stream: TextIO, path: Path) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise HatterError(f"{path}: a line is longer than {LONGEST_LINE:,} characters.")
        yield line


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]  # as they are typed, but for case and spaces
    places: dict[str, int]  # of the columns that it has, by their names here


def _title(cell: str) -> str:
    words = re.sub(r"[ -]", "_", folded(cell).lstrip("\ufeff# ").replace("’", "'"))
    return re.sub(r"^next_?", "next_", words)


def _places(titles: list[str], columns: Sequence[str]) -> dict[str, int]:
    places = {}
    for column in (*columns, "ended", "truncated"):
        names = (column, *_OTHER_NAMES.get(column, "").split())
        if name := next((name for name in names if name in titles), None):
            places[column] = titles.index(name)
    return places


def _find_header(lines: Iterator[str], path: Path, columns: Sequence[str]) -> Header:
    nearest, missing = Header(1, ",", [], {}), list(columns)
    for number, line in zip(range(1, LINES_BEFORE_HEADER + 1), lines, strict=False):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            titles = [_title(cell) for cell in cells]
            header = Header(number, delimiter, titles, _places(titles, columns))
            absent = [column for column in columns if column not in header.places]
            if not absent:
                used = [titles[at] for at in header.places.values()]
                if twice := [title for title in used if titles.count(title) > 1]:
                    raise HatterError(f'{path}:{number}: two columns are called "{twice[0]}".')
                return header
            if len(absent) < len(missing):
                nearest, missing = header, absent
    what = f'there is no column "{missing[0]}"' if nearest.titles else "there is no header"
    usual = ",".join(dict.fromkeys([*columns, "ended"]))
    raise HatterError(f"{path}:{nearest.line}: {what}. The header is {usual}.")


class _RowReader:
    GIVING_UP = "The rest was not read. Is this the level it was made on?"

    def __init__(self, path: Path, header: Header) -> None:
        self.path, self.header = path, header
        self.numbers, self.actions = Numbers(), cache(Names)
        self.doubts: dict[str, tuple[str, array[int]]] = {}  # by mark: the first, and all rows
        self.reward_at = header.places["reward"]
        self.steps, self.paid = array("i"), array("d")  # each row's whole numbers, and the rest
        flags = [header.places[name] for name in ("ended", "truncated") if name in header.places]
        self.flags_at, self._flags = flags, lru_cache(100)(self._read_flags)

    def _read_flags(self, *cells: str) -> tuple[bool | None, bool]:
        """Whether the episode ended, if the file says, and whether it was cut off."""
        titles, places = self.header.titles, self.header.places
        said = {at: truth(cell, titles[at]) for at, cell in zip(self.flags_at, cells, strict=True)}
        ended, cut = said.get(places.get("ended", -1)), said.get(places.get("truncated", -1), False)
        # "done" is true at a time limit too, where the value of the next state still counts.
        if ended and cut and titles[places["ended"]].startswith("done"):
            return False, True
        return ended, cut

    def _take(self, rows: Any) -> Iterator[HatterError]:
        """Keeps each row, or yields its mistake."""
        raise NotImplementedError

    def _experience(self, steps: Ints, numbers: Floats) -> Experience:
        raise NotImplementedError

    def _action(self, known: Sequence[str], here: str, move: str) -> int:
        names = self.actions(tuple(known))
        if (action := names.find(move)) is None:
            if not move.strip():
                raise HatterError("action is blank.")
            hint = names.suggest(move) or f" It has {', '.join(names.exact)}."
            raise HatterError(f"{here} has no action {quoted(move)}.{hint}")
        return action

    def read(self, lines: Iterator[str]) -> Experience:
        rows = csv.reader(lines, delimiter=self.header.delimiter, skipinitialspace=True)
        mistakes = []
        try:
            for error in self._take(rows):
                mistakes.append(f"{self.path}:{self.header.line + rows.line_num}: {error}")
                if len(mistakes) == MOST_MISTAKES:
                    mistakes.append(self.GIVING_UP)
                    break
        except csv.Error as error:
            line = self.header.line + rows.line_num
            mistakes.append(f"{self.path}:{line}: {error}. Is a quotation mark left open above?")
        if mistakes:
            raise HatterError("\n".join(mistakes))
        return self._experience(np.array(self.steps, np.int32), self._settled(np.array(self.paid)))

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
        if row[self.reward_at].strip().casefold() == self.header.titles[self.reward_at]:
            return all(
                _title(cell) == title for cell, title in zip(row, self.header.titles, strict=False)
            )
        return not "".join(row).strip()

    def _doubt(self, mark: str, what: str, text: str, line: int) -> None:
        if mark not in self.doubts:
            number = text.strip()
            message = (
                f"{self.path}:{line}: {what} {quoted(number)} could have decimals or "
                f"thousands. Write {number}0 or {number.replace(mark, '')}."
            )
            self.doubts[mark] = message, array("q")
        self.doubts[mark][1].append(len(self.paid))

    def _settled(self, rewards: Floats) -> Floats:
        for mark, (message, rows) in self.doubts.items():
            decimal = self.numbers.is_decimal(mark, self.header.delimiter)
            if decimal is None:
                raise HatterError(message)
            if not decimal:
                rewards[rows] = np.round(1000 * rewards[rows])
        return rewards


class StepReader(_RowReader):
    """For a file that names its states."""

    def __init__(self, path: Path, header: Header) -> None:
        super().__init__(path, header)
        self.known_steps: dict[tuple[str, ...], array[int]] = {}
        self.known_rewards: dict[str, float] = {}

    def _step(self, here: str, move: str, there: str, ended: bool | None) -> tuple[int, int, int]:
        """The numbers of the state, the action and the next state."""
        raise NotImplementedError

    def _experience(self, steps: Ints, numbers: Floats) -> Experience:
        state, action, after, cut = steps.reshape(-1, 4).T.copy()
        return Experience(
            state, action, numbers, after, (after != np.append(state[1:], -1)) | (cut != 0)
        )

    def _take(self, rows: Any) -> Iterator[HatterError]:
        """A row of familiar cells costs no call."""
        titles, steps, paid = self.header.titles, self.steps, self.paid
        places = (self.header.places[name] for name in STEP_COLUMNS if name != "reward")
        step_cells = itemgetter(*places, *self.flags_at)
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
        ended, cut = self._flags(*cells[3:])
        step = array("i", (*self._step(cells[0], cells[1], cells[2], ended), cut))
        if len(self.known_steps) < REMEMBERED:
            self.known_steps[cells] = step
        return step

    def _new_reward(self, text: str, line: int) -> float:
        reward, mark = self.numbers.read(text, "the reward")
        if mark:
            self._doubt(mark, "the reward", text, line)
        elif len(self.known_rewards) < REMEMBERED:
            self.known_rewards[text] = reward
        return reward


class _StateReader(StepReader):
    def __init__(self, path: Path, header: Header, level: Level) -> None:
        super().__init__(path, header)
        self.level, self.states = level, Names(level.world.state_names)

    def _experience(self, steps: Ints, numbers: Floats) -> Experience:
        found = super()._experience(steps, numbers)
        return found._replace(cut=found.cut & (found.next_state != self.level.world.end))

    def _step(self, here: str, move: str, there: str, ended: bool | None) -> tuple[int, int, int]:
        world, state = self.level.world, self._state(here, "state")
        action = self._action(world.action_names[state], quoted(here), move)
        if ended is None:  # the file does not say, so the level does
            after, span = self.states.find(there), world.outcome_range(state, action)
            possible = world.next_state[span.start : span.stop].tolist()
            ended = world.end in possible and after not in possible
        if not ended:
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


class _PointReader(_RowReader):
    def __init__(self, path: Path, header: Header, level: Level) -> None:
        super().__init__(path, header)
        self.level = level

    def _take(self, rows: Any) -> Iterator[HatterError]:
        count, actions = self.level.world.n_variables, self.level.world.action_names[0]
        columns = [name for name in columns_of(self.level.world) if name not in ("action", "ended")]
        places = [self.header.places[name] for name in columns]
        action_at = self.header.places["action"]
        for row in rows:
            try:
                if self._is_filler(row := self._fitted(row)):
                    continue
                ended = bool(self._flags(*[row[at] for at in self.flags_at])[0])
                line = self.header.line + rows.line_num
                self.steps.extend((self._action(actions, "This level", row[action_at]), ended))
                for number, (name, at) in enumerate(zip(columns, places, strict=True)):
                    # Where an episode ended is of no use, so it may be left out.
                    lacking = ended and number > count and folded(row[at]) in _NOWHERE
                    value, mark = self.numbers.read(
                        row[places[number - count - 1] if lacking else at], name
                    )
                    if mark:
                        self._doubt(mark, name, row[at], line)
                    self.paid.append(value)
            except HatterError as error:
                yield error

    def _experience(self, steps: Ints, numbers: Floats) -> Experience:
        world, count = self.level.world, self.level.world.n_variables
        assert world.simulator
        (action, ended), table = steps.reshape(-1, 2).T.copy(), numbers.reshape(-1, 2 * count + 1)
        points = np.stack([table[:, :count], table[:, count + 1 :]], axis=1)
        state, after = world.simulator.cells_of(points).T
        if world.simulator.discrete:
            wrong = np.flatnonzero((world.coordinates[state] != points[:, BEFORE]).any(axis=1))
            if len(wrong):
                point = world.simulator.describe(points[wrong[0], BEFORE].tolist())
                raise HatterError(
                    f"{self.path}: step {wrong[0] + 1:,} is in no state of the level: {point}."
                )
        after = np.where(ended, world.end, after)
        cut = breaks_in(state, after, points) & (after != world.end)
        found = Experience(state.copy(), action, table[:, count].copy(), after, cut)
        return found.with_points(points)
