"""`hatter train`: lets a learner learn, from one seed or many."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import click

from hatter_tui.cli import options
from hatter_tui.cli.level_reports import (
    by_state,
    by_state_and_action,
    estimate_json,
    say_assumed_rules,
)
from hatter_tui.cli.output import print_json, progress_bar
from hatter_tui.cli.play import open_game
from hatter_tui.cli.train_report import describe_training
from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.outputs import check_outputs, csv_file, table_kind
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.training import Trained, train_run, train_seeds
from hatter_tui.figures.figure import FIGURE, check_figure
from hatter_tui.figures.results import training_figure
from hatter_tui.game.saves.reading import load_game, read_contents
from hatter_tui.game.saves.store import find_save
from hatter_tui.game.saves.writing import SAVE, save_game
from hatter_tui.learners.own_rule import learner_from_command_line
from hatter_tui.learners.registry import active
from hatter_tui.world import World

COLUMNS = ("seed", "episode", "return")


@click.command("train", cls=options.WithOwnFlags)
@click.argument("source", metavar="LEVEL|SAVE")
@click.option("--learner", help="A learner's name, or your own rule.py.  [default: the level's]")
@click.option("--episodes", type=options.COUNT, help="How many episodes.")
@click.option("--steps", type=options.COUNT, help="How many steps.")
@options.runs_option(1)
@click.option("--save", "save_to", type=options.OUTPUT, help="Save the game to this file.")
@click.option("--csv", "csv_to", type=options.OUTPUT, help="Write every episode's return here.")
@options.plot_option
@options.force_flag
@options.seed_option
@options.gamma_option
@options.setting_options()
@options.json_flag
def command(
    source: str,
    learner: str | None,
    episodes: int | None,
    steps: int | None,
    runs: int,
    save_to: Path | None,
    csv_to: Path | None,
    plot_to: Path | None,
    force: bool,
    seed: int,
    gamma: float | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Example: hatter train cliff --learner sarsa --episodes 500"""

    save_to = _checked_outputs(source, runs, save_to, csv_to, plot_to, force)
    chosen = learner_from_command_line(learner) if learner else None
    own_seed = seed if options.was_given("seed") else None
    game, _ = open_game(source, chosen, options.given(flags), own_seed, gamma, waits=True)
    if (episodes is None) == (steps is None):
        raise HatterError("Give one of --episodes N and --steps N.")
    level, run, budget = game.level, game.run, Budget(steps, episodes)
    say_assumed_rules(level, as_json)
    entrant = Entrant(run.learner.name, run.learner, run.settings)

    with ExitStack() as stack:
        table = csv_to and stack.enter_context(csv_file(csv_to, COLUMNS))
        how: dict[str, Any] = {"keep_returns": as_json or bool(csv_to)}
        how["progress"] = stack.enter_context(progress_bar("Training"))
        results: Iterable[Trained]
        if runs == 1:
            results = [train_run(run, budget, advance=game.advance if save_to else None, **how)]
        else:
            batch = SeedBatch(level.world, entrant, budget, range(seed, seed + runs))
            results = train_seeds(batch, **how)
        if save_to:
            save_game(game, save_to, force=force)
        results = (_recorded(result, table) for result in results)
        if plot_to:
            results = chain([first := next(results)], results)
            training_figure(level, entrant.label, first).save(plot_to, force=force)
        report = [_as_json(level.world, result) for result in results] if as_json else []
        text = "" if as_json else describe_training(level, entrant, results)
    if run.refusal:
        click.echo(f"{entrant.label}: {run.refusal}", err=True)
    if as_json:
        settings = {**active(run.settings), "gamma": level.world.gamma}
        print_json(
            {"level": level.name, "learner": entrant.label, "settings": settings, "runs": report}
        )
    else:
        click.echo(text + (f"\nSaved to {save_to}." if save_to else ""))


def _checked_outputs(
    source: str,
    runs: int,
    save_to: Path | None,
    csv_to: Path | None,
    plot_to: Path | None,
    force: bool,
) -> Path | None:
    """Gives where the save goes: a bare name may be that of one of the user's saves."""
    if runs > 1 and (save_to or find_save(source)):
        raise HatterError("A save holds one run, so it does not go with --runs.")
    if save_to == Path(source):
        save_to = find_save(source) or save_to
    check_figure(plot_to, force)
    check_outputs([(save_to, SAVE), (csv_to, table_kind(COLUMNS)), (plot_to, FIGURE)], force)
    if save_to and not force:
        _spare_played_game(save_to, find_save(source))
    return save_to


def _spare_played_game(path: Path, continued: Path | None) -> None:
    """Training can be done again from its command. A person's play cannot."""

    if not path.exists() or not path.stat().st_size:
        return
    if continued and continued.exists() and path.samefile(continued):
        return
    advice = "so it is left as it is. Choose another name, or replace it with --force."
    try:
        played = read_contents(path).from_app or len(load_game(path).history.own)
    except HatterError as error:
        raise HatterError(f"{path} is not a save that can be opened here, {advice}") from error
    if played:
        raise HatterError(f"{path} holds a game that was played by hand or in the app, {advice}")


def _recorded(result: Trained, table: Any) -> Trained:
    if table:
        first = result.episodes - len(result.returns) + 1
        table.writerows((result.seed, n, r) for n, r in enumerate(result.returns.tolist(), first))
    return result


def _as_json(world: World, result: Trained) -> dict[str, Any]:
    tables = {
        name: (by_state if table.ndim == 1 else by_state_and_action)(world, table[: world.n_states])
        for name, table in result.tables.items()
    }
    return {
        "seed": result.seed,
        "steps": result.steps,
        "episodes": result.episodes,
        "returns": result.returns,
        "q": by_state_and_action(world, result.knowledge.q),
        "greedy_value": result.greedy_value,
        "never_ends": result.never_ends,
        **estimate_json(result.greedy.estimate),
        **({"tables": tables} if tables else {}),
        **({"note": result.note} if result.note else {}),
    }
