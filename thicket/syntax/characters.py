"""The character features of Stanza's tokenizer, for a whole paragraph at once."""

import numpy as np

FEATURES = ("space_before", "capitalized", "numeric")


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def character_features(text: str) -> np.ndarray:
    """One row for each character, one column for each of `FEATURES`."""
    codes = code_points(text)
    characters = codes.view("<U1")
    columns = codes == ord(" "), np.char.isupper(characters), np.char.isdecimal(characters)
    return np.stack(columns, 1).astype(np.float32)
