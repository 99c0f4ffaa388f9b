"""Any level, drawn from a plain `Scene`."""
