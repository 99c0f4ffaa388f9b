"""The gambler's coins."""
