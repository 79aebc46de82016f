"""One weir_simulation, and the rules that keep Python from misusing it: who may call, when, and in which process.

Ctrl-C can raise an exception at any call. So each `finally` here first puts things right, without calling anything.
"""

import atexit
import os
import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import InputError, Interrupted
from ._library import Listener, call, from_c, load_library

Result = TypeVar("Result")

handles: "weakref.WeakSet[Handle]" = weakref.WeakSet()
exiting = threading.Event()


class Handle:
    """It owns the catalog too, so that no order of garbage collection can unload a plugin that is in use."""

    def __init__(self, catalog: Any, options: dict[str, Any], listener: Listener) -> None:
        self.pointer: Any = None
        self.live_summary: Any = None
        self.ffi, self.lib = load_library()
        self.summary = self.ffi.new("weir_summary *")  # a copy, whose numbers any thread may read at any time
        self.summary_texts: dict[str, str] = {}
        self.catalog, self.options, self.listener = catalog, options, listener
        self.process = os.getpid()
        self.lock = threading.RLock()
        self.in_call = False  # a signal handler or a finaliser can come back in, on the same thread
        self.stepping = False
        handles.add(self)

    def use(self, work: Callable[[], Result], *, alone: bool = False) -> Result:
        """Lets one thread at a time work on the pointer. What must be `alone` is refused inside a callback."""
        if os.getpid() != self.process:
            raise InputError("a simulation cannot be used after a fork; save it, and restore it into a new one")
        with self.lock:
            if not self.catalog:
                raise InputError("the simulation is closed")
            if self.in_call or (alone and self.stepping):
                raise InputError("a callback may read, write, steer and save, but not step, restore or close")
            try:
                self.in_call = True
                return work()
            finally:
                self.in_call = False
                if self.live_summary:
                    self.summary[0] = self.live_summary[0]
                self.listener.deliver()

    def open(self, config: Any, state: bytes | None = None) -> None:
        """Within `use`: replaces the simulation by a new one, perhaps in a saved state. If that fails, the old stays."""
        spare = call(self.lib.weir_open, config, self.catalog, self.ffi.new("weir_options *", self.options))
        try:
            if state is not None:
                self.listener.messages.clear()  # they have been given once
                call(self.lib.weir_restore, spare, state)
            summary = self.lib.weir_summarise(spare)
            self.summary_texts = {name: from_c(getattr(summary, name)) for name in ("device", "instruction_set")}
            self.pointer, self.live_summary, spare = spare, summary, self.pointer or self.ffi.NULL
        finally:
            self.lib.weir_close(spare)

    def step(self, start: Callable[[Any], object], between: Callable[[], bool]) -> None:
        """`start(progress)` makes a call that steps. It goes on while `between` returns True."""

        def progress(_: Any, summary: Any) -> bool:
            try:
                self.in_call = False
                self.summary[0] = summary[0]
                self.listener.deliver()
                if exiting.is_set() and threading.current_thread() is not threading.main_thread():
                    raise SystemExit
                return between()
            finally:
                self.in_call = True

        def work() -> None:
            try:
                self.stepping = True
                start(self.ffi.callback("weir_progress", progress, error=False, onerror=self.listener.on_error))
            except Interrupted:
                pass  # by `between`, or by an exception, which `use` now raises
            finally:
                self.stepping = False

        self.use(work, alone=True)

    def close(self) -> None:
        if os.getpid() == self.process:
            with self.lock:
                if self.catalog:
                    self.use(self.release, alone=True)

    def release(self) -> None:
        pointer, catalog = self.pointer, self.catalog
        self.pointer = self.live_summary = self.catalog = None
        if pointer and os.getpid() == self.process:  # a forked child lacks the threads that closing waits for
            self.lib.weir_close(pointer)
        if catalog and os.getpid() == self.process:
            self.lib.weir_catalog_close(catalog)

    def __del__(self) -> None:
        if hasattr(self, "process"):
            self.release()


@atexit.register
def halt_other_threads() -> None:
    """A daemon thread that went on stepping would call back into an interpreter that is gone."""
    exiting.set()
    for handle in list(handles):
        if handle.process == os.getpid():
            handle.lock.acquire()
