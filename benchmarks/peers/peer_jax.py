"""Q-learning or SARSA as a jitted `lax.scan`, in float32, with its random numbers drawn ahead.

Usage: python peer_jax.py WORLD q-learning|sarsa SEEDS. It prints steps a second, by the clock.
"""

import statistics
import sys
import time

import common
import jax
import jax.numpy as jnp

CHUNK = 2000

name, learner, seeds = sys.argv[1], sys.argv[2], int(sys.argv[3])
grid = common.make(name)
tables = grid.prob.cumsum(2)[..., :-1], grid.nxt, grid.rew, grid.done
cumulative, following, reward, done = map(jnp.asarray, tables)


def act(q, state, u):
    return jnp.where(u[0] < common.EPS, (u[1] * 4).astype(int), q[state].argmax())


def step(carry, u):
    q, state, action = carry
    action = action if learner == "sarsa" else act(q, state, u)
    outcome = state, action, (u[2] >= cumulative[state, action]).sum()
    after, ended = following[outcome], done[outcome]
    next_state = jnp.where(ended, grid.start, after)
    next_action = act(q, next_state, u) if learner == "sarsa" else jnp.int32(0)
    ahead = q[next_state, next_action] if learner == "sarsa" else q[after].max()
    error = reward[outcome] + grid.gamma * ahead * (1 - ended) - q[state, action]
    return (q.at[state, action].add(common.ALPHA * error), next_state, next_action), None


def chunk(carry):
    key, spent = jax.random.split(carry[1])
    return jax.lax.scan(step, carry[0], jax.random.uniform(spent, (CHUNK, 3)))[0], key


def start():
    def one(seed):
        run = jnp.zeros((len(grid.nxt), 4)), jnp.int32(grid.start), jnp.int32(0)
        return run, jax.random.key(seed)

    return jax.block_until_ready(one(0) if seeds == 1 else jax.vmap(one)(jnp.arange(seeds)))


compiled = jax.jit(chunk if seeds == 1 else jax.vmap(chunk), donate_argnums=0)
compiled = compiled.lower(start()).compile()
rates = []
for _ in range(21 if seeds == 1 else 3):
    carry, steps, began = start(), 0, time.perf_counter()
    while steps < common.STEPS and time.perf_counter() - began < 1:
        carry, steps = jax.block_until_ready(compiled(carry)), steps + CHUNK
    rates.append(steps * seeds / (time.perf_counter() - began))
print(statistics.median(rates))
