"""weir's errors and messages, as Python's exceptions, warnings and log."""

import difflib
import inspect
import logging
import warnings
from collections.abc import Iterable

BAD_INPUT, INTERRUPTED = 2, 130  # the library's statuses, and the command's

log = logging.getLogger("weir")


class Error(Exception):
    """Any error of weir's."""

    __module__ = "weir"


class InputError(Error, ValueError):
    """Bad input. Nothing was run or changed."""

    __module__ = "weir"


class RunError(Error, RuntimeError):
    """A run failed, or its results could not be written."""

    __module__ = "weir"


class WeirWarning(UserWarning):
    """What the command prints as a warning."""

    __module__ = "weir"


class Interrupted(RunError):
    """A callback has stopped the steps, or another program has stopped the command."""


class UnknownName(InputError, KeyError):
    """A field or a column that is not there."""

    def __str__(self) -> str:
        return str(self.args[0])


def unknown(what: str, name: object, names: Iterable[str]) -> UnknownName:
    known = list(names)
    nearest = difflib.get_close_matches(str(name), known, 1)
    hint = f"did you mean {nearest[0]}?" if nearest else f"there are {', '.join(known) or 'none'}"
    return UnknownName(f"there is no {what} {name!r}; {hint}")


def error_for(status: int, message: str) -> Error:
    return {BAD_INPUT: InputError, INTERRUPTED: Interrupted}.get(status, RunError)(message)


def warn(text: str) -> None:
    """Warns at the line of the user's program that called weir."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, WeirWarning, stacklevel=level)
