"""A mistake raises an exception that names it, and leaves the simulation as it was."""

import copy
import pickle
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import weir

BLOCK = {"solid.block": {"min": (0.3, 0), "max": (0.5, 0.3), "steered": True}}


def one_at(*place: float) -> Callable[[Any], Any]:
    return lambda old: np.vstack([old[:-1], place])


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("velocty", lambda _: 0, "did you mean velocity"),
        ("host_reference", lambda _: 0, "no field"),
        (3, lambda _: 0, "no field"),
        ("velocity", lambda old: old[1:], "shape"),
        ("velocity", lambda old: old.T, "shape"),
        ("velocity", lambda old: old[:, 0], "shape"),
        ("velocity", lambda _: [[1, 2], [3]], "numbers"),
        ("velocity", lambda _: None, "numbers"),
        ("velocity", lambda _: "fast", "numbers"),
        ("velocity", lambda old: old + 1j, "real numbers"),
        ("velocity", one_at(np.nan, 0, 0), "particle 159 is not a finite"),
        ("velocity", one_at(1e300, 0, 0), "particle 159 is not a finite"),
        ("velocity", one_at(0, 0, 1), "2D"),
        ("velocity", one_at(3e38, 3e38, 0), "reference_speed"),
        ("pressure", lambda _: np.inf, "finite"),
        ("position", one_at(0.4, 0.15, 0), "inside solid.block"),
        ("position", one_at(0.1, -0.001, 0), "outside the tank"),
        ("position", one_at(-50, 0.1, 0), "outside the tank"),
        ("position", one_at(0.1, 1e300, 0), "too far"),
        ("position", lambda _: (0.1, 0.1), "heap"),
        ("id", lambda old: old[::-1], "host"),
        ("id", lambda _: 0.5, "whole numbers"),
        ("support", lambda old: 100 * old, "host"),
        ("density", lambda old: old, "write pressure"),
        ("neighbours", lambda old: old, "anew"),
    ],
)
def test_bad_values_change_nothing(name: str, values: Callable[[Any], Any], cause: str) -> None:
    sim, untouched = (weir.Simulation("dam.ini", BLOCK, threads=1) for _ in range(2))
    with pytest.raises(weir.InputError, match=cause):
        sim[name] = values(sim[name] if name in set(sim) else None)
    sim.step(3)
    untouched.step(3)
    assert sim["velocity"].tobytes() == untouched["velocity"].tobytes()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda sim: sim.advance(-1), "cannot advance"),
        (lambda sim: sim.advance(np.nan), "cannot advance"),
        (lambda sim: sim.step(-1), "steps"),
        (lambda sim: sim.run("out"), "no step"),
        (lambda sim: sim.body("blok"), "did you mean block"),
        (lambda sim: sim.steer("tank", (1, 0)), "steered = on"),
        (lambda sim: sim.steer("block", (np.nan, 0)), "finite"),
        (lambda sim: sim.steer("block", 1), "velocities"),
        (lambda sim: sim.steer("block\0", (1, 0)), "zero byte"),
        (lambda sim: sim.save("dam.ini"), "not a saved state"),
        (lambda sim: sim.save("."), "not a saved state"),
        (lambda sim: sim.save("absent/state"), "No such file"),
        (lambda sim: sim.restore("absent"), "No such file"),
        (lambda sim: sim.restore("dam.ini"), "not a checkpoint"),
        (lambda sim: sim.restore("."), "No such file"),
        (lambda sim: sim.advance(1, lambda sim: sim.step()), "callback"),
        (lambda sim: sim.advance(1, lambda sim: sim.close()), "callback"),
        (lambda sim: sim.advance(1, lambda sim: sim.restore("state")), "callback"),
    ],
)
def test_bad_calls_are_refused(mistake: Callable[[weir.Simulation], object], cause: str) -> None:
    sim = weir.Simulation("dam.ini", BLOCK, threads=1)
    sim.step()
    with pytest.raises(weir.InputError, match=cause):
        mistake(sim)
    sim.advance(0.01)
    assert sim.measure()["time"] == 0.01


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"case": "absent.ini"}, "absent.ini"),
        ({"case": "[simulation]\ndimension = 2"}, "not a file's name"),
        ({"settings": {"simulation.spacing": None}}, "a setting is"),
        ({"settings": ["simulation.spacing=1"]}, "dict"),
        ({"settings": {"simulation.spacing": 1e-6}}, "particles"),
        ({"variant": "coarse"}, "no variant"),
        ({"threads": 10**6}, "threads"),
        ({"device": "mesh"}, "cpu or cuda"),
        ({"plugins": ["absent.so"]}, "absent.so"),
        ({"plugins": ["broken.c"]}, r"(?s)broken.c:1.*does not compile"),
    ],
)
def test_a_bad_case_is_refused(arguments: dict[str, Any], cause: str) -> None:
    Path("broken.c").write_text("no C\n")
    with pytest.raises(weir.InputError, match=cause):
        weir.Simulation(**{"case": "dam.ini", **arguments})


@pytest.mark.filterwarnings("ignore::weir.WeirWarning")
@pytest.mark.parametrize(
    ("key", "value", "kind"),
    [("pipeline.boundary", "miror", weir.InputError), ("simulation.time_step", "0.02", weir.RunError)],
)
def test_errors_have_the_commands_message(key: str, value: str, kind: type[weir.Error]) -> None:
    words = [str(weir.PREFIX / "bin" / "weir"), "run", "dam.ini", "--set", f"{key}={value}"]
    message = (
        subprocess.run(words, capture_output=True, text=True, check=False).stderr.partition("weir: error: ")[2].strip()
    )
    with pytest.raises(kind) as stepping:
        weir.Simulation("dam.ini", {key: value}).advance()
    with pytest.raises(kind) as running:
        weir.run("dam.ini", {key: value}, output="out")
    assert str(stepping.value) == str(running.value) == message != ""


def test_a_failed_simulation_can_be_read_and_restored(sim: weir.Simulation) -> None:
    sim.save("state")
    with pytest.raises(weir.RunError):
        sim["pressure"] = 1e30 * (sim["id"] % 2)
        sim.advance()
    assert len(sim.frame()["pressure"]) == 160
    for use in (sim.step, sim.measure, lambda: sim.save("state"), lambda: sim.__setitem__("velocity", 0)):
        with pytest.raises(weir.RunError):
            use()
    sim.restore("state")
    sim.advance(0.01)


def test_a_state_must_be_whole_and_of_this_case(sim: weir.Simulation) -> None:
    weir.Simulation("dam.ini", {"pipeline.boundary": "mirror"}).save("state")
    with pytest.raises(weir.InputError, match="pipeline.boundary was mirror"):
        sim.restore("state")
    sim.save("state")
    Path("state").write_bytes(Path("state").read_bytes()[:-100])
    with pytest.raises(weir.InputError, match="damaged"):
        sim.restore("state")
    weir.run("dam.ini", {"simulation.steps": 1}, output="out")
    with pytest.raises(weir.InputError, match="a run's checkpoint"):
        sim.save("out/checkpoint")


def test_a_closed_simulation_refuses_all_work(sim: weir.Simulation) -> None:
    with sim:
        sim.advance(0.01)
        pressure = sim["pressure"]
    sim.close()
    for use in (sim.step, sim.advance, sim.measure, sim.frame, lambda: sim["id"], lambda: sim.restore("state")):
        with pytest.raises(weir.InputError, match="closed"):
            use()
    assert sim.time == 0.01 and sim.summary["device"] == "cpu" and pressure.max() > 0 and "closed" in repr(sim)


def test_a_simulation_has_no_copies(sim: weir.Simulation) -> None:
    for duplicate in (copy.copy, copy.deepcopy, pickle.dumps):
        with pytest.raises(TypeError, match="save it"):
            duplicate(sim)


def test_an_exception_in_a_callback_leaves_a_run_that_resumes(sim: weir.Simulation) -> None:
    with pytest.raises(ZeroDivisionError):
        sim.run("out", lambda sim: 1 / (sim.steps - 20))
    assert sim.steps == 20 and weir.load("out").summary["status"] == "interrupted"
    sim.advance()
    assert weir.run("dam.ini", output="out", resume=True).frames[-1]["position"].tobytes() == sim["position"].tobytes()
