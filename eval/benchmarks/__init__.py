"""The measurements behind the published figures."""
