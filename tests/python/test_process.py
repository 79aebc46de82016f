"""Ctrl-C, threads, forks, garbage collection and the interpreter's end."""

import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import weir

ENDLESS = {"simulation.duration": 1e4, "output.interval": 0, "output.series_interval": 0}


@pytest.fixture
def ctrl_c_after() -> Iterator[Callable[[float], object]]:
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.signal(signal.SIGALRM, usual)


def thread_count() -> int:
    return len(list(Path("/proc/self/task").iterdir()))


def test_ctrl_c_stops_between_two_steps(ctrl_c_after: Callable[[float], object]) -> None:
    sim, calm = (weir.Simulation("dam.ini", ENDLESS | {"simulation.spacing": 0.04}, threads=1) for _ in range(2))
    gc.collect()  # Python drops an exception that lands in a finaliser
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_after(0.01)
        sim.advance()
    for attempt in range(1, 500):  # it lands at any line of the package
        with pytest.raises(KeyboardInterrupt):
            ctrl_c_after(1e-6 * attempt)
            for _ in range(10000):
                sim.step(1 + attempt % 2)
    sim.step()
    calm.step(sim.steps)
    assert sim["position"].tobytes() == calm["position"].tobytes()


def test_ctrl_c_leaves_a_checkpoint() -> None:
    with pytest.raises(KeyboardInterrupt):
        weir.run("dam.ini", ENDLESS, output="out", progress=lambda _: signal.default_int_handler(signal.SIGINT, None))
    summary = weir.load("out").summary
    assert summary["status"] == "interrupted"
    resumed = weir.run("dam.ini", ENDLESS | {"simulation.steps": summary["steps"] + 1}, output="out", resume=True)
    assert resumed.summary["status"] == "finished" and resumed.summary["simulated_time"] > summary["simulated_time"]


def test_other_threads_run_while_it_steps() -> None:
    sim = weir.Simulation("dam.ini", ENDLESS, threads=1)
    calls: list[weir.Progress] = []
    turns = 0

    def listen(progress: weir.Progress) -> None:
        calls.append(progress)
        if turns > 1000 or len(calls) > 100:
            raise EOFError

    with ThreadPoolExecutor() as pool:
        stepping = pool.submit(sim.advance, progress=listen)
        while not stepping.done():
            turns += bool(calls) and sim.time == calls[-1].time  # the other thread is then in the library
    assert isinstance(stepping.exception(), EOFError) and turns > 1000


def test_threads_take_turns_at_one_simulation(sim: weir.Simulation) -> None:
    def work(_: int) -> None:
        for _ in range(20):
            sim.step()
            assert len(sim.frame()["id"]) == 160

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    alone = weir.Simulation("dam.ini")
    alone.step(80)
    assert sim["position"].tobytes() == alone["position"].tobytes()
    with ThreadPoolExecutor() as pool, pytest.raises(weir.InputError, match="closed"):
        pool.submit(sim.close)
        while True:
            sim.step()


def final_positions(threads: int) -> bytes:
    ball = {"shape": "sphere", "center": (0.27, 0.06), "radius": 0.06, "density": 500}
    settings = {"water.column.velocity": "y, 0", "solid.ball": ball}
    with weir.Simulation("dam.ini", settings, threads=threads) as sim:
        sim.advance(0.03)
        return sim["position"].tobytes()


def test_simulations_run_side_by_side() -> None:
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(final_positions, [1, 2] * 4))) == 1


def test_a_forked_child_opens_its_own_simulations() -> None:
    """In a new process, since OpenMP reads its number of threads once."""
    program = """if True:
        import os, signal, sys, weir
        sim = weir.Simulation("dam.ini", threads=2)
        sim.step()
        wanted = sim["velocity"]
        if not os.fork():
            signal.alarm(60)
            try:
                sim.step()
            except weir.InputError:
                sim = weir.Simulation("dam.ini", threads=2)
            sim.step()
            sys.exit(bool((sim["velocity"] != wanted).any()))
        sim.step()
        sys.exit(os.wait()[1] != 0)
        """
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"OMP_NUM_THREADS": "2"}, check=True, timeout=120)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of forking a process that has threads
def test_errors_come_back_from_other_processes() -> None:
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(weir.InputError, match="threads"):
        pool.map(final_positions, [0])


def test_garbage_is_collected_in_any_order() -> None:
    complaints = []

    class Owner:
        def __init__(self) -> None:
            self.sim, self.circle = weir.Simulation("dam.ini", threads=2), self

        def __del__(self) -> None:
            try:
                self.sim.step()
            except weir.InputError as error:
                complaints.append(str(error))

    weir.Simulation("dam.ini")
    gc.collect()
    before = thread_count()
    for _ in range(3):
        Owner()
    gc.collect()
    deadline = time.monotonic() + 20
    while thread_count() > before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert thread_count() <= before and all("closed" in text for text in complaints)


def test_python_ends_while_a_daemon_thread_steps() -> None:
    program = f"""if True:
        import threading, weir
        idle, busy = (weir.Simulation("dam.ini", {ENDLESS}, threads=2) for _ in range(2))
        started = threading.Event()
        threading.Thread(target=lambda: busy.advance(None, lambda _: started.set()), daemon=True).start()
        started.wait()
        """
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")
