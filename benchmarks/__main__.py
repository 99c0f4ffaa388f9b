"""Every benchmark, or some: python -m benchmarks [PART...]"""

import importlib
import os
import tempfile
from pathlib import Path

import click

PARTS = ("learning", "learners", "defaults", "solving", "fitting", "commands", "figures")
PARTS += ("app", "race", "editing", "kills", "soak")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--peer-python", help="A Python that has jax and quantecon.")
@click.option("--mushroom-python", help="A Python that has mushroom-rl 1.10.")
@click.option("--seconds", default=5.0, help="How long to watch the app in turbo.")
def main(parts: tuple[str, ...], **options: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OPENBLAS_NUM_THREADS="1", HATTER_HOME=folder)  # before NumPy is loaded
        from benchmarks.report import Bench

        for part in parts or PARTS:
            click.echo(f"\n{part}")
            module = importlib.import_module(f"benchmarks.{part}")
            for row in module.rows(Bench(Path(folder), **options)):
                value = f"{row.value:,.0f}" if row.value >= 1000 else f"{row.value:.3g}"
                target = row.target and f"target {row.target}"
                click.echo(
                    f"  {row.what:48}{row.level:15}{value:>9} {row.unit:14}{target}".rstrip()
                )


main()
