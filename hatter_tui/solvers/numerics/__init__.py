"""Numerical methods under the solvers: linear systems, graphs, orderings and endless chains."""
