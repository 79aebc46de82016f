"""Python's values as the text that a config or a command line holds."""

import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._errors import InputError

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]
Settings = Mapping[str, Any]


def checked(text: str) -> str:
    """C would take a zero byte for the end of the text."""
    if "\0" in text:
        raise InputError(f"{text[:200]!r} holds a zero byte")
    return text


def path_text(path: StrPath) -> str:
    text = checked(os.path.expanduser(os.fsdecode(path)))
    if not text or "\n" in text:
        raise InputError(f"{text[:60]!r} is not a file's name")
    return text


def path_list(paths: Paths) -> list[str]:
    return [path_text(paths)] if isinstance(paths, str | os.PathLike) else [path_text(path) for path in paths]


def value_text(value: Any) -> str:
    """Numbers are joined by spaces. With a formula or a name among them, the parts are joined by commas."""
    if isinstance(value, np.ndarray | np.bool_):
        value = value.tolist()
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return str(value if isinstance(value, np.floating) else float(value)).removesuffix(".0")
    if isinstance(value, str | os.PathLike):
        return checked(os.fsdecode(value))
    if isinstance(value, list | tuple):
        return (", " if any(isinstance(part, str) for part in value) else " ").join(map(value_text, value))
    raise InputError(f"a setting is a text, a number, a truth value, a path or a list of these, not {value!r}")


def setting_texts(settings: Settings | None) -> list[tuple[str, str]]:
    """{"tank": {"max": ...}} means the same as {"tank.max": ...}."""
    if settings is not None and not isinstance(settings, Mapping):
        raise InputError(f'the settings are a dict such as {{"simulation.spacing": 0.01}}, not {settings!r}')
    texts = []
    for key, value in (settings or {}).items():
        if isinstance(value, Mapping):
            texts += setting_texts({f"{key}.{name}": inner for name, inner in value.items()})
        else:
            texts.append((checked(str(key)), value_text(value)))
    return texts
