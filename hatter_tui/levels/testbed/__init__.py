"""The ten-armed testbed."""
