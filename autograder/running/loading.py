"""Running just the statements that one function needs, in fresh namespaces."""

import builtins
import linecache
import marshal
import sys
import typing
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager
from dataclasses import InitVar, dataclass
from functools import partial
from types import ModuleType
from typing import Any

from autograder.base.calls import Accident, Place, StandIns
from autograder.running.places import Listing, relocated
from autograder.running.surroundings import decoration
from autograder.running.surroundings.contexts import within
from autograder.running.surroundings.data_files import DataFiles
from autograder.running.tracing.instrumenting import HOOKS, instrumented
from autograder.running.tracing.tracer import Tracer

MODULE_NAME = "__submission__"
Home = tuple[str, str]  # A file, and a global name in it.


@dataclass(frozen=True)
class Step:
    """One top-level statement."""

    file: str
    text: str
    code: bytes  # Marshalled. Its lines count from the start of `block`.
    offset: int  # How many lines of the file come before `block`.
    block: str  # Tracing compiles the statement again, from its block and its position there.
    position: int
    binds: tuple[str, ...]
    inputs: tuple[str, ...] | None  # The globals that it computes data from; None for code.


@dataclass(frozen=True)
class Plan:
    """What one exercise function needs."""

    steps: frozenset[int]
    needs: tuple[str, ...]  # Other exercise functions, which have plans of their own.
    homes: tuple[Home, ...]  # Every name that it goes by, and so that a stand-in must take.


@dataclass(frozen=True)
class Image:
    steps: tuple[Step, ...]  # In source order.
    plans: Mapping[str, Plan]
    listings: Mapping[str, Listing]  # By the file name that tracebacks and debuggers see.
    modules: Mapping[str, str]  # The learner's own modules: dotted name to file.
    data: DataFiles | None = None

    def place(self, filename: str, line: int) -> Place | None:
        return self.listings[filename].place(line) if filename in self.listings else None


class Loader:
    def __init__(
        self, image: Image, name: str, stand_ins: StandIns, accidents: list[Accident] | None
    ) -> None:
        self._image = image
        self._name = name
        self._tracer = None if accidents is None else Tracer(accidents, image.place)
        self._modules: dict[str, ModuleType] = {}
        self._failed: dict[str, BaseException] = {}  # Why each name is not defined.
        self._filenames = {listing.file: key for key, listing in image.listings.items()}
        self._stand_ins = {
            home: function
            for helper, function in stand_ins.items()
            if helper in image.plans
            for home in image.plans[helper].homes
            if home not in image.plans[name].homes
        }
        needed = [name]
        for each in needed:
            needed += [n for n in image.plans[each].needs if n not in needed and n not in stand_ins]
        chosen = {index for each in needed for index in image.plans[each].steps}
        self._steps = [image.steps[index] for index in sorted(chosen)]

    def function(self, file: str, ignores_a_parameter: bool) -> Callable[..., Any]:
        if not self._image.data:
            return self._function(file, ignores_a_parameter)
        beside_its_data = partial(chdir, self._image.data.working_folder)
        with beside_its_data():
            return within(beside_its_data, self._function(file, ignores_a_parameter))

    def _function(self, file: str, ignores_a_parameter: bool) -> Callable[..., Any]:
        # Dataclasses look their module up, to make sense of unevaluated annotations.
        listed = sys.modules.setdefault(MODULE_NAME, ModuleType(MODULE_NAME))
        vars(listed).update(ClassVar=typing.ClassVar, InitVar=InitVar, typing=typing)
        namespace = vars(self._module(file))
        if self._name not in namespace:
            raise self._failed.get(self._name) or NameError(f"name {self._name!r} is not defined")
        function: Callable[..., Any] = namespace[self._name]
        if self._tracer:
            function = self._tracer.watch(function, ignores_a_parameter)
        return within(self._explaining, function) if self._failed else function

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """A statement that failed costs nothing until a call misses what it would have defined."""
        try:
            yield
        except NameError as error:
            raise self._cause(error) from None

    def _cause(self, error: BaseException) -> BaseException:
        if isinstance(error, NameError) and error.name:
            return self._failed.get(error.name, error)
        return error

    def _module(self, file: str) -> ModuleType:
        if file in self._modules:
            return self._modules[file]
        module = self._modules[file] = ModuleType(MODULE_NAME)
        filename = self._filenames[file]
        module.__file__ = str(self._image.data.root / file) if self._image.data else filename
        lines = [f"{line}\n" for line in self._image.listings[filename].lines]
        linecache.cache[filename] = (0, None, lines, filename)
        namespace = vars(module)
        namespace["display"] = decoration.IGNORED  # In a notebook it needs no import.
        decorated = any(name in step.text for step in self._steps for name in decoration.LIBRARIES)
        if self._image.modules or decorated:
            namespace["__builtins__"] = vars(builtins) | {"__import__": self._import}
        if self._tracer:
            namespace[HOOKS] = self._tracer
            self._tracer.globals.include(namespace)
        self._fill(namespace, file)
        return module

    def _fill(self, namespace: dict[str, Any], file: str) -> None:
        stand_ins = {name: value for (home, name), value in self._stand_ins.items() if home == file}
        namespace.update(stand_ins)
        functions: dict[str, object] = {}
        steps = [step for step in self._steps if step.file == file]
        # Cells are run in any order, so what came too early gets a second turn.
        for _ in range(2):
            too_early = []
            for step in steps:
                if isinstance(self._run(step, namespace), NameError):
                    too_early.append(step)
                namespace.update(stand_ins)
                functions |= {n: namespace[n] for n in step.binds if callable(namespace.get(n))}
            steps = too_early
        # A line such as `train, test = split(data)` must not cost the function of that name.
        namespace.update({n: f for n, f in functions.items() if not callable(namespace.get(n))})

    def _run(self, step: Step, namespace: dict[str, Any]) -> BaseException | None:
        code = instrumented(step.block, step.position) if self._tracer else marshal.loads(step.code)
        failure = None
        try:
            exec(relocated(code, self._filenames[step.file], step.offset), namespace)
        except (Exception, SystemExit) as error:
            failure = error
            self._failed |= dict.fromkeys(step.binds, self._cause(error))
        if self._tracer and step.inputs is not None:
            cause = self._cause(failure) if failure else None
            self._tracer.globals.computed(step.binds, step.inputs, namespace, cause)
        return failure

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """The learner's own modules never enter `sys.modules`, where they would outlive a load."""
        root = name.partition(".")[0]
        if not any(dotted.partition(".")[0] == root for dotted in self._image.modules):
            silent: ModuleType | None = decoration.silent_module(name, fromlist or ())
            return silent or builtins.__import__(name, globals, locals, fromlist or (), level)
        return self._package(name if fromlist else root)

    def _package(self, dotted: str) -> ModuleType:
        file = self._image.modules.get(dotted)
        module = self._module(file) if file else ModuleType(dotted)
        for other in self._image.modules:
            if other.startswith(f"{dotted}."):
                child = other.removeprefix(f"{dotted}.").partition(".")[0]
                vars(module).setdefault(child, self._package(f"{dotted}.{child}"))
        return module
