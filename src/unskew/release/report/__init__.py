"""A run's results as one HTML page, which needs no script and no network."""
