"""`hatter new`: writes a new level, learner or planner."""

import os
import re
import shlex
from importlib.resources import files
from pathlib import Path

import click

from hatter_tui.cli.options import seed_option
from hatter_tui.errors import HatterError
from hatter_tui.files import BUILTIN_LEVELS, replacing
from hatter_tui.levels.catalogue import SUFFIXES
from hatter_tui.levels.templates import TEMPLATES

NEXT_STEPS = {
    "learner": ("play cliff --learner", "grade q-learning"),
    "planner": ("play gridworld --planner", "solve gridworld --method"),
}


def _parse_size(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if found := re.fullmatch(r"\s*([0-9]{1,18})\s*[xX×]\s*([0-9]{1,18})\s*", text):
        return int(found[1]), int(found[2])
    raise click.BadParameter(f'give a width and a height, such as 21x11, not "{text}".')


@click.command("new")
@click.argument("kind", type=click.Choice([*TEMPLATES, *NEXT_STEPS]))
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--size", metavar="WxH", callback=_parse_size, help="Cells of a grid or maze.")
@seed_option
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def command(kind: str, file: Path, size: tuple[int, int] | None, seed: int, force: bool) -> None:
    """grid and rooms are commented starters. Each seed gives another maze or casino."""
    if os.path.lexists(file) and not force:
        raise HatterError(f"{file} exists already. Choose another name, or add --force.")
    if kind in NEXT_STEPS:
        _write_code(kind, file)
        return
    if (suffix := file.suffix.lower()) in SUFFIXES and suffix != ".toml":
        holds = "matrices" if suffix == ".npz" else "a bare map"
        raise HatterError(f"A {suffix} file holds only {holds}. Use {file.with_suffix('.toml')}.")
    if size and not TEMPLATES[kind].sized:
        sized = " or ".join(f"a {name}" for name, each in TEMPLATES.items() if each.sized)
        raise HatterError(f"--size is for {sized}, not for {kind}.")
    text = TEMPLATES[kind].write(size, seed)
    with replacing(file) as stream:
        stream.write(text.encode())
    # A bare name would mean the built-in level.
    shadowed = str(file) == file.name and (BUILTIN_LEVELS / f"{file}.toml").is_file()
    name = shlex.quote(f"./{file}" if shadowed else str(file))
    click.echo(f"Wrote {file}. Next:\n  hatter play {name}\n  hatter edit {name}")


def _write_code(kind: str, file: Path) -> None:
    if file.suffix.lower() != ".py":
        raise HatterError(f"A {kind} is a Python file. Use {file.with_suffix('.py')}.")
    with replacing(file) as stream:
        stream.write((files("hatter_tui.learners") / "starters" / f"{kind}.py.txt").read_bytes())
    steps = "".join(f"\n  hatter {each} {shlex.quote(str(file))}" for each in NEXT_STEPS[kind])
    click.echo(f"Wrote {file}. Next:{steps}")
