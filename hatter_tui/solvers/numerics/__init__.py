"""Numerical methods under the solvers: linear systems, graphs, ties, and loops at γ = 1."""
