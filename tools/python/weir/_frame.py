"""The water at one time."""

import io
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._errors import unknown
from ._table import Array, Table

if TYPE_CHECKING:
    import pandas


class Frame(Mapping[str, Array]):
    """Fields by their names, in order of id. Vectors have three components in 2D too. In Jupyter it shows a picture.

    `walls[face, corner]` is a point of the walls' surface, whose faces are segments in 2D and triangles in 3D.
    `boundary` holds the wall particles' fields, if the run wrote them.
    """

    def __init__(
        self,
        fields: Mapping[str, Array],
        *,
        time: float,
        walls: Array,
        spacing: float,
        gravity: Array,
        boundary: Mapping[str, Array] | None = None,
    ) -> None:
        self._fields = dict(fields)
        self.time, self.walls, self.spacing, self.gravity = time, walls, spacing, gravity
        self.dimension: int = walls.shape[1]
        self.boundary = dict(boundary or {})

    def __getitem__(self, name: str) -> Array:
        if name not in self._fields:
            raise unknown("field", name, self)
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"<weir.Frame at t = {self.time:g} s, of {len(self['position'])} particles: {', '.join(self)}>"

    @property
    def table(self) -> Table:
        """A row for each particle. A vector gives the columns NAME_x, NAME_y and, in 3D, NAME_z."""
        table = Table()
        for name, values in self.items():
            if values.ndim == 1:
                table[name] = values
            else:
                ends = "xyz"[: self.dimension] if values.shape[1] == 3 else range(values.shape[1])
                table.update({f"{name}_{end}": values[:, k] for k, end in enumerate(ends)})
        return table

    def to_pandas(self) -> "pandas.DataFrame":
        return self.table.to_pandas()

    def plot(self, field: str = "velocity", ax: Any = None, *, colorbar: bool = True, **style: Any) -> Any:
        """Draws the walls, and the particles coloured by a field or its magnitude. Returns Matplotlib's axes.

        `style` goes to the particles' collection: `cmap="magma"`, `clim=(0, 2000)`. A 3D frame needs 3D axes.
        """
        from ._drawing import draw

        values = self[field]
        colours = values
        if values.ndim > 1:
            colours = np.linalg.norm(values, axis=1)
            style.setdefault("clim", (0, None if colours.any() else 1))
        return draw(self, colours, field if colorbar else None, ax, style)

    def _repr_png_(self) -> bytes:
        from ._drawing import lone_axes

        picture = io.BytesIO()
        self.plot(ax=lone_axes(self.dimension)).figure.savefig(picture, format="png", bbox_inches="tight")
        return picture.getvalue()
