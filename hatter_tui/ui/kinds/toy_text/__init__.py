"""Gymnasium's lake, cliff and taxi."""
