"""Do the main learners learn each level with its own settings? It lists the pairs that can fail."""

from collections.abc import Iterator

from benchmarks.report import Bench, Row
from hatter_tui import api
from hatter_tui.levels.catalogue import GROUPS

LEARNERS = ("mc", "sarsa", "q-learning", "lspi")
MEANT_TO_FAIL = ("poor-features", "diverging-fit")
SEEDS, STEPS = range(2000, 2020), 1_000_000  # the settings were chosen on other seeds


def rows(bench: Bench) -> Iterator[Row]:
    counts = []
    for key in (key for keys in GROUPS.values() for key in keys if key not in MEANT_TO_FAIL):
        level = api.load_level(key)
        if level.world.simulator:  # which has no best to hold them against
            continue
        bests = [api.solve(level.at(seed, STEPS)).start_value for seed in SEEDS]
        for learner in LEARNERS:
            values = (api.train(level, learner, steps=STEPS, seed=n).greedy_value for n in SEEDS)
            pairs = zip(values, bests, strict=True)
            counts.append(sum(value >= best - abs(best) / 3 - 1e-9 for value, best in pairs))
            if counts[-1] < len(SEEDS):
                yield Row(f"{learner} on {key}", "", counts[-1], f"of {len(SEEDS)} seeds")
    learned = sum(2 * count > len(SEEDS) for count in counts)
    yield Row(
        "pairs within a third of the best on most seeds", "", learned, f"of {len(counts)}", "100"
    )
