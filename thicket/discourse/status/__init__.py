"""The status of each word: negated, wanted, done, and whose."""
