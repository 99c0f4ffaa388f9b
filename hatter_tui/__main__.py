"""Runs the `hatter` command, as `python -m hatter_tui`."""

from hatter_tui.cli.main import main

main()
