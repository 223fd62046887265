"""The error that users are meant to read."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A fault in the user's data or settings. The message names the item, the cause and the remedy."""


@contextmanager
def stop_on_input_error() -> Iterator[None]:
    """Exit with the message alone. In a Snakefile, an exception would be buried in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")
