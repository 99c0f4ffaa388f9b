"""First-visit Monte Carlo."""


def memory(q, settings):
    return {"steps": []}


def update(agent, step):
    agent.memory.steps.append(step)


def finish(agent, step):
    steps, returns = agent.memory.steps, {}
    g = 0 if step.ended else max(agent.q[step.next_state])
    for each in reversed(steps):
        g = each.reward + agent.gamma * g
        returns[each.state, each.action] = g
    for pair, g in returns.items():
        agent.q[pair] += agent.alpha * (g - agent.q[pair])
    steps.clear()
