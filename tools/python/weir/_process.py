"""The weir command in a process of its own, whose crash ends nothing else."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterable

from _weir_command import PROGRAM

from ._errors import error_for, log, warn
from ._progress import Progress, Watcher
from ._settings import checked


def follow(lines: Iterable[str], watcher: Watcher) -> list[str]:
    """Hands on the command's messages as they come. Returns its errors, with what a compiler said."""
    rest = []
    for line in lines:
        kind, _, text = line.removeprefix("weir: ").removesuffix("\n").partition(": ")
        if not line.startswith("weir: "):
            rest.append(line.removesuffix("\n"))
        elif kind == "progress":
            fraction, time, label = text.split(" ", 2)
            watcher(Progress(float(fraction), float(time), label))
        elif kind == "error" or kind.startswith("interrupted"):
            rest.append(line.removeprefix("weir: ").removeprefix("error: ").removesuffix("\n"))
        elif kind == "warning":
            warn(text)
        else:
            log.info(line.removeprefix("weir: ").removesuffix("\n"))
    return rest


def run_command(arguments: list[str], watcher: Watcher = lambda _: None) -> str:
    """Returns what the command printed. Any exception, as by Ctrl-C, first lets it finish its step and save."""
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            [PROGRAM, *map(checked, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            env={**os.environ, "WEIR_PROGRESS": "lines"},
            encoding="utf-8",
            errors="replace",
        ) as child,
    ):
        assert child.stderr
        try:
            said = follow(child.stderr, watcher)
            status = child.wait()
        except BaseException:
            try:
                child.terminate()
                child.stderr.read()
                child.wait()
            finally:
                child.kill()  # after a second Ctrl-C
            raise
        if status < 0:
            said.append(f"weir was ended by signal {-status} ({signal.strsignal(-status)})")
        if status:
            raise error_for(status, "\n".join(said))
        if said:
            warn("\n".join(said))
        output.seek(0)
        return os.fsdecode(output.read())
