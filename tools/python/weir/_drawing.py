"""A frame through Matplotlib, which is slow to import, and so is left to this module."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from ._errors import InputError
from ._table import Array

if TYPE_CHECKING:
    from ._frame import Frame

UNITS = {"velocity": "speed (m/s)", "pressure": "pressure (Pa)", "density": "density (kg/m³)", "support": "support (m)"}


def lone_axes(dimension: int) -> Any:
    """Unknown to pyplot, which would show them a second time."""
    return Figure(figsize=(7, 4.5)).add_subplot(projection="3d" if dimension == 3 else None)


def draw_flat(frame: "Frame", ax: Any, style: dict[str, Any]) -> Any:
    places, width = frame["position"][:, :2], 1.1 * frame.spacing
    dots = EllipseCollection(width, width, 0, units="xy", offsets=places, offset_transform=ax.transData, **style)
    ax.add_collection(dots, autolim=False)
    ax.add_collection(LineCollection(frame.walls[:, :, :2], colors="0.25", linewidths=1.2))
    ax.update_datalim(places)
    ax.margins(0.03)
    ax.autoscale_view()
    ax.set(aspect="equal", xlabel="x (m)", ylabel="y (m)")
    return dots


def draw_in_space(frame: "Frame", ax: Any, style: dict[str, Any]) -> Any:
    up = int(np.abs(frame.gravity).argmax()) if frame.gravity.any() else 1
    order = [2, 1, 0] if up == 0 else [0, 2, 1] if up == 1 else [0, 1, 2]
    places, walls = frame["position"][:, order], frame.walls[:, :, order]
    points = np.concatenate([places, walls.reshape(-1, 3)])
    points = points[np.isfinite(points).all(axis=1)]
    low, high = (points.min(axis=0), points.max(axis=0) + frame.spacing) if len(points) else (np.zeros(3), np.ones(3))
    ax.computed_zorder = False  # the water shows through the walls
    size = (200 * frame.spacing / np.linalg.norm(high - low)) ** 2
    dots = ax.scatter(*places.T, c=style.pop("array"), s=size, linewidths=0, depthshade=False, zorder=2, **style)
    if len(walls):
        ax.add_collection3d(Poly3DCollection(walls, facecolor="0.4", alpha=0.1, linewidth=0, zorder=1))
    for shown, axis, least, most in zip("xyz", order, low, high, strict=True):
        limits = (most, least) if shown == "y" and up != 2 else (least, most)  # two swapped axes would mirror it
        ax.set(**{f"{shown}lim": limits, f"{shown}label": f"{'xyz'[axis]} (m)"})
    ax.set_box_aspect(high - low)
    ax.locator_params(nbins=4)
    return dots


def draw(frame: "Frame", colours: Array, field: str | None, ax: Any, style: dict[str, Any]) -> Any:
    """`field` labels the colour bar; without it there is none."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(7, 4.5)).add_subplot(projection="3d" if frame.dimension == 3 else None)
    if (ax.name == "3d") != (frame.dimension == 3):
        raise InputError(f"a {frame.dimension}D frame needs {frame.dimension}D axes")
    dots = (draw_flat if frame.dimension == 2 else draw_in_space)(frame, ax, {**style, "array": colours})
    ax.set_title(f"t = {frame.time:.4g} s")
    if field:
        place = (1.03, 0, 0.025, 1) if frame.dimension == 2 else (1.22, 0.2, 0.03, 0.6)
        ax.figure.colorbar(dots, cax=ax.inset_axes(place), label=UNITS.get(field, field))
    return ax
