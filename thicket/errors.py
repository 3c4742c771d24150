"""Everything that this package raises on purpose."""


class ThicketError(Exception):
    """The root. A message is one line: what was wrong, and the way out."""


class InputError(ThicketError, ValueError):
    """A question, passage, option or file that cannot be used."""


class LimitError(InputError):
    """Input past one of the limits in `thicket.limits`."""


class ModelError(ThicketError):
    """A model that cannot be found, downloaded or loaded."""


class FormatError(ThicketError):
    """Bytes that are not the thicket of this text in a known format."""


class StoreError(ThicketError):
    """A store that cannot be opened or written."""
