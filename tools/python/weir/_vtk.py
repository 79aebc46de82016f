"""The VTK files of an output folder, as docs/output.md describes them."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from ._errors import InputError
from ._table import Array

TYPES = {"Float32": "<f4", "Float64": "<f8", "Int32": "<i4"}


def read_collection(path: Path) -> list[tuple[float, Path]]:
    """The time and the file of each frame; none if there is no such collection."""
    try:
        entries = ElementTree.parse(path).iter("DataSet") if path.exists() else ()
        return [(float(entry.attrib["timestep"]), path.parent / entry.attrib["file"]) for entry in entries]
    except (OSError, KeyError, ValueError, ElementTree.ParseError) as error:
        raise InputError(f"cannot read {path}: {error}") from None


def read_grid(path: Path) -> dict[str, Array]:
    """The points, as `position`, and the arrays that they carry. The pieces of a `.pvtu` file are joined."""
    try:
        if path.suffix == ".pvtu":
            sources = [path.parent / piece.attrib["Source"] for piece in ElementTree.parse(path).iter("Piece")]
            pieces = [read_grid(source) for source in sources if source.suffix == ".vtu"]
            return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        head, _, data = path.read_bytes().partition(b'<AppendedData encoding="raw">\n_')
        root = ElementTree.fromstring(head + b"</VTKFile>")
        arrays = {}
        for array in root.findall(".//Points/DataArray") + root.findall(".//PointData/DataArray"):
            offset, width = int(array.attrib["offset"]), int(array.get("NumberOfComponents", 1))
            kind = np.dtype(TYPES[array.attrib["type"]])
            length = int(np.frombuffer(data, "<i8", 1, offset)[0])
            values = np.frombuffer(data, kind, length // kind.itemsize, offset + 8).copy()
            arrays[array.attrib["Name"]] = values.reshape(-1, width) if width > 1 else values
        return arrays
    except (OSError, LookupError, ValueError, ElementTree.ParseError) as error:
        raise InputError(f"cannot read {path}: {error}") from None
