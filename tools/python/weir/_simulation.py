"""A case that Python steps, reads and changes."""

import functools
import itertools
import math
import operator
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError, unknown
from ._frame import Frame
from ._handle import Handle
from ._library import Listener, call, from_c, load_library, loadable, members, open_catalog, read_config, to_c
from ._progress import Progress, Watcher, watching
from ._results import Run
from ._settings import Paths, Settings, StrPath, path_text, setting_texts
from ._table import Array

TYPES = (np.float32, np.float64, np.int32)  # by weir_value_type
FRAME_FIELDS = ("position", "id", "velocity", "density", "pressure", "support", "neighbours")
# Between looks at Ctrl-C. Each takes Python's lock, for which it may wait 5 ms if another thread is busy.
LISTEN_SECONDS = 0.1

Callback = Callable[["Simulation"], object]
Method = TypeVar("Method", bound=Callable[..., Any])


class Body(NamedTuple):
    """How the tank or a solid lies and moves. Each is a vector of three, and angles are in degrees."""

    position: Array
    turn: Array
    velocity: Array
    angular_velocity: Array
    acceleration: Array
    angular_acceleration: Array


def numbers(values: ArrayLike, what: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what} needs an array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} needs real numbers, not {array.dtype}")
    return array


def make_config(case: StrPath, settings: Settings | None, variant: str | None) -> Any:
    lib = load_library()[1]
    config = read_config(path_text(case))
    if variant is not None:
        names = [from_c(lib.weir_config_variant_name(config, k)) for k in range(lib.weir_config_variant_count(config))]
        if variant not in names:
            raise unknown("variant", variant, names)
        call(lib.weir_config_apply_variant, config, names.index(variant))
    for key, value in setting_texts(settings):
        call(lib.weir_config_set, config, to_c(key), to_c(value), b"--set")
    return config


def exclusive(method: Method) -> Method:
    @functools.wraps(method)
    def guarded(self: "Simulation", *arguments: Any, **keywords: Any) -> Any:
        return self._handle.use(lambda: method(self, *arguments, **keywords))

    return cast(Method, guarded)


class Simulation:
    """Sets a case up, with `settings` over its file's, such as {"pipeline.boundary": "mirror"}.

    `plugins` are folders, .so files and .c files, which are compiled. `threads` is all cores by default.
    `sim["pressure"]` is a copy of a field, in order of id, and `sim["velocity"] = values` writes one.
    """

    def __init__(
        self,
        case: StrPath,
        settings: Settings | None = None,
        *,
        variant: str | None = None,
        plugins: Paths = (),
        threads: int | None = None,
        device: str = "cpu",
    ) -> None:
        self._ffi, self._lib = ffi, lib = load_library()
        most_threads = max(64, os.cpu_count() or 1)  # OpenMP ends the process if it cannot start one
        if threads is not None and not 1 <= operator.index(threads) <= most_threads:
            raise InputError(f"threads must be from 1 to {most_threads}, not {threads}")
        if device not in ("cpu", "cuda"):
            raise InputError(f"the device is cpu or cuda, not {device!r}")
        self._one_step = ffi.new("weir_advance_options *", {"size": ffi.sizeof("weir_advance_options"), "steps": 1})
        self._config = make_config(case, settings, variant)
        listener = Listener()
        options = {"size": ffi.sizeof("weir_options"), "threads": threads or 0, "log": {"write": listener.write}}
        options["device"] = ffi.new("char[]", to_c(device))
        self._handle = Handle(open_catalog(loadable(plugins, device), listener), options, listener)
        self._handle.use(lambda: self._handle.open(self._config))
        names = (from_c(lib.weir_field_name(self._pointer, index)) for index in itertools.count())
        self.fields: tuple[str, ...] = tuple(itertools.takewhile(bool, names))
        """The names of all fields, the plugins' too."""

    @property
    def _pointer(self) -> Any:
        return self._handle.pointer

    # ---- Where it stands ----

    @property
    def time(self) -> float:
        return float(self._handle.summary.time)

    @property
    def steps(self) -> int:
        return int(self._handle.summary.steps)

    @property
    def dimension(self) -> int:
        return int(self._handle.summary.dimension)

    @property
    def summary(self) -> dict[str, Any]:
        """Counts and timings: the members of weir_summary."""
        return self._handle.summary_texts | members(self._handle.summary)

    @property
    @exclusive
    def scene(self) -> dict[str, Any]:
        """What the passes see, such as `spacing`, `density`, `gravity` and `sound_speed`: the members of weir_scene."""
        return members(self._lib.weir_scene_of(self._pointer))

    @exclusive
    def measure(self) -> dict[str, float]:
        """A row of series.csv, with the probes."""
        row = self._ffi.new("double[]", self._lib.weir_series_count(self._pointer))
        call(self._lib.weir_measure, self._pointer, row)
        return {from_c(self._lib.weir_series_name(self._pointer, column)): value for column, value in enumerate(row)}

    # ---- Stepping ----

    def step(self, count: int = 1) -> None:
        """Takes the next step of the case's run, or so many."""
        if not 0 <= operator.index(count) < 2**63:
            raise InputError(f"cannot take {count} steps")
        if count == 1:  # listening for Ctrl-C would take 5% of a step of 10,000 particles
            self._handle.use(lambda: call(self._lib.weir_advance, self._pointer, math.inf, self._one_step), alone=True)
        elif count:
            self._advance(math.inf, count, None, False)

    def advance(
        self, until: float | None = None, callback: Callback | None = None, *, progress: bool | Watcher = True
    ) -> None:
        """Takes the steps that the command would, up to the time `until`, or else to the end of the case.

        `callback(sim)` follows each step, and may read, write, steer and save; returning False stops. So does an
        exception, such as Ctrl-C's. The simulation is then between two steps, and can go on.
        """
        summary = self._handle.summary
        left = summary.step_limit - summary.steps if until is None and summary.step_limit else None
        if until is not None:
            self._advance(float(until), 0, callback, progress)
        elif (left is None or left > 0) and self.time < summary.duration:
            self._advance(summary.duration, left or 0, callback, progress)

    def run(
        self,
        output: StrPath,
        callback: Callback | None = None,
        *,
        force: bool = False,
        progress: bool | Watcher = True,
    ) -> Run:
        """Runs to the end like `advance`, and writes an output folder. The simulation must not have taken a step."""
        folder, summary = to_c(path_text(output)), self._handle.summary

        def start(listening: dict[str, Any]) -> None:
            options = {"size": self._ffi.sizeof("weir_run_options"), "force": bool(force), **listening}
            call(self._lib.weir_run, self._pointer, folder, self._ffi.new("weir_run_options *", options))

        self._follow(start, summary.duration, summary.step_limit, callback, progress)
        return Run(output)

    def _advance(self, until: float, steps: int, callback: Callback | None, progress: bool | Watcher) -> None:
        def start(listening: dict[str, Any]) -> None:
            options = {"size": self._ffi.sizeof("weir_advance_options"), "steps": steps, **listening}
            call(self._lib.weir_advance, self._pointer, until, self._ffi.new("weir_advance_options *", options))

        self._follow(start, until, steps, callback, progress)

    def _follow(
        self,
        start: Callable[[dict[str, Any]], None],
        until: float,
        steps: int,
        callback: Callback | None,
        progress: bool | Watcher,
    ) -> None:
        if callback is not None and not callable(callback):
            raise TypeError(f"the callback must be a function of the simulation, not {callback!r}")
        first_time, first_step = self.time, self.steps
        with watching(progress, delay=0.5) as watcher:

            def between() -> bool:
                by_time = (self.time - first_time) / (until - first_time) if until > first_time else 1
                watcher(Progress(min(1, max(by_time, (self.steps - first_step) / (steps or math.inf))), self.time))
                answer = callback(self) if callback else None
                return not isinstance(answer, bool | np.bool_) or bool(answer)

            seconds = 0 if callback else LISTEN_SECONDS
            self._handle.step(lambda listen: start({"progress": listen, "progress_seconds": seconds}), between)

    # ---- Fields ----

    def _copy(self, function: Any, *arguments: Any) -> Array:
        values = self._ffi.new("weir_values *")
        try:
            call(function, *arguments, values)
            array = np.empty((values.count, values.components), TYPES[values.type])
            self._ffi.memmove(array, values.data, array.nbytes)
        finally:
            self._lib.free(values.data)
        return array[:, 0] if values.components == 1 else array

    def _read(self, name: str, particles: int = 0) -> Array:
        if not isinstance(name, str) or not {name, name.rpartition(".")[2]} & set(self.fields):
            raise unknown("field", name, self.fields)
        return self._copy(self._lib.weir_read, self._pointer, particles, to_c(name))

    @exclusive
    def __getitem__(self, name: str) -> Array:
        return self._read(name)[self._read("id").argsort()]

    @exclusive
    def __setitem__(self, name: str, values: ArrayLike) -> None:
        given = numbers(values, f"the field {name}")
        stored, order = self._read(name), self._read("id").argsort()
        flat = self.dimension == 2 and stored.shape[1:] == (3,) and given.shape[-1:] == (2,)
        target = stored[:, :2] if flat else stored
        if given.shape not in ((), target.shape[1:], target.shape):
            raise InputError(f"the field {name} has the shape {stored.shape}, and is given {given.shape}")
        with np.errstate(all="ignore"):  # the library refuses what overflows
            target[order] = given
        if stored.dtype.kind == "i" and (target[order] != given).any():
            raise InputError(f"the field {name} holds whole numbers of 32 bits")
        data = self._ffi.from_buffer(stored)
        layout = [len(stored), math.prod(stored.shape[1:]), TYPES.index(stored.dtype.type), data]
        call(self._lib.weir_write, self._pointer, to_c(name), self._ffi.new("weir_values *", layout))

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    @exclusive
    def boundary(self, name: str) -> Array:
        """A copy of a field at the wall particles that are near water. All fields have one order until the next step."""
        return self._read(name, self._lib.WEIR_WALL)

    @exclusive
    def frame(self, *further: str) -> Frame:
        """A copy of the walls, the fields of a run's frames, and the further fields that are named."""
        order, scene = self._read("id").argsort(), members(self._lib.weir_scene_of(self._pointer))
        effect, names = self._ffi.new("const char **"), list(FRAME_FIELDS)
        for index in itertools.count():
            if not self._lib.weir_effect_in_use(self._pointer, index, effect):
                break
            names += [name for name in self.fields if name == from_c(effect[0])]
        return Frame(
            {name: self._read(name)[order] for name in (*names, *further)},
            time=self.time,
            walls=self._copy(self._lib.weir_read_surface, self._pointer).reshape(-1, self.dimension, 3),
            spacing=scene["spacing"],
            gravity=scene["gravity"],
        )

    # ---- Bodies ----

    @exclusive
    def body(self, name: str) -> Body:
        """`name` is "tank", or what follows "solid."."""
        body = self._ffi.new("weir_body *")
        call(self._lib.weir_read_body, self._pointer, to_c(name), body)
        return Body(*map(members(body).__getitem__, Body._fields))

    @exclusive
    def steer(
        self, name: str, velocity: ArrayLike = (0, 0, 0), angular_velocity: ArrayLike = (0, 0, 0), *, seconds: float = 0
    ) -> None:
        """Takes over a wall that has `steered = on`. It reaches these velocities evenly in `seconds`, and keeps them.

        In 2D the velocity may have two components, and the angular velocity, in degrees a second, may be one number.
        """
        along, about = numbers(velocity, "a velocity"), numbers(angular_velocity, "an angular velocity")
        if self.dimension == 2:
            along = np.append(along, 0) if along.shape == (2,) else along
            about = np.append([0, 0], about) if about.shape == () else about
        if along.shape != (3,) or about.shape != (3,):
            raise InputError(
                f"{velocity!r} and {angular_velocity!r} are not the velocities of a {self.dimension}D body"
            )
        call(self._lib.weir_steer, self._pointer, to_c(name), along.tolist(), about.tolist(), float(seconds))

    # ---- Saving and closing ----

    @exclusive
    def save(self, path: StrPath) -> None:
        """Writes the whole state to a file. It replaces an earlier state there, and no other kind of file."""
        call(self._lib.weir_save, self._pointer, to_c(path_text(path)))

    def restore(self, path: StrPath) -> None:
        """Goes to a state that was saved from this case, or to where the run in an output folder ended.

        The steps from there give the same bytes as they did before. It also revives a simulation that has failed.
        """

        def reopen() -> None:
            file, config = path_text(path), self._config
            if os.path.isdir(file):
                resumed = call(self._lib.weir_config_resume, config, self._handle.catalog, to_c(file))
                file, config = os.path.join(file, "checkpoint"), self._ffi.gc(resumed, self._lib.weir_config_free)
            self._handle.open(config, to_c(file))

        self._handle.use(reopen, alone=True)

    def close(self) -> None:
        """Frees the particles and the threads now, as garbage collection would later."""
        self._handle.close()

    def __enter__(self) -> "Simulation":  # noqa: PYI034, since Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a simulation cannot be copied or pickled; save it, and restore it into a new one")

    def __repr__(self) -> str:
        state = f"at t = {self.time:g} s" if self._pointer else "closed"
        return f"<weir.Simulation of {self._handle.summary.present} particles, {state}>"

    def _repr_png_(self) -> bytes | None:
        return self.frame()._repr_png_() if self._pointer else None
