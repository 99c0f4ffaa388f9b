"""What a page can run. Each kind yields frames as it goes, and its facts with the last."""
