"""Classification and clustering, written from scratch in NumPy to be read."""
