class ModelError(Exception):
    """A fault that the user can mend. The message names the cause and the remedy."""


class ExportError(Exception):
    """A model cannot be run with 8-bit weights, though it can in full precision."""
