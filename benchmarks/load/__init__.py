"""A class at once: simulated students against a server of its own, on loopback."""
