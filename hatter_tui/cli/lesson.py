"""`hatter lesson`: opens, lists or checks lessons."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hatter_tui.cli.options import json_flag, was_given
from hatter_tui.cli.output import open_app, print_json, progress_bar
from hatter_tui.errors import HatterError
from hatter_tui.lessons.catalogue import find_lesson, lesson_catalogue, user_lessons
from hatter_tui.lessons.prose import format_fact
from hatter_tui.text.printable import printable

if TYPE_CHECKING:
    from hatter_tui.lessons.checking import CheckedPage


@click.command("lesson")
@click.argument("name", metavar="[NAME|FILE]", required=False)
@click.option("--list", "listing", is_flag=True, help="List the lessons.")
@click.option("--check", is_flag=True, help="Run it with no terminal, and test its claims.")
@click.option(
    "--seeds",
    type=click.IntRange(0, 1000),
    default=20,
    show_default=True,
    help="With --check: how many seeds to try besides its own.",
)
@json_flag
def command(name: str | None, listing: bool, check: bool, seeds: int, as_json: bool) -> None:
    """With no name it opens the tour, or lists it if there is no terminal.

    --check exits with 1 if a claim does not hold, and with 2 if the file has a mistake."""
    if not check and (was_given("seeds") or (name and as_json)):
        raise HatterError("Add --check: an open lesson takes no --seeds and prints no JSON.")
    if (check and not name) or (listing and name):
        raise HatterError("--check needs the name or file of a lesson, and --list takes none.")
    if name and check:
        _check(find_lesson(name), seeds, as_json)
    elif name or not (listing or as_json or not sys.stdout.isatty()):
        _open(find_lesson(name) if name else None)
    else:
        _list(as_json)


def _open(path: Path | None) -> None:
    from hatter_tui.lessons.reading import load_lesson

    open_app(("lessons", (path, load_lesson(path)) if path else None))


def _list(as_json: bool) -> None:
    entries, folder = lesson_catalogue(), printable(str(user_lessons()))
    if as_json:
        lessons = [
            {"key": printable(entry.key), "title": entry.name, "summary": entry.description}
            | {"path": printable(str(entry.path)), "builtin": entry.builtin}
            for entry in entries
        ]
        print_json({"lessons": lessons, "folder": folder})
        return
    for number, entry in enumerate(entries, 1):
        key = click.style(printable(entry.key).ljust(16), bold=True)
        click.echo(f"{number if entry.builtin else '':>2}  {key}  {entry.name}")
    click.echo(f"\nTake one with: hatter lesson NAME\nYour own lessons go in {folder}")


def _check(path: Path, seeds: int, as_json: bool) -> None:
    from hatter_tui.lessons.checking import check_lesson
    from hatter_tui.lessons.reading import load_lesson

    lesson = load_lesson(path)
    with progress_bar("Checking") as progress:
        pages = check_lesson(lesson, seeds, progress)
    verdicts = [verdict.holds for page in pages for verdict in page.verdicts]
    if as_json:
        reports = [_report(page) for page in pages]
        print_json({"title": lesson.title, "holds": all(verdicts), "pages": reports})
    else:
        for page in pages:
            _describe(page)
        click.secho(f"{lesson.title}: {sum(verdicts)} of {len(verdicts)} claims hold.", bold=True)
    if not all(verdicts):
        sys.exit(1)


def _report(checked: "CheckedPage") -> dict[str, Any]:
    claims = [
        asdict(verdict) | {"claim": str(verdict.claim), "holds": verdict.holds}
        for verdict in checked.verdicts
    ]
    page = {"page": checked.number, "title": checked.page.title}
    return page | {"facts": checked.facts, "claims": claims}


def _describe(checked: "CheckedPage") -> None:

    click.secho(f"Page {checked.number}  {checked.page.title}".rstrip(), bold=True)
    for part in checked.page.cast:
        own = {k: v for k, v in checked.facts.items() if k.startswith(f"{part.name}.")}
        facts = ", ".join(f"{k.partition('.')[2]} {format_fact(v, k)}" for k, v in own.items())
        click.secho(f"  {part.name}: {facts}", dim=True)
    for verdict in checked.verdicts:
        mark = click.style("holds", "green") if verdict.holds else click.style("FAILS", "red")
        where = f"{'true' if verdict.on_own_seed else 'false'} in the lesson's own run"
        if verdict.tried:
            where += f", true in {verdict.held} of {verdict.tried} others"
            where += f" (needs {verdict.claim.share:.0%})" * (not verdict.holds)
        click.echo(f"  {mark}  {verdict.claim}: {where}")
