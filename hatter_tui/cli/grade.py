"""`hatter grade`: checks students' files against a method."""

from pathlib import Path

import click

from hatter_tui.cli import options
from hatter_tui.cli.output import fill_terminal, print_json, progress_bar
from hatter_tui.experiments.outputs import as_text, check_outputs, csv_file, table_kind
from hatter_tui.grading.grader import SECONDS, grade
from hatter_tui.text.printable import printable
from hatter_tui.text.tables import plain_table

COLUMNS = ("file", "passed", "points", "out_of", "message")


@click.command("grade")
@click.argument("method", metavar="METHOD|TEACHERS.py")
@click.argument("files", metavar="FILE.py...", nargs=-1, required=True)
@click.option("--csv", "csv_to", type=options.OUTPUT, help="Write the marks here.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 3600),
    default=SECONDS,
    show_default=True,
    help="For a file.",
)
@options.force_flag
@options.json_flag
def command(
    method: str,
    files: tuple[str, ...],
    csv_to: Path | None,
    seconds: int,
    force: bool,
    as_json: bool,
) -> None:
    """Each file is fed the same steps as the method, and must then learn by itself.

    Example: hatter grade sarsa homework/*.py --csv marks.csv
    """
    check_outputs([(csv_to, table_kind(COLUMNS))], force)
    with progress_bar("Grading") as progress:
        marks = [
            m._replace(file=printable(m.file)) for m in grade(method, files, seconds, progress)
        ]
    if csv_to:
        with csv_file(csv_to, COLUMNS) as table:
            for file, passed, points, out_of, message, _ in marks:
                table.writerow(
                    (as_text(file), str(passed).lower(), points, out_of, as_text(message))
                )
    if as_json:
        print_json({"method": method, "submissions": [each._asdict() for each in marks]})
        return
    rows = [(m.file, "passed" if m.passed else "failed", f"{m.points}/{m.out_of}") for m in marks]
    click.echo(plain_table([("File", "Result", "Points"), *rows], words=(0, 1)))
    for each in (each for each in marks if not each.passed):
        click.echo(f"\n{click.style(each.file, bold=True)}\n{fill_terminal(each.message)}")
    click.echo(f"\n{sum(each.passed for each in marks):,} of {len(marks):,} passed.")
