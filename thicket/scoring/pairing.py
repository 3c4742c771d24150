"""Weights are fitted to one encoder's vectors, and mean nothing with another's."""

from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..meaning.encoder_files import encoder_checksum, encoder_files, is_compact
from ..settings import DEFAULT_ENCODER
from .weights import WEIGHTS_FILES, Weights, default_weights


def _shipped(encoder: str) -> str | None:
    """The encoder's name among those that have shipped weights."""
    return "none" if encoder.lower() == "none" else DEFAULT_ENCODER if is_compact(encoder) else None


def _mismatch(weights: Weights, encoder: str) -> InputError:
    return InputError(
        f"These weights were fitted with the encoder {weights.encoder}, not {encoder}. Give --encoder "
        f"{weights.encoder}, or fit weights for this one with: thicket-eval train --encoder {encoder}"
    )


def checked_weights(weights: Weights | Path | str | None, encoder: str) -> Weights:
    """The given weights, or else the shipped ones. It reads no encoder: `check_encoder` does the rest."""
    shipped = _shipped(encoder)
    if weights is None:
        weights = default_weights(shipped or DEFAULT_ENCODER)
    elif not isinstance(weights, Weights):
        weights = Weights.load(weights)
    if shipped != (weights.encoder if weights.encoder in WEIGHTS_FILES else None):
        raise _mismatch(weights, encoder)
    return weights


def pinned_encoder(weights: Weights, encoder: str) -> str:
    """A hub name without a revision means the revision that the weights were fitted with."""
    return weights.encoder if weights.encoder.rpartition("@")[0] == encoder else encoder


def check_encoder(weights: Weights, encoder: str) -> None:
    """Another encoder is known by its files, so that a hub model and its copy in a folder are the same."""
    if weights.encoder_checksum is not None and weights.encoder_checksum != encoder_checksum(encoder):
        raise _mismatch(weights, encoder)


def starting_weights(encoder: str) -> Weights:
    """Where training starts. Another encoder starts from the shipped one's weights."""
    if shipped := _shipped(encoder):
        return default_weights(shipped)
    name = encoder_files(encoder).name
    return replace(default_weights(), encoder=name, encoder_checksum=encoder_checksum(encoder))
