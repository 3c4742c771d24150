"""The recipe of the compact English Stanza models."""
