"""Hatter: a terminal game and playground for reinforcement learning."""
