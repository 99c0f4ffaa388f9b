"""Hand-over, scores, saves and experiments: what the app and the commands drive."""
