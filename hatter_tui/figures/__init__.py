"""Pictures for slides and notebooks. matplotlib is imported only as one is drawn."""
