"""From a match to a score: what each word weighs, what each measure is worth, and the fitted weights."""
