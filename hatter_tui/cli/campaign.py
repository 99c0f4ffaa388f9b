"""`hatter campaign`: opens a campaign, or checks that its challenges are fair."""

import sys
from pathlib import Path

import click

from hatter_tui.campaign.checking import check_stop
from hatter_tui.campaign.progress import WONDERLAND
from hatter_tui.campaign.reading import load_campaign
from hatter_tui.campaign.stop import Stop
from hatter_tui.cli.output import open_app
from hatter_tui.errors import HatterError
from hatter_tui.text.printable import printable


@click.command("campaign")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--check", is_flag=True, help="Test that each answer wins, and that doing nothing does not."
)
def command(file: Path | None, check: bool) -> None:
    """With no FILE it is Wonderland.

    --check exits with 1 if a challenge is not fair, and with 2 if the file has a mistake."""
    if not check:
        open_app(("campaign", load_campaign(file) if file else None))
    elif not all([_is_fair(stop) for stop in load_campaign(file or WONDERLAND).stops]):  # noqa: C419 (each is reported)
        sys.exit(1)


def _is_fair(stop: Stop) -> bool:
    try:
        found = check_stop(stop)
    except HatterError as error:
        fair, words = False, printable(str(error))
    else:
        fair = found.holds
        words = f"the answer {_wins(found.answer)}, and doing nothing {_wins(found.nothing)}"
    mark = click.style("fair ", "green") if fair else click.style("FAILS", "red")
    click.echo(f"{mark}  {stop.title}: {words}")
    return fair


def _wins(share: float) -> str:
    return {0.0: "loses", 1.0: "wins"}.get(share, f"wins {share:.0%} of its tries")
