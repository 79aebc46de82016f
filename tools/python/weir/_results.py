"""Output folders, as objects."""

import html
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, overload

import numpy as np

from ._errors import InputError
from ._frame import Frame
from ._library import from_c, load_library, read_config
from ._process import run_command
from ._settings import StrPath, path_text
from ._table import Table, read_table
from ._vtk import read_collection, read_grid

if TYPE_CHECKING:
    import pandas


class Report:
    """A report.html. In Jupyter it shows itself, `height` pixels high."""

    def __init__(self, path: Path, height: int = 700) -> None:
        if not path.is_file():
            raise InputError(f"there is no report {path}")
        self.path, self.height = path, height

    def __repr__(self) -> str:
        return f"<weir.Report {self.path}>"

    def _repr_html_(self) -> str:
        # In the notebook itself, so that it shows on any server and stays when the folder is gone.
        # Without a base of its own, a link to one of its sections would open the notebook's page.
        page = html.escape(self.path.read_text("utf-8", "replace") + '<base href="about:srcdoc">')
        style = f"width: 100%; height: {int(self.height)}px; border: 1px solid #ccc"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


class Frames(Sequence[Frame]):
    """A run's frames. Each is read when it is asked for."""

    def __init__(self, folder: Path, config: dict[str, str]) -> None:
        self._fluid = read_collection(folder / "fluid.pvd")
        self._walls = read_collection(folder / "walls.pvd")
        self._boundary = dict(read_collection(folder / "boundary.pvd"))
        self._config = config
        self.times = np.array([time for time, _ in self._fluid])

    def __len__(self) -> int:
        return len(self._fluid)

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        time, path = self._fluid[index]
        fields = read_grid(path)
        order = fields["id"].argsort()
        walls = [file for since, file in self._walls if since <= time]
        corners = read_grid(walls[-1])["position"] if walls else np.zeros((0, 3))
        return Frame(
            {name: values[order] for name, values in fields.items()},
            time=time,
            walls=corners.reshape(-1, int(self._config["simulation.dimension"]), 3),
            spacing=float(self._config["simulation.spacing"]),
            gravity=np.array([*self._config["simulation.gravity"].split(), 0][:3], dtype=float),
            boundary=read_grid(self._boundary[time]) if time in self._boundary else None,
        )

    def at(self, time: float) -> Frame:
        """The frame that is nearest to a time."""
        return self[int(np.abs(self.times - time).argmin())]

    def __repr__(self) -> str:
        return f"<weir.Frames: {len(self)}>"


class Results:
    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(path_text(folder)).absolute()

    @property
    def _report_path(self) -> Path:
        return self.folder / "report.html"

    @property
    def report(self) -> Report:
        return Report(self._report_path)

    def __repr__(self) -> str:
        return f"<weir.{type(self).__name__} in {self.folder}>"


class Run(Results):
    """One run. `summary` is summary.json, and is empty while it is under way; `series` is series.csv."""

    def __init__(self, folder: StrPath) -> None:
        super().__init__(folder)
        lib = load_library()[1]
        with read_config(str(self.folder / "config.ini")) as config:
            keys = [lib.weir_config_key(config, index) for index in range(lib.weir_config_count(config))]
            self.config = {from_c(key): from_c(lib.weir_config_get(config, key)) for key in keys}
        path = self.folder / "summary.json"
        try:
            self.summary: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {path}: {error}") from None
        self.series = read_table(self.folder / "series.csv")
        self.frames = Frames(self.folder, self.config)

    @property
    def _report_path(self) -> Path:
        """It has the longer name if a study's report was there first."""
        own = self.folder / "run-report.html"
        return own if own.exists() else super()._report_path

    def _has_report(self) -> bool:
        """`Simulation.run` writes none, and may leave that of a run which it has replaced."""
        report, series = self._report_path, self.folder / "series.csv"
        return report.exists() and report.stat().st_mtime >= series.stat().st_mtime

    @property
    def report(self) -> Report:
        """`weir report` writes it now, if the run left none."""
        if not self._has_report():
            run_command(["report", "--", str(self.folder)])
        return Report(self._report_path)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if self._has_report():
            return {"text/html": self.report._repr_html_()}
        return {"image/png": self.frames[-1]._repr_png_()} if self.frames else {}


class Study(Results):
    """Several runs, and the `table` that sets them side by side."""

    TABLE: ClassVar[str]
    _TEXTS: ClassVar[tuple[str, ...]]

    def __init__(self, folder: StrPath) -> None:
        super().__init__(folder)
        self.table: Table = read_table(self.folder / self.TABLE, self._TEXTS)

    @cached_property
    def runs(self) -> dict[str, Run]:
        """By their folders within this one."""
        found = sorted(series.parent for depth in ("*", "*/*") for series in self.folder.glob(f"{depth}/series.csv"))
        return {str(folder.relative_to(self.folder)): Run(folder) for folder in found}

    def to_pandas(self) -> "pandas.DataFrame":
        return self.table.to_pandas()

    def _repr_html_(self) -> str:
        return (self.report if self._report_path.exists() else self.table)._repr_html_()


class Comparison(Study):
    """What `weir compare` wrote."""

    TABLE, _TEXTS = "comparison.csv", ("variant", "status", "reason", "label")


class Convergence(Study):
    """What `weir converge` wrote."""

    TABLE, _TEXTS = "convergence.csv", ("variant", "quantity")


class Scorecard(Study):
    """What `weir score` wrote."""

    TABLE, _TEXTS = "scorecard.csv", ("variant", "status")


def load(folder: StrPath) -> Any:
    """Reads an output folder as a `Run`, a `Comparison`, a `Convergence` or a `Scorecard`, whichever it holds."""
    kinds = {"series.csv": Run, **{kind.TABLE: kind for kind in (Comparison, Convergence, Scorecard)}}
    found = [path for name in kinds if (path := Path(path_text(folder), name)).exists()]
    if not found:
        raise InputError(f"{folder} holds no results of weir's: it has none of {', '.join(kinds)}")
    # All commands share the default folder results/CASE. Its report is the latest one's.
    return kinds[max(found, key=lambda path: path.stat().st_mtime_ns).name](folder)
