"""The recipe of the shipped encoder."""
