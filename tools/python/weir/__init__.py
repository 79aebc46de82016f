"""weir simulates water by smoothed particle hydrodynamics.

`Simulation` steps a case in this process. `run`, `compare`, `converge` and `score` are the commands of those names, and
return their results, which `load` reads again.
"""

from importlib.metadata import version

from ._commands import command, compare, converge, run, score
from ._errors import Error, InputError, RunError, WeirWarning
from ._frame import Frame
from ._library import PREFIX, plugins
from ._progress import Progress
from ._results import Comparison, Convergence, Frames, Report, Run, Scorecard, Study, load
from ._simulation import Body, Simulation
from ._table import Table

__version__ = version("weir-sph")

CONFIGS = PREFIX / "share" / "weir" / "configs"
"""The shipped cases: lessons/, validation/, papers/ and benchmarks/."""

EXAMPLES = PREFIX / "share" / "weir" / "examples"
"""The shipped examples, with the notebooks in notebooks/."""

__all__ = [
    "CONFIGS",
    "EXAMPLES",
    "PREFIX",
    "Body",
    "Comparison",
    "Convergence",
    "Error",
    "Frame",
    "Frames",
    "InputError",
    "Progress",
    "Report",
    "Run",
    "RunError",
    "Scorecard",
    "Simulation",
    "Study",
    "Table",
    "WeirWarning",
    "command",
    "compare",
    "converge",
    "load",
    "plugins",
    "run",
    "score",
]
