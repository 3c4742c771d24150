"""The papers' other ways to compare two texts."""
