"""Choosing a deal. The deals themselves are in `levels/deals.py`."""
