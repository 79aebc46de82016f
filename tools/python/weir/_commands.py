"""The commands that run cases, as functions that return their results.

Each takes the command's options as keywords: `force=True`, `threads=4`, `plugins=["my-wall.c"]`, `report_size=5`.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ._errors import InputError, RunError, warn
from ._process import run_command
from ._progress import Progress, Watcher, watching
from ._results import Comparison, Convergence, Run, Scorecard, Study
from ._settings import Paths, Settings, StrPath, path_list, path_text, setting_texts, value_text

Vary = Mapping[str, Iterable[Any]]
AnyStudy = TypeVar("AnyStudy", bound=Study)


def command(*arguments: Any) -> str:
    """Runs any command, such as `command("new", "boundary", "my-wall")`, and returns what it printed."""
    return run_command([value_text(argument) for argument in arguments])


def option_words(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif value is None or value is False:
            continue
        elif name == "plugins":
            words += [f"{option}={path}" for path in path_list(value)]
        elif name == "support" and not isinstance(value, str):  # one for each level
            words.append(f"{option}={value_text(value).replace(' ', ',')}")
        else:
            words += [
                f"{option}={value_text(each)}" for each in (value if isinstance(value, list | tuple) else [value])
            ]
    return words


def varied(vary: Vary | None) -> list[str]:
    choices = []
    for key, values in (vary or {}).items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"vary needs a list of values for {key}, not {values!r}")
        texts = [value_text(value) for value in values]
        if any("," in text for text in texts):
            raise InputError(f"a value of {key} in vary holds a comma; give it in a [variant.*] of the case")
        choices.append(f"{key}={','.join(texts)}")
    return choices


def folder_for(cases: list[str], output: StrPath | None) -> Path:
    """By default results/CASE, as for the command."""
    if output is not None:
        return Path(path_text(output))
    return Path("results", Path(Path(cases[0] if cases else "").name.lstrip(".")).stem or "case")


def start(
    name: str, arguments: list[str], settings: Settings | None, folder: Path, progress: bool | Watcher, **options: Any
) -> None:
    sets = [f"--set={key}={value}" for key, value in setting_texts(settings)]
    words = [name, f"--output={folder}", *sets, *option_words(options), "--", *arguments]
    with watching(progress, delay=0) as watcher:
        if not callable(progress):
            watcher(Progress(0, 0))
        run_command(words, watcher)


def study(kind: type[AnyStudy], folder: Path, carry_out: Callable[[], None]) -> AnyStudy:
    """A run that fails is one row of a table. Only a command that leaves no new table has itself failed."""
    table = folder / kind.TABLE
    written = table.stat().st_mtime_ns if table.exists() else None
    try:
        carry_out()
    except RunError as error:
        if not table.exists() or table.stat().st_mtime_ns == written:
            raise
        warn(str(error))
    return kind(folder)


def run(
    case: StrPath,
    settings: Settings | None = None,
    *,
    output: StrPath | None = None,
    progress: bool | Watcher = True,
    **options: Any,
) -> Run:
    """`weir run`: one case, into the folder `output`. Ctrl-C saves a checkpoint, from which `resume=True` goes on."""
    cases = [path_text(case)]
    folder = folder_for(cases, output)
    start("run", cases, settings, folder, progress, **options)
    return Run(folder)


def compare(
    cases: Paths,
    settings: Settings | None = None,
    *,
    vary: Vary | None = None,
    output: StrPath | None = None,
    progress: bool | Watcher = True,
    **options: Any,
) -> Comparison:
    """`weir compare`: the variants of one case or of several, with each combination of the values in `vary`."""
    files = path_list(cases)
    folder = folder_for(files, output)
    options["vary"] = varied(vary)
    return study(Comparison, folder, lambda: start("compare", files, settings, folder, progress, **options))


def converge(
    case: StrPath,
    settings: Settings | None = None,
    *,
    vary: Vary | None = None,
    output: StrPath | None = None,
    progress: bool | Watcher = True,
    **options: Any,
) -> Convergence:
    """`weir converge`: each variant at ever finer spacings."""
    files = [path_text(case)]
    folder = folder_for(files, output)
    options["vary"] = varied(vary)
    return study(Convergence, folder, lambda: start("converge", files, settings, folder, progress, **options))


def score(
    walls: Paths,
    settings: Settings | None = None,
    *,
    output: StrPath | None = None,
    progress: bool | Watcher = True,
    **options: Any,
) -> Scorecard:
    """`weir score`: one wall or several, each a name or a .c file, through the standard trials."""
    names = path_list(walls)
    folder = folder_for(["score"], output)
    return study(Scorecard, folder, lambda: start("score", names, settings, folder, progress, **options))
