"""`hatter solve`: finds the best policy and its values."""

import gc
from pathlib import Path

import click

from hatter_tui.cli.level_reports import (
    by_state,
    by_state_and_action,
    chosen_by_state,
    describe_policy,
    open_level,
)
from hatter_tui.cli.options import force_flag, gamma_option, json_flag, plot_option
from hatter_tui.cli.output import fill_terminal, print_json, progress_bar
from hatter_tui.errors import HatterError
from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.registry import kind_of
from hatter_tui.solvers.exact import METHODS, solve
from hatter_tui.solvers.finite_horizon import par_of
from hatter_tui.text.numbers import fixed_point


@click.command()
@click.argument("level_name", metavar="LEVEL")
@click.option(
    "--method",
    metavar="NAME",
    help=f"{', '.join(METHODS)}. The first is the default. Or your own planner.py.",
)
@plot_option
@click.option("--stages", is_flag=True, help="Also draw the method's first sweeps or policies.")
@force_flag
@gamma_option
@json_flag
def command(
    level_name: str,
    method: str | None,
    plot_to: Path | None,
    stages: bool,
    force: bool,
    gamma: float | None,
    as_json: bool,
) -> None:
    """Every built-in method gives the same values, to within 1e-8."""
    # A large report is a million containers with no cycles, and collecting triples its cost.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    level = open_level(level_name, gamma, as_json)
    world = level.world
    if stages and not (plot_to and method in ("value-iteration", "policy-iteration")):
        raise HatterError(
            "--stages needs --plot, and --method value-iteration or policy-iteration."
        )
    if plot_to:  # whose modules would slow every other solve
        from hatter_tui.figures import figure, results

        figure.check_figure(plot_to, force)
    with progress_bar("Solving") as progress:
        if method and method.lower().endswith(".py"):
            from hatter_tui.learners.own_planner import Planner  # slow to import

            solution = Planner(method).solve(world, progress)
        else:
            solution = solve(world, method, progress)
        par = par_of(world, solution, progress) if as_json else None
        if plot_to:
            earlier = results.stages_of(level, solution.method, progress) if stages else []
            results.solution_figure(level, solution, earlier).save(plot_to, force=force)
    if as_json:
        print_json(
            {
                "level": level.name,
                "gamma": world.gamma,
                "method": solution.method,
                "iterations": solution.iterations,
                "handed_over": solution.handed_over,
                "error_bound": solution.error_bound,
                "start_value": solution.start_value,
                "par": par,
                "values": by_state(world, solution.values),
                "q": by_state_and_action(world, solution.q),
                "policy": chosen_by_state(world, solution.best),
            }
        )
        return
    kind = "return" if world.gamma == 1 else "discounted return"
    method = solution.method + (", finished by policy-iteration" if solution.handed_over else "")
    click.echo(f"{level.name} (states: {world.n_states:,}, gamma: {world.gamma})\n")
    click.echo(describe_policy(level, solution.best, solution.values))
    click.echo(f"\nBest {kind} from the start: {fixed_point(solution.start_value, 4)}")
    report = Report(level.source, level.path)
    if solution.method in METHODS:  # an odd policy of a student's is not the level's fault
        kind_of(level).explain(level, solution, report)
    for warning in report.located():
        click.echo(fill_terminal(f"Warning: {warning.message}"))
    bound = f"error: {solution.error_bound:.1g} at most"
    click.echo(f"By {method} (iterations: {solution.iterations:,}, {bound})")
