"""Q-learning or SARSA as a jitted `lax.scan`, in float32, with its random numbers drawn ahead.

Usage: python peer_jax.py WORLD q-learning|sarsa SEEDS. It prints steps a second, by the clock.
On `mountain-car` it is semi-gradient SARSA, with 8 tilings of 8x8.
"""

import statistics
import sys
import time

import common
import jax
import jax.numpy as jnp

CHUNK, TILINGS = 2000, jnp.arange(8)

name, learner, seeds = sys.argv[1], sys.argv[2], int(sys.argv[3])
tiled = name == "mountain-car"
if not tiled:
    grid = common.make(name)
    tables = grid.prob.cumsum(2)[..., :-1], grid.nxt, grid.rew, grid.done
    cumulative, following, reward, done = map(jnp.asarray, tables)


def act(q, state, u):
    return jnp.where(u[0] < common.EPS, (u[1] * 4).astype(int), q[state].argmax())


def table_step(carry, u):
    q, state, action = carry
    action = action if learner == "sarsa" else act(q, state, u)
    outcome = state, action, (u[2] >= cumulative[state, action]).sum()
    after, ended = following[outcome], done[outcome]
    next_state = jnp.where(ended, grid.start, after)
    next_action = act(q, next_state, u) if learner == "sarsa" else jnp.int32(0)
    ahead = q[next_state, next_action] if learner == "sarsa" else q[after].max()
    error = reward[outcome] + grid.gamma * ahead * (1 - ended) - q[state, action]
    return (q.at[state, action].add(common.ALPHA * error), next_state, next_action), None


def tiles(x, v):
    column = ((x + 1.2) * (8 / 1.7) + TILINGS / 8).astype(int)
    row = ((v + 0.07) * (8 / 0.14) + 3 * TILINGS % 8 / 8).astype(int)
    return (TILINGS * 9 + column) * 9 + row


def tile_step(carry, u):
    w, x, v, action = carry
    here = tiles(x, v)
    v = jnp.clip(v + 0.001 * (action - 1) - 0.0025 * jnp.cos(3 * x), -0.07, 0.07)
    x = jnp.maximum(x + v, -1.2)
    ended = x >= 0.5
    x, v = jnp.where(ended, u[2] * 0.2 - 0.6, x), jnp.where(ended | (x <= -1.2), 0.0, v)
    ahead = w[tiles(x, v)].sum(0)
    next_action = jnp.where(u[0] < common.EPS, (u[1] * 3).astype(int), ahead.argmax())
    error = -1 + ahead[next_action] * (1 - ended) - w[here, action].sum()
    return (w.at[here, action].add(common.ALPHA / 8 * error), x, v, next_action), None


def chunk(carry):
    step = tile_step if tiled else table_step
    key, spent = jax.random.split(carry[1])
    return jax.lax.scan(step, carry[0], jax.random.uniform(spent, (CHUNK, 3)))[0], key


def start():
    def one(seed):
        if tiled:
            run = jnp.zeros((8 * 81 + 9, 3)), jnp.float32(-0.5), jnp.float32(0), jnp.int32(1)
        else:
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
