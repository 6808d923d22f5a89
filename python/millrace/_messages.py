"""Where the library's warnings and notes go."""

import inspect
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ._errors import MillraceWarning

# Unlike `warnings.catch_warnings`, this keeps each thread's warnings apart.
_held: ContextVar[list[str] | None] = ContextVar("held", default=None)


def note(text: str) -> None:
    logging.getLogger("millrace").info("%s", text)


def warn(text: str) -> None:
    """Gives a warning, which points at the user's own line."""
    if (texts := _held.get()) is not None:
        texts.append(text)
        return
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, MillraceWarning, stacklevel=level)


@contextmanager
def held_warnings() -> Iterator[list[str]]:
    """Puts the warnings of this thread in a list, and doesn't give them."""
    texts: list[str] = []
    token = _held.set(texts)
    try:
        yield texts
    finally:
        _held.reset(token)
