"""Stepping, reading, writing, steering and saving."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest

import weir

PLUGINS = weir.plugins()
SOLVERS = list(PLUGINS["name"][PLUGINS["kind"] == "solver"])
WALLS = list(PLUGINS["name"][PLUGINS["kind"] == "boundary"])
PISTON = {"solid.piston": {"min": (0.44, 0), "max": (0.7, 0.6), "steered": True}}
BOAT = {"solid.boat": {"min": (0.04, 0.28), "max": (0.16, 0.36), "density": 500}}
INK = {"effect.ink": {"type": "tracer", "initial": "x < 0.1"}}


def open_dam(settings: dict[str, Any]) -> weir.Simulation:
    return weir.Simulation("dam.ini", settings, threads=1)


def state(source: weir.Simulation | weir.Frame) -> bytes:
    return b"".join(source[name].tobytes() for name in ("id", "position", "velocity", "pressure"))


@pytest.mark.parametrize("settings", [{}, {"pipeline.solver": "dfsph"}, {"simulation.time_step": 3e-4}])
def test_stepping_gives_the_commands_bytes(settings: dict[str, Any]) -> None:
    run = weir.run("dam.ini", settings)
    whole, in_parts, one_by_one = (open_dam(settings) for _ in range(3))
    whole.advance()
    for row in range(1, 13):
        in_parts.advance(row * 0.025)
        assert in_parts.measure() == pytest.approx({name: run.series[name][row] for name in run.series}, rel=1e-11)
        for name in in_parts.fields:  # looking changes nothing
            assert len(in_parts[name]) == 160
    while one_by_one.time < 0.3:
        one_by_one.step()
    assert state(whole) == state(in_parts) == state(one_by_one) == state(run.frames[-1])


def test_a_run_in_this_process_writes_the_commands_files(sim: weir.Simulation) -> None:
    seen: list[int] = []
    ours, theirs = sim.run("ours", lambda sim: seen.append(sim.steps)), weir.run("dam.ini")
    for name in ("series.csv", "config.ini", "frames/fluid_00003.vtu"):
        assert (ours.folder / name).read_bytes() == (theirs.folder / name).read_bytes()
    assert "<html" in ours.report.path.read_text() and "text/html" in theirs._repr_mimebundle_()
    assert seen == list(range(1, theirs.summary["steps"] + 1))


def test_advance_ends_where_it_is_told(sim: weir.Simulation) -> None:
    for until in (0, 0.0123, 0.0123, 0.3, 0.3123):
        sim.advance(until)
        assert sim.time == until
    sim.advance()
    assert sim.time == 0.3123
    limited = open_dam({"simulation.steps": 7})
    limited.step(3)
    limited.advance()
    limited.advance()
    assert limited.steps == 7
    limited.advance(1, lambda sim: sim.steps < 9)
    assert limited.steps == 9


def test_settings_take_pythons_values() -> None:
    Path("coarse.ini").write_text("[simulation]\nextends = dam.ini\n[variant.coarse]\nsimulation.spacing = 0.04\n")
    sim = weir.Simulation(
        Path("coarse.ini"),
        {
            "water.column": {"max": np.array([0.2, 0.2]), "velocity": ("y", 0)},
            "simulation.guard": False,
            "simulation.seed": np.int64(3),
            "simulation.steps": 1e3,
            "fluid.density": np.float32(998.2),
            "output.fields": ["fate", "volume"],
        },
        variant="coarse",
    )
    assert sim["position"].shape == (25, 3)
    assert sim["velocity"][:, 0] == pytest.approx(sim["position"][:, 1])
    assert sim.scene["density"] == np.float32(998.2)
    assert sim.summary["step_limit"] == 1000


def test_fields_are_copies_in_order_of_id(sim: weir.Simulation) -> None:
    assert {"position", "pressure", "gauge_pressure"} <= set(sim.fields)
    assert len(set(sim.fields)) == len(sim.fields) and "host_reference" not in sim
    sim.advance(0.2)
    before = sim["position"]
    sim["position"][:] = 0
    sim.step()
    assert list(sim["id"]) == list(range(160))
    assert sim["position"] == pytest.approx(before, abs=0.004)
    assert np.linalg.norm(sim.boundary("normal"), axis=1) == pytest.approx(1)


@pytest.mark.parametrize("solver", SOLVERS)
def test_written_velocities_carry_the_water(solver: str) -> None:
    weightless = {"simulation.gravity": (0, 0), "simulation.reference_speed": 1}
    sim = open_dam({"pipeline.solver": solver, "water.column": {"min": (0.1, 0.1), "max": (0.3, 0.3)}, **weightless})
    start = sim["position"]
    sim["velocity"] = (1, 0.5)
    sim.advance(0.1)
    assert sim["position"] - start == pytest.approx(np.tile([0.1, 0.05, 0], (100, 1)), abs=1e-4)


@pytest.mark.parametrize("solver", ["consistent", "wcsph"])
def test_a_written_pressure_acts_as_a_starting_one(solver: str) -> None:
    given = open_dam({"pipeline.solver": solver, "water.column.pressure": "2000 + 30000*x*(0.2 - x)"})
    written, unwritten = (open_dam({"pipeline.solver": solver, "water.column.pressure": "zero"}) for _ in range(2))
    written["pressure"] = given["pressure"]
    assert written["pressure"] == pytest.approx(given["pressure"], abs=0.5)
    for sim in (given, written, unwritten):
        sim.step(2)
    effect = float(np.abs(given["velocity"] - unwritten["velocity"]).max())
    assert effect > 1e-3
    assert written["velocity"] == pytest.approx(given["velocity"], abs=effect / 100)


@pytest.mark.parametrize("solver", sorted(set(SOLVERS) - {"consistent"}))
def test_a_solver_whose_pressure_follows_from_the_positions_says_so(solver: str) -> None:
    sim = open_dam({"pipeline.solver": solver} | ({"solver.wcsph.density": "summation"} if solver == "wcsph" else {}))
    with pytest.warns(weir.WeirWarning, match="does not adopt"):
        sim["pressure"] = 500
    assert sim["pressure"] == pytest.approx(500, abs=0.5)


def test_a_full_tank_gives_back_the_pressure_that_is_written() -> None:
    sim = open_dam({"water.column.max": (0.5, 0.6), "simulation.spacing": 0.05})
    wanted = sim["pressure"] + 500 * (sim["position"][:, 0] - 0.25)
    sim["pressure"] = wanted
    assert sim["pressure"] == pytest.approx(wanted, abs=0.5)


@pytest.mark.parametrize("wall", WALLS)
def test_water_that_is_moved_finds_its_new_neighbours_and_walls(wall: str) -> None:
    """The column is mirrored to the other end of the tank, and must then fall as its mirror image."""
    settings = {"pipeline.boundary": wall, "pipeline.solver": "wcsph"}
    left, right = open_dam(settings), open_dam(settings)
    right["position"] = [0.5, 0, 0] + [-1, 1, 1] * right["position"]
    left.advance(0.1)
    right.advance(0.1)
    assert [0.5, 0, 0] + [-1, 1, 1] * right["position"] == pytest.approx(left["position"], abs=0.002)
    assert right.summary["penetrated"] == left.summary["penetrated"]


def test_positions_wrap_round_a_periodic_axis() -> None:
    sim = open_dam({"simulation.periodic": "x"})
    start = sim["position"]
    sim["position"] = start + [10.4, 0, 0]
    assert sim["position"][:, 0] == pytest.approx((start[:, 0] + 0.4) % 0.5, abs=1e-6)


def test_a_tracer_is_a_field_like_any_other() -> None:
    sim = open_dam(INK)
    assert list(sim["ink"]) == list(sim["position"][:, 0] < 0.1)
    sim["ink"] = sim["id"] % 2
    sim.advance(0.2)
    assert sim.frame()["ink"] == pytest.approx(sim["id"] % 2)


def test_ids_have_gaps_once_water_has_left() -> None:
    sim = open_dam({"tank.open": "+x", "tank.max": (0.24, 0.6)})
    whole = sim["velocity"]
    with pytest.warns(weir.WeirWarning, match="left the scene"):
        sim.advance(0.3)
    ids = sim["id"]
    assert len(ids) == sim.summary["present"] < ids.max()
    with pytest.raises(weir.InputError, match="shape"):
        sim["velocity"] = whole
    sim["velocity"] = np.outer(ids, [0.001, 0])
    assert sim["velocity"][:, 0] == pytest.approx(0.001 * ids)


def test_an_inlet_adds_particles_between_steps() -> None:
    hose = {"center": (0.1, 0.3), "radius": 0.04, "velocity": (1, 0)}
    sim = open_dam({"water.column.enabled": False, "inlet.hose": hose, "simulation.gravity": (0, 0)})
    sim["position"] = sim["position"]
    assert sim["velocity"].shape == (0, 3) and sim._repr_png_()
    sim.advance(0.1)
    ids, places = sim["id"], sim["position"]
    assert len(ids) == sim.summary["entered"] == 20
    sim["position"] = places + [0.1, 0.15, 0]
    sim["velocity"] = 0
    sim.save("state")
    sim.advance(0.2)
    assert len(sim["id"]) == 40
    assert sim["position"][np.isin(sim["id"], ids)] == pytest.approx(places + [0.1, 0.15, 0], abs=0.005)
    wanted = state(sim)
    sim.restore("state")
    sim.advance(0.2)
    assert state(sim) == wanted


def test_a_steered_piston_goes_where_it_is_sent() -> None:
    sim = open_dam(PISTON)
    start = sim.body("piston").position
    sim.steer("piston", (-0.4, 0), seconds=0.1)
    sim.advance(0.2)
    assert sim.body("piston").position - start == pytest.approx([-0.06, 0, 0])
    assert sim["position"][:, 0].max() < 0.38
    sim.steer("piston", angular_velocity=10)
    sim.advance(0.3)
    assert sim.body("piston").turn == pytest.approx([0, 0, 1])


def test_a_free_solid_is_thrown() -> None:
    sim = open_dam({"solid.ball": {"shape": "sphere", "center": (0.35, 0.4), "radius": 0.04, "density": 500}})
    sim.steer("ball", (0.5, 1))
    sim.advance(0.1)
    assert sim.body("ball").position == pytest.approx([0.4, 0.5 - 9.81 * 0.1**2 / 2, 0], abs=5e-4)


@pytest.mark.parametrize("settings", [{}, {"pipeline.boundary": "mirror", "pipeline.solver": "wcsph"}, INK, BOAT])
def test_a_restored_state_gives_the_same_bytes(settings: dict[str, Any]) -> None:
    sim, other = open_dam(PISTON | settings), open_dam(PISTON | settings)
    sim.steer("piston", (-0.2, 0), seconds=0.2)
    sim.advance(0.11)
    sim["position"] += [0.0001, 0.0001, 0]
    sim["velocity"] *= 0.5
    sim["pressure"] *= 0.5
    sim.save("state")
    sim.advance(0.2)
    wanted = state(sim), sim.measure()
    for each in (sim, other):
        each.restore("state")
        assert each.time == 0.11
        each.advance(0.2)
        assert (state(each), each.measure()) == wanted
    assert sorted(path.name for path in Path().iterdir()) == ["dam.ini", "state"]


def test_a_simulation_goes_on_from_a_runs_folder(sim: weir.Simulation) -> None:
    weir.run("dam.ini", {"simulation.duration": 0.1}, output="short")
    sim.restore("short")
    sim.advance()
    assert state(sim) == state(weir.run("dam.ini").frames[-1])


def test_an_edited_plugin_is_used_while_the_old_one_is_still_loaded() -> None:
    source = """#define WEIR_ONE_LANE
        #include <weir/plugin.h>
        static void bounds(weir_host *host, float *smallest, float *largest) { host->warn(host, "edition %d"); }
        WEIR_PLUGIN(.name = "edited", WEIR_SMOOTHING_HOOKS(.bounds = bounds))
        """
    kept = []
    for edition in (1, 2, 2):
        Path("edited.c").write_text(source % edition)
        with pytest.warns(weir.WeirWarning, match=f"edition {edition}") as warned:
            kept.append(weir.Simulation("dam.ini", {"pipeline.smoothing": "edited"}, plugins="edited.c"))
        assert warned[0].filename == __file__
        if edition == 1:
            kept[0].save("state")
    with pytest.raises(weir.InputError, match="edited has changed"):
        kept[1].restore("state")
