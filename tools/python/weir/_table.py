"""weir's CSV files, as columns."""

import csv
import html
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError, unknown

if TYPE_CHECKING:
    import pandas

Array = NDArray[Any]

SHOWN_ROWS = 30


class Table(dict[str, Array]):
    """Columns by their names. It is a dict of arrays, so `pandas.DataFrame(table)` takes it as it is."""

    def __missing__(self, name: str) -> Array:
        raise unknown("column", name, self)

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(self)

    def _row_count(self) -> int:
        return min(map(len, self.values()), default=0)

    def __repr__(self) -> str:
        return f"<weir.Table of {self._row_count()} rows: {', '.join(self)}>"

    def _repr_html_(self) -> str:
        def cell(value: Any) -> str:
            return html.escape(value) if isinstance(value, str) else "" if np.isnan(value) else f"{value:.6g}"

        count = self._row_count()
        numbers = range(count) if count <= SHOWN_ROWS else [*range(5), None, *range(count - 5, count)]
        rows = [["…" if row is None else cell(column[row]) for column in self.values()] for row in numbers]
        head = "".join(f"<th>{html.escape(name)}</th>" for name in self)
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def unguarded(text: str) -> str:
    """weir puts an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=[=+\-@\t ])", "", text)


def read_table(path: Path, texts: tuple[str, ...] = ()) -> Table:
    """A column of numbers is of floats, with NaN where it is empty. Those named in `texts` are never numbers."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = [row for row in csv.reader(file) if row]
    except (OSError, csv.Error) as error:
        raise InputError(f"cannot read {path}: {error}") from None
    if len({len(row) for row in rows}) != 1:
        raise InputError(f"{path} is damaged: it is empty, or its rows differ in length")
    table = Table()
    for name, *cells in zip(*rows, strict=True):
        column: Array = np.array([unguarded(cell) for cell in cells], dtype=object)
        try:
            column = column if name in texts else np.array([cell or "nan" for cell in cells], dtype=float)
        except ValueError:
            pass
        table[unguarded(name)] = column
    return table
