"""The `hatter` command. Each subcommand is the `command` of the module of its name."""

import codecs
import gc
import importlib
import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from hatter_tui.errors import HatterError
from hatter_tui.text.ascii import replace_with_ascii

# Summaries stand here so that `--help` imports none of the commands.
COMMANDS = {
    "play": "Play a level, or go on from a save.",
    "campaign": "Play the campaign's challenges, or check your own.",
    "levels": "List the levels.",
    "learners": "List the learners and their settings.",
    "lesson": "Take a guided lesson, or list them.",
    "check": "Find the mistakes in level files.",
    "new": "Write a starter level, learner or planner.",
    "edit": "Open a level in the editor.",
    "solve": "Find the best policy and its values.",
    "evaluate": "Find or estimate the values of a fixed policy.",
    "train": "Let a learner learn.",
    "compare": "Compare learners and settings over many seeds.",
    "collect": "Record experience as a CSV file.",
    "fit": "Learn from recorded experience, with no further play.",
    "grade": "Check students' learners against a method.",
    "serve": "Serve the app to a browser.",
}


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"hatter_tui.cli.{cmd_name}").command
        command.help = f"{COMMANDS[cmd_name]}\n\n{command.callback.__doc__ or ''}"
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except HatterError as error:
            click.echo(str(error), err=True)
            ctx.exit(2)
        except OSError as error:
            if isinstance(error, BrokenPipeError):  # click ends quietly
                raise
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            _interrupted()


def _interrupted() -> NoReturn:
    click.echo("Interrupted.", err=True)
    os._exit(130)  # another thread may be deep in the compiler, which cannot be stopped


def _unraisable(failure: "sys.UnraisableHookArgs") -> None:
    """Ctrl+C inside one of the compiler's callbacks would otherwise be dropped."""
    if failure.exc_type is KeyboardInterrupt:
        _interrupted()
    sys.__unraisablehook__(failure)


@click.group(
    cls=LazyCommands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only.")
@click.option("--confined", is_flag=True, hidden=True)  # as `serve` runs it
@click.option("--allow", "allowed", multiple=True, hidden=True, type=click.Path(path_type=Path))
@click.version_option(package_name="hatter-tui", message="hatter %(version)s")
@click.pass_context
def hatter(ctx: click.Context, ascii_only: bool, confined: bool, allowed: tuple[Path, ...]) -> None:
    """A game and playground for reinforcement learning. With no command, opens the app."""
    if os.environ.get("NO_COLOR"):
        ctx.color = False
    if confined:
        from hatter_tui.files import confine

        confine(allowed)
    if ctx.invoked_subcommand is None:
        from hatter_tui.cli.output import open_app

        open_app()


def main() -> None:
    # Our matrices are small and seeds already use every core: more threads only cost start-up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.unraisablehook = _unraisable
    codecs.register_error("ascii-alike", replace_with_ascii)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="ascii-alike")
    # Imports make many objects and few cycles, and collecting on the way out gains nothing.
    gc.set_threshold(50_000)
    try:
        hatter(prog_name="hatter")
    finally:
        gc.freeze()
