"""The commands as functions, and their folders as objects."""

import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
from matplotlib.image import imread

import weir

RELEASE = Path(__file__).parents[1] / "compatibility" / "release-0.1.0"


def test_a_run_holds_what_its_files_do() -> None:
    run = weir.run("dam.ini", {"output.boundary_particles": True, "tank.shift": "0.1*t^2, 0"}, output="my out")
    again = weir.load("my out")
    assert isinstance(again, weir.Run) and again.summary == json.loads(Path("my out/summary.json").read_text())
    pandas.testing.assert_frame_equal(pandas.DataFrame(run.series), pandas.read_csv("my out/series.csv", dtype=float))
    assert run.config["pipeline.solver"] == "consistent"
    assert list(run.frames.times) == [frame.time for frame in run.frames] == [0, 0.1, 0.2, 0.3]
    assert [frame.time for frame in run.frames[::-2]] == [0.3, 0.1]
    frame = run.frames.at(0.19)
    assert list(frame["id"]) == list(range(160))
    assert frame.walls[..., 0].min() == pytest.approx(0.004, abs=1e-6)
    assert len(frame.boundary["pressure"]) == len(frame.boundary["position"]) > 0
    table = frame.to_pandas()
    assert np.hypot(table.velocity_x, table.velocity_y).max() == pytest.approx(run.series["max_speed"][8])
    with pytest.raises(KeyError, match="did you mean front"):
        run.series["frnt"]


def test_earlier_results_are_replaced_only_by_force() -> None:
    assert weir.run("dam.ini", {"simulation.steps": 2}).folder == Path("results/dam").absolute()
    with pytest.raises(weir.InputError, match="force"):
        weir.run("dam.ini")
    assert weir.run("dam.ini", {"simulation.steps": 3}, force=True).summary["steps"] == 3
    with pytest.raises(weir.InputError, match="did you mean --force"):
        weir.run("dam.ini", forse=True)


def test_a_replaced_run_does_not_show_the_earlier_report() -> None:
    earlier = weir.run("dam.ini", {"simulation.steps": 2}, output="out")._repr_mimebundle_()
    assert "fixed-ghost" in earlier["text/html"]
    run = weir.Simulation("dam.ini", {"pipeline.boundary": "mirror", "simulation.steps": 2}).run("out", force=True)
    assert list(run._repr_mimebundle_()) == ["image/png"]
    assert "mirror" in run.report.path.read_text()


def test_a_folder_of_release_0_1_0_loads() -> None:
    run = weir.load(RELEASE / "shipped")
    assert len(run.frames) == 3 and len(run.frames[-1]["pressure"]) == run.summary["particles"]
    assert run.series["time"][-1] == pytest.approx(run.summary["simulated_time"])


def test_the_pieces_of_a_frame_are_joined() -> None:
    folder = shutil.copytree(RELEASE / "shipped", Path("out"))
    pieces = '<Piece Source="fluid_00000.vtu"/><Piece Source="fluid_00001.vtu"/>'
    (folder / "frames/fluid_00002.pvtu").write_text(f"<VTKFile>{pieces}</VTKFile>")
    (folder / "fluid.pvd").write_text((folder / "fluid.pvd").read_text().replace("2.vtu", "2.pvtu"))
    first, second, both = weir.load("out").frames
    assert list(both["id"]) == sorted([*first["id"], *second["id"]])
    assert both["position"].sum() == pytest.approx(first["position"].sum() + second["position"].sum())
    (folder / "frames/fluid_00001.vtu").unlink()
    with pytest.raises(weir.InputError, match="fluid_00001"):
        weir.load("out").frames[-1]


@pytest.mark.parametrize("name", ["series.csv", "summary.json", "fluid.pvd", "frames/fluid_00002.vtu"])
def test_a_damaged_file_is_named(name: str) -> None:
    path = shutil.copytree(RELEASE / "shipped", Path("out")) / name
    path.write_bytes(path.read_bytes()[:-80])
    with pytest.raises(weir.InputError, match=name):
        weir.load("out").frames[-1]


def test_a_folder_without_results_is_refused() -> None:
    with pytest.raises(weir.InputError, match="no results"):
        weir.load(".")


def test_a_comparison_keeps_a_failed_run_as_a_row() -> None:
    with pytest.warns(weir.WeirWarning):
        comparison = weir.compare("dam.ini", vary={"simulation.time_step": ["auto", 0.05]})
    table = comparison.to_pandas()
    assert list(table.status) == ["finished", "failed"] and "blew up" in table.reason[1]
    assert table.steps[0] == comparison.runs[table.variant[0]].summary["steps"] and np.isnan(table.seconds[1])
    assert isinstance(weir.load(comparison.folder), weir.Comparison)


def test_a_convergence_study_has_a_row_for_each_level() -> None:
    settings = {"simulation.duration": 0.05, "simulation.spacing": 0.04}
    study = weir.converge("dam.ini", settings, levels=2, support=[2.2, 2.6], output="out")
    front = pandas.DataFrame(study.table).query("quantity == 'front'")
    assert list(front.spacing) == [0.04, 0.02] and list(front.support) == [2.2, 2.6] and len(study.runs) == 2
    assert isinstance(weir.load("out"), weir.Convergence)


def test_a_scorecard_has_a_row_for_each_wall() -> None:
    card = weir.score(["fixed-ghost", "mirror"], quick=True, levels=1, only=["ceiling"])
    assert list(card.table["variant"][:2]) == ["fixed-ghost", "mirror"] and "mirror/ceiling" in card.runs
    assert isinstance(weir.load("results/score"), weir.Scorecard)
    page = card._repr_html_()
    assert page.startswith("<iframe") and page.count("<") == 2 and "mirror" in page


def test_users_text_stays_text() -> None:
    run = weir.run("dam.ini", {"probe.-<b>": {"type": "height", "at": (0.1, 0)}, "simulation.steps": 1})
    assert run.series["-<b>"][0] == pytest.approx(0.32, abs=0.01)
    assert "-&lt;b&gt;" in run.series._repr_html_()


@pytest.mark.parametrize("case", ["dam.ini", weir.CONFIGS / "papers" / "zhu-3d-block.ini"])
def test_a_frame_shows_its_water(case: Path) -> None:
    frame = weir.Simulation(case, {"simulation.spacing": 0.04}, threads=1).frame()
    picture = imread(io.BytesIO(frame._repr_png_()))
    at_rest = np.abs(picture[..., :3] - [0.267, 0.005, 0.329]).max(axis=-1) < 0.02  # the foot of the colour scale
    assert at_rest.mean() > 0.01


def test_the_manuals_example_runs() -> None:
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    exec(page.split("```python\n")[1].split("```")[0], {})  # noqa: S102
    assert weir.load("out").summary["particles"] == 640


def test_the_environment_has_the_command() -> None:
    command = Path(sys.executable).with_name("weir")
    assert subprocess.check_output([command, "--version"], text=True).startswith(f"weir {weir.__version__} ")
    assert subprocess.run([sys.executable, "-m", "weir", "run", "absent.ini"], check=False).returncode == 2
    assert "consistent" in weir.command("plugins")
