"""The error that users are meant to read."""


class InputError(ValueError):
    """A fault in the user's data or settings. The message names the item, the cause and the remedy."""
