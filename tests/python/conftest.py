"""The tests run on the installed package, each in an empty folder."""

from pathlib import Path

import pytest

import weir

# 160 particles, which meet the far wall at 0.2 s.
DAM = """
[simulation]
dimension = 2
spacing = 0.02
duration = 0.3

[tank]
min = 0 0
max = 0.5 0.6

[water.column]
min = 0 0
max = 0.2 0.32

[probe.front]
type = front
direction = +x

[output]
interval = 0.1
series_interval = 0.025
"""


@pytest.fixture(autouse=True)
def dam(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Puts dam.ini into the working directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    Path("dam.ini").write_text(DAM)


@pytest.fixture
def sim(dam: None) -> weir.Simulation:
    return weir.Simulation("dam.ini", threads=1)
