"""The grid kind of world: a map of tiles, with slips, wind and pickups."""
