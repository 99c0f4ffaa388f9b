"""The racetrack."""
