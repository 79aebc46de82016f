"""The progress bar, in Jupyter and on a terminal."""

import html
import math
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

REDRAW_SECONDS = 0.2


class Progress(NamedTuple):
    """How far a run has come. `label` names it, if it is one of several."""

    fraction: float
    time: float
    label: str = ""


Watcher = Callable[[Progress], object]


class Bar:
    def __init__(self, delay: float) -> None:
        ipython = sys.modules.get("IPython")
        self.in_notebook = hasattr(ipython and ipython.get_ipython(), "kernel")
        self.visible = self.in_notebook or bool(sys.stderr and sys.stderr.isatty())
        self.next_draw = time.monotonic() + delay
        self.first: dict[str, tuple[float, float]] = {}  # by label: a resumed run does not start from nothing
        self.shown: Any = None

    def update(self, progress: Progress) -> None:
        now = time.monotonic()
        began, first_fraction = self.first.setdefault(progress.label, (now, progress.fraction))
        if not self.visible or now < self.next_draw:
            return
        self.next_draw = now + REDRAW_SECONDS
        text = f"{math.floor(100 * progress.fraction)}%  t = {progress.time:.4g} s  {progress.label}"
        if progress.fraction > first_fraction:
            left = round((now - began) * (1 - progress.fraction) / (progress.fraction - first_fraction))
            text += f"  {left // 3600}:{left // 60 % 60:02}:{left % 60:02} left"
        if self.in_notebook:
            self.display(f'<progress value="{progress.fraction:.3f}"></progress> {html.escape(text)}')
        else:
            line = f"[{'#' * int(20 * progress.fraction):-<20}] {text}"[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)
            self.shown = True

    def display(self, page: str) -> None:
        from IPython.display import display

        if self.shown:
            self.shown.update({"text/html": page}, raw=True)
        else:
            self.shown = display({"text/html": page}, raw=True, display_id=True)

    def close(self) -> None:
        if self.shown and self.in_notebook:
            self.display("")
        elif self.shown:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


@contextmanager
def watching(progress: bool | Watcher, delay: float) -> Iterator[Watcher]:
    """What to tell of the progress: the user's function, a bar that appears after `delay` seconds, or nothing."""
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda _: None
    else:
        bar = Bar(delay)
        try:
            yield bar.update
        finally:
            bar.close()
