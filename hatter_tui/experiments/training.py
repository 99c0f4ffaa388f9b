"""Training a learner from one seed or many, and the report of each run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hatter_tui.engine.knowledge import Knowledge
from hatter_tui.engine.run import Advance, Run
from hatter_tui.experiments.judging import Judgement, judge
from hatter_tui.experiments.score import Score
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.threads import Progress, do_nothing
from hatter_tui.world import Floats


@dataclass(frozen=True, eq=False)
class Trained:
    seed: int
    steps: int  # in all, like `episodes`
    episodes: int
    returns: Floats  # of this training, undiscounted; empty unless they were to be kept
    score: Score  # of this training
    knowledge: Knowledge
    tables: dict[str, Floats]  # the method's other estimates
    greedy: Judgement  # of its greedy policy
    note: str  # what an offline method says of its last fit, or what is amiss with a rule

    @property
    def greedy_value(self) -> float:
        return self.greedy.value

    @property
    def never_ends(self) -> bool:
        return self.greedy.never_ends


def train_run(
    run: Run,
    budget: Budget,
    *,
    keep_returns: bool = True,
    progress: Progress = do_nothing,
    advance: Advance | None = None,
) -> Trained:
    """`advance` takes the place of the run's own, when a game is to follow the steps."""
    steps, episodes, score, kept = run.steps, run.episodes, Score(), [np.zeros(0)]
    for returns in run.slices(budget.steps, budget.episodes, advance):
        score = score.after(run.scores(returns))
        if keep_returns:
            kept.append(returns.copy())  # a view would hold on to its whole buffer
        progress(budget.share(run.steps - steps, run.episodes - episodes))
    knowledge, fit = run.knowledge(), run.fit()
    note = fit.note if fit else ""
    learned, own = knowledge.q[knowledge.tried], not run.learner.builtin
    if knowledge.diverged:
        note = "Its values have diverged. Try a smaller step size."
        note += " Features can diverge with any." * bool(run.linear)
        if own and not run.world.real.all():
            note = "Its values are not finite. Mind that in q, a machine that a room lacks is -inf."
    elif own and len(learned) and (learned == run.settings["initial_q"]).all():
        note = "Q never changed. The rule must assign to q[step.state, step.action]."
        if not run.world.can_end:
            note = "Q never changed. Episodes here are cut and never end, so a rule that waits "
            note += "for the end needs finish(agent, step), as in hatter new learner."
    note = "\n".join(filter(None, [note, run.refusal]))
    greedy = judge(run.world, run.greedy_policy() if run.world.is_continuous else knowledge.policy)
    counts = run.seed, run.steps, run.episodes
    return Trained(*counts, np.concatenate(kept), score, knowledge, run.tables(), greedy, note)


def train_seeds(
    batch: SeedBatch,
    *,
    keep_returns: bool = True,
    progress: Progress = do_nothing,
    threads: int | None = None,
) -> Iterator[Trained]:
    def work(run: Run, report: Progress) -> Trained:
        return train_run(run, batch.budget, keep_returns=keep_returns, progress=report)

    return batch.map(work, progress, threads)
