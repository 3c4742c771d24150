"""The character features of Stanza's tokenizer, for a whole paragraph at once."""

import numpy as np

FEATURES = ("space_before", "capitalized", "numeric")


def character_features(text: str) -> np.ndarray:
    """One row for each character, one column for each of `FEATURES`."""
    characters = np.frombuffer(text.encode("utf-32-le"), "<U1")
    columns = characters == " ", np.char.isupper(characters), np.char.isdecimal(characters)
    return np.stack(columns, 1).astype(np.float32)
