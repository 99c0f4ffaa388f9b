"""Double Q-learning."""


def memory(q, settings):
    return {"first": q.copy(), "second": q.copy()}


def best(agent, row):
    ties = [a for a in range(len(row)) if row[a] == max(row)]
    return ties[int(agent.rng.random() * len(ties))] if len(ties) > 1 else ties[0]


def update(agent, step):
    one, two = agent.memory.first, agent.memory.second
    if agent.rng.random() >= 0.5:
        one, two = two, one
    s, a, after = step.state, step.action, step.next_state
    later = 0.0 if step.ended else two[after, best(agent, one[after])]
    one[s, a] += agent.alpha * (step.reward + agent.gamma * later - one[s, a])
    agent.q[s, a] = (one[s, a] + two[s, a]) / 2
