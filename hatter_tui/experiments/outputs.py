"""A command's output files. Each may replace an earlier one of its own kind, and nothing else."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from hatter_tui.errors import HatterError
from hatter_tui.files import check_can_write, real_path, replacing


class FileKind(NamedTuple):
    name: str
    recognises: Callable[[Path], bool]


def table_kind(*headers: Sequence[str]) -> FileKind:
    lines = [",".join(header) for header in headers]

    def recognises(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.readline(max(map(len, lines)) + 1).rstrip("\n") in lines

    return FileKind(f"a table with the header {lines[0]}", recognises)


def check_output(path: Path, kind: FileKind, force: bool = False) -> None:
    """Fails before the work, not after it."""
    check_can_write(path)
    if not force and path.is_file() and path.stat().st_size and not kind.recognises(path):
        raise HatterError(
            f"{path} is not {kind.name}, so it is left as it is. "
            "Choose another name, or replace it with --force (from Python, force=True)."
        )


def check_outputs(outputs: Iterable[tuple[Path | None, FileKind]], force: bool) -> None:
    """Those that were asked for have a path."""
    given = [(path, kind) for path, kind in outputs if path]
    if len({os.path.normcase(real_path(path)) for path, _ in given}) < len(given):
        raise HatterError(
            f"Two outputs would both go to {given[0][0]}. Give each a name of its own."
        )
    for path, kind in given:
        check_output(path, kind, force)


def as_text(label: str) -> str:
    """So that no spreadsheet takes it for a formula."""
    return f"'{label}" if label.startswith(("=", "+", "-", "@")) else label


@contextmanager
def csv_file(path: Path, header: Iterable[str]) -> Iterator[Any]:
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="", write_through=True)
        try:
            writer = csv.writer(text, lineterminator="\n")
            writer.writerow(header)
            yield writer
        finally:
            text.detach()
