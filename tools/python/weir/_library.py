"""libweir through cffi. The declarations are read from the headers that it was built with."""

import functools
import os
import re
from pathlib import Path
from typing import Any

import cffi
import numpy as np

import _weir_command

from ._errors import error_for, log, warn
from ._process import run_command
from ._settings import Paths, checked, path_list
from ._table import Table

PREFIX = Path(_weir_command.PREFIX)
"""Where the command, the library, its headers and its plugins are installed."""


@functools.cache
def load_library() -> tuple[Any, Any]:
    """Returns cffi's `ffi` and `lib`."""
    text = "".join((PREFIX / "include" / "weir" / name).read_text("utf-8") for name in ("abi.h", "weir.h"))
    text = re.sub(r"(?s)#ifdef __cplusplus.*?#endif", "", text)
    ffi = cffi.FFI()
    ffi.cdef(re.sub(r"(?m)^#(?!define \w+ \d+\b)(.*\\\n)*.*", "", text))  # cffi takes only the numbers' macros
    ffi.cdef("void free(void *); int omp_pause_resource_all(int kind);")
    # It stays loaded to the end, since its threads may outlive Python's modules.
    lib = ffi.dlopen(str(next(PREFIX.glob("lib*/**/libweir.so.*"))), ffi.RTLD_NOW | ffi.RTLD_NODELETE)
    # OpenMP's threads do not survive a fork, and a child that sets a case up would wait for them.
    pause = lib.omp_pause_resource_all
    os.register_at_fork(before=lambda: pause(1))
    return ffi, lib


def to_c(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"a name is a str, not {text!r}")
    return os.fsencode(checked(text))


def from_c(text: Any) -> str:
    return str(load_library()[0].string(text).decode("utf-8", "replace")) if text else ""


def members(struct: Any) -> dict[str, Any]:
    """The numbers and arrays of the struct that a pointer leads to."""
    fields = load_library()[0].typeof(struct).item.fields
    values = {name: (field.type.kind, getattr(struct, name)) for name, field in fields if name != "size"}
    return {
        name: np.array(list(value)) if kind == "array" else value
        for name, (kind, value) in values.items()
        if kind != "pointer"
    }


def call(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last argument is a weir_error, and raises that. Other threads run meanwhile."""
    error = load_library()[0].new("weir_error *")
    result = function(*arguments, error)
    if not result:
        raise error_for(error.status, from_c(error.message))
    return result


class Listener:
    """Takes the library's messages, and what Python raises while the library has called it.

    An exception cannot pass through C, and Ctrl-C may raise one in any callback. It waits here for C to return.
    """

    def __init__(self) -> None:
        ffi, lib = load_library()
        self.messages: list[tuple[bool, str]] = []
        self.raised: list[BaseException] = []
        messages, raised = self.messages, self.raised  # so that no callback holds its own holder

        def write(_: Any, level: int, text: Any) -> None:
            messages.append((level == lib.WEIR_WARNING, from_c(text)))

        self.on_error = lambda _kind, exception, _trace: raised.append(exception)
        self.write = ffi.callback("void(void *, weir_level, const char *)", write, onerror=self.on_error)

    def deliver(self) -> None:
        if self.raised:
            exception = self.raised[0]
            self.raised.clear()
            raise exception
        while self.messages:
            is_warning, text = self.messages.pop(0)
            (warn if is_warning else log.info)(text)


def loadable(paths: Paths, device: str) -> list[str]:
    """The command compiles the C files among them, or finds them in its cache."""
    return [
        run_command(["build", f"--cached={device}", "--", path]).removesuffix("\n") if path.endswith(".c") else path
        for path in path_list(paths)
    ]


def open_catalog(libraries: list[str], listener: Listener) -> Any:
    ffi, lib = load_library()
    texts = [ffi.new("char[]", to_c(path)) for path in libraries]
    return call(lib.weir_catalog_open, texts, len(texts), {"write": listener.write, "user": ffi.NULL})


def read_config(path: str) -> Any:
    ffi, lib = load_library()
    return ffi.gc(call(lib.weir_config_read, to_c(path)), lib.weir_config_free)


def plugins(paths: Paths = ()) -> Table:
    """The plugins that a case can name: the shipped ones, and those in the given folders, .so files and .c files."""
    lib = load_library()[1]
    listener = Listener()
    catalog = open_catalog(loadable(paths, "cpu"), listener)
    try:
        found = [lib.weir_catalog_plugin(catalog, index) for index in range(lib.weir_catalog_count(catalog))]
        table = Table(kind=np.array([from_c(lib.weir_kind_name(plugin.kind)) for plugin in found]))
        for column in ("name", "version", "summary", "citation"):
            table[column] = np.array([from_c(getattr(plugin, column)) for plugin in found])
    finally:
        lib.weir_catalog_close(catalog)
    listener.deliver()
    return table
