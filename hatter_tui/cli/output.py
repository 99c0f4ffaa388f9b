"""What commands print: strict JSON, and a progress bar for long work."""

import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

import click
import msgspec

from hatter_tui.text.ascii import shows_unicode

PATIENCE = 0.5  # seconds of work before a progress bar is worth drawing


def reserve_stdout(context: click.Context, _: click.Parameter, as_json: bool) -> bool:
    """With --json, whatever else is printed, as by a student's rule, goes to standard error."""
    if as_json:
        context.meta["stdout"] = sys.stdout
        context.with_resource(redirect_stdout(sys.stderr))
    return as_json


def print_json(report: dict[str, Any]) -> None:
    """Arrays become lists, and whatever is not finite becomes null."""
    text = msgspec.json.encode(report, enc_hook=lambda array: array.tolist())
    click.echo(text, click.get_current_context().meta["stdout"])


def fill_terminal(text: str) -> str:
    return textwrap.fill(text, min(100, max(40, shutil.get_terminal_size().columns)))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. It draws on standard error, if a terminal."""
    began, ticks = time.monotonic(), 1000
    with ExitStack() as stack:
        bar: Any = None

        def show(share: float) -> None:
            nonlocal bar
            if bar is None and sys.stderr.isatty() and time.monotonic() - began > PATIENCE:
                bar = stack.enter_context(
                    click.progressbar(length=ticks, label=label, file=sys.stderr)
                )
            if bar is not None:
                bar.update(int(share * ticks) - bar.pos)

        yield show


def is_plain() -> bool:
    """Whether to print ASCII only."""
    return asked_for_ascii() or not shows_unicode(sys.stdout)


def asked_for_ascii() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and any(c.params.get("ascii_only") for c in (context, context.find_root())))


def open_app(first: Any = None, **options: Any) -> None:
    """With the arguments of `HatterApp`."""
    from hatter_tui.ui import app

    app.run_app(app.HatterApp(first, ascii_only=asked_for_ascii(), **options))
