"""Submissions for the grader: right ones written in several ways, and planted mistakes."""

from tests.helpers import CASES, FAULTS

STUDENTS = CASES / "students"
DOUBLE, TRACES, MC, PLAN = (
    (STUDENTS / f"{name}.py").read_text("utf-8")
    for name in ("double_q", "sarsa_lambda", "monte_carlo", "value_iteration")
)
Q = """def update(q, step, alpha, gamma):
    s, a = step.state, step.action
    target = step.reward + gamma * max(q[step.next_state])
    q[s, a] += alpha * (target - q[s, a])
"""
MAX = "max(q[step.next_state])"
SARSA = Q.replace(MAX, "q[step.next_state, step.next_action]")
LATE_SARSA = """class Late:
    last = None
    def learn(self, agent, later):
        s, a, r = self.last[:3]
        agent.q[s, a] = (1 - agent.alpha) * agent.q[s, a] + agent.alpha * (r + agent.gamma * later)
    def update(self, agent, step):
        if self.last:
            self.learn(agent, agent.q[step.state, step.action])
        self.last = step
    def finish(self, agent, step):
        self.learn(agent, 0 if step.ended else agent.q[step.next_state, step.next_action])
        self.last = None
"""
EXPECTED = """def update(agent, step):
    q, row, epsilon = agent.q, agent.q[step.next_state], agent.epsilon
    target = step.reward + agent.gamma * ((1 - epsilon) * row.max() + epsilon * row.mean())
    q[step.state, step.action] += agent.alpha * (target - q[step.state, step.action])
"""
DYNA = """SETTINGS = {"planning": 5}
def memory(q, settings):
    return {"model": {}}
def update(agent, step):
    model = agent.memory.model
    model[step.state, step.action] = step
    steps = list(model.values())
    imagined = [steps[agent.rng.integers(len(steps))] for _ in range(agent.settings.planning)]
    for s, a, r, after, _, _ in [step, *imagined]:
        agent.q[s, a] += agent.alpha * (r + agent.gamma * agent.q[after].max() - agent.q[s, a])
"""
N_STEP = """SETTINGS = {"n": 4}
def memory(q, settings):
    return {"window": []}
def learn(agent, last):
    g = agent.q[last.next_state, last.next_action]
    for step in reversed(agent.memory.window):
        g = step.reward + agent.gamma * g
    s, a = agent.memory.window.pop(0)[:2]
    agent.q[s, a] += agent.alpha * (g - agent.q[s, a])
def update(agent, step):
    agent.memory.window.append(step)
    if len(agent.memory.window) == agent.settings.n:
        learn(agent, step)
def finish(agent, step):
    while agent.memory.window:
        learn(agent, step)
"""
MEANS = MC.replace('{"steps": []}', '{"steps": [], "n": 0 * q}').replace(
    "agent.q[pair] += agent.alpha * (g - agent.q[pair])",
    "agent.memory.n[pair] += 1; agent.q[pair] += (g - agent.q[pair]) / agent.memory.n[pair]",
)
GREEDY = "def choose(agent, state):\n    return agent.q[state].argmax()\n"
FLIPPED = """def choose(agent, state):
    return agent.rng.integers(2) if agent.rng.random() > agent.epsilon else agent.q[state].argmax()
"""

RIGHT = {
    "q-learning": ("q-learning", Q),
    "sarsa": ("sarsa", SARSA),
    "sarsa a step late": ("sarsa", LATE_SARSA),
    "expected sarsa": ("expected-sarsa", EXPECTED),
    "mc": ("mc", MC),
    "mc by plain means": ("mc", MEANS),
    "mc by a′ at a cut": (
        "mc",
        MC.replace("max(agent.q[step.next_state])", "agent.q[step.next_state, step.next_action]"),
    ),
    "ε-greedy by itself": ("expected-sarsa", EXPECTED + FLIPPED.replace(">", "<")),
    "double q": ("double-q", DOUBLE),
    "double q, another coin, the sum": (
        "double-q",
        DOUBLE.replace("random() >= 0.5", "integers(2)").replace(" / 2", ""),
    ),
    "replacing traces": ("sarsa-lambda", TRACES),
    "accumulating traces": ("sarsa-lambda", TRACES.replace("action] = 1", "action] += 1")),
    "dyna-q": ("dyna-q", DYNA),
    "n-step sarsa": ("n-step-sarsa", N_STEP),
    "value iteration": ("value-iteration", PLAN),
}
# Each with the words that its message must have.
WRONG = {
    "no gamma": ("q-learning", Q.replace("gamma * ", ""), "leaves out the discount"),
    "no alpha": (
        "q-learning",
        Q.replace("alpha * ", ""),
        "should then be 3, but it is 10. It leaves out the step",
    ),
    "fixed gamma": ("q-learning", Q.replace("gamma * ", "0.9 * "), "discount is fixed"),
    "past an ending": (
        "q-learning",
        Q.replace("[step.next_state]", "[s if step.ended else step.next_state]"),
        "should then be 5.1, but it is 5.91. It looks past an ending",
    ),
    "max from 0": ("q-learning", Q.replace("max(q", "max(0, *q"), "max begins at 0"),
    "ε the wrong way round": (
        "expected-sarsa",
        EXPECTED + FLIPPED,
        "takes the best action in only",
    ),
    "plans from one step": (
        "dyna-q",
        DYNA.replace("list(model.values())", "[step]"),
        "only repeats",
    ),
    "no abs": ("value-iteration", PLAN.replace("abs(", "("), "too soon"),
    "no old value": ("q-learning", Q.replace(" - q[s, a]", ""), "not α × (target − Q)"),
    "wrong sign": ("q-learning", Q.replace("target - q[s, a]", "q[s, a] - target"), "signs"),
    "= for +=": ("q-learning", Q.replace("+=", "="), "use +="),
    "never assigns": ("q-learning", Q.replace("q[s, a] +=", "new = q[s, a] +"), "never changes"),
    "a′ for max": ("q-learning", SARSA, "as SARSA does. It should take the max"),
    "max for a′": ("sarsa", Q, "as Q-learning does. It should take q[step.next_state, step.next"),
    "never explores": ("expected-sarsa", EXPECTED + GREEDY, "Does choose explore?"),
    "a cut as an ending": (
        "mc",
        MC.replace("0 if step.ended else max(agent.q[step.next_state])", "0"),
        "takes a cut for an ending",
    ),
    "waits for the end": (
        "mc",
        (FAULTS / "rule_that_waits_for_the_end.py").read_text("utf-8"),
        "does nothing at a cut",
    ),
    "last visit": (
        "mc",
        MC.replace("returns[each.state, each.action] = g", "returns.setdefault(each[:2], g)"),
        "last visit",
    ),
    "traces never cleared": ("sarsa-lambda", TRACES.partition("def finish")[0], "into the next"),
    "no lambda": ("sarsa-lambda", TRACES.replace(" * agent.settings.lambda_", ""), "by γ alone"),
    "one table for both": (
        "double-q",
        DOUBLE.replace("two[after,", "one[after,"),
        "The other should value it",
    ),
    "plans with no gamma": (
        "value-iteration",
        PLAN.replace("world.gamma * ", "0 * "),
        "reward alone",
    ),
    "stops too soon": (
        "value-iteration",
        PLAN.replace("1e-10", "9.5").replace(", 1\n", ", 99\n"),
        "too soon",
    ),
}
