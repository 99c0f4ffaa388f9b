"""Runs a plain Python function interpreted, or compiled by numba, and decides which.

A kernel and the functions that it calls by name are ordinary functions over arrays, numbers and
NamedTuples of them. They allocate nothing, and they keep to loops, arithmetic and `math`, because
`np.exp`, `**` and `.sum()` differ in the last bit once compiled. Compiled code checks no bounds.

A kernel may also call methods of those NamedTuples, and so serve several classes of argument. Each
class is compiled apart, and so is each length of a tuple.
"""

import hashlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, partial, wraps
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from hatter_tui.threads import in_background

P = ParamSpec("P")
R = TypeVar("R")

_registered: set[FunctionType | str] = set()  # functions, and the names of methods
_lock = threading.Lock()

# Reference counting and calls between functions cost five times the work itself.
_INLINED = {"_nrt": False, "forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}
PATIENCE = 0.25  # seconds of interpreting, after which the compiler is worth its wait


class Compile(Enum):
    WHEN_WORTH_IT = "wait for the compiler once a job proves long"
    IN_BACKGROUND = "never wait: interpret until the compiler is ready"
    AT_ONCE = "always wait for the compiler"
    NEVER = "always interpret"

    @property
    def waiting(self) -> "Compile":
        """For work that cannot be sliced, and would take longer to interpret than to compile."""
        return Compile.WHEN_WORTH_IT if self is Compile.IN_BACKGROUND else self


class Kernel(Generic[P, R]):
    """A function, and its compiled twin. numba is imported only when the twin is asked for."""

    def __init__(
        self,
        function: Callable[P, R],
        *,
        builtin: bool = True,
        uncompilable: str = "",
        explain: Callable[[Exception], str] = repr,
    ) -> None:
        """Code that is not `builtin` has its bounds checked, may allocate, and is never cached."""
        self.interpreted = function
        self.builtin = builtin
        self.fast: Callable[[tuple[Any, ...]], R] | None = None  # once `engage` has compiled it
        self.refusal = ""  # why a student's rule could not be compiled
        self.uncompilable, self._explain = uncompilable, explain
        self._dispatcher: Any = None
        self._classes: list[type] = []  # of its arguments, whose methods it may call
        self._interpreted_seconds = 0.0
        self._compiling = threading.Lock()

    @property
    def ready(self) -> bool:
        """Whether `compiled` would answer with no wait for the compiler."""
        return bool(self._dispatcher and self._dispatcher.overloads)

    @property
    def compiled(self) -> Callable[P, R]:
        """The compiled twin, which releases the GIL. Its first call waits for the compiler."""
        with _lock:
            if self._dispatcher is None:
                self._dispatcher = _dispatcher(self.interpreted, self.builtin, self._classes)
        return self._dispatcher  # type: ignore[no-any-return]

    def pick(self, *, heavy: bool) -> Callable[P, R]:
        """The twin if it is ready or the job is worth the wait, else the function itself."""
        return self.compiled if heavy or self.ready else self.interpreted

    def engage(self, mode: Compile, arguments: tuple[Any, ...], heavy: bool = False) -> bool:
        """Whether to `call` it compiled, always with arguments of these types.

        A `heavy` job is worth the compiler from its start.
        """
        if mode is Compile.NEVER or self.refusal:
            return False
        worth_it = heavy or self._interpreted_seconds > PATIENCE
        if self.fast is None and (worth_it or mode is Compile.AT_ONCE):
            if mode is not Compile.IN_BACKGROUND:
                self._compile(arguments)
            elif not self._compiling.locked():
                in_background(partial(self._compile, arguments))
        return self.fast is not None

    def call(self, compiled: bool, own: "Kernel[P, R]", arguments: tuple[Any, ...]) -> R:
        """`own` is interpreted in its place: for a student's rule it has globals of its own."""
        if compiled and self.fast:
            return self.fast(arguments)
        began, interpreted = time.perf_counter(), cast(Callable[..., R], own.interpreted)
        with np.errstate(all="ignore"):  # as in compiled code; panels report a run that diverges
            result = interpreted(*arguments)
        self._interpreted_seconds += time.perf_counter() - began
        return result

    def _compile(self, arguments: tuple[Any, ...]) -> None:
        """`fast` skips the check of its arguments' types, which can cost more than the call."""
        with self._compiling:
            self.refusal = self.refusal or self.uncompilable
            if self.fast or self.refusal:
                return
            import numba

            self._classes = [kind for kind, _ in layout_of(arguments)]
            try:
                entry = cast(Any, self.compiled).compile((numba.typeof(arguments),))
                self.fast = partial(_uninterrupted, entry)
            except Exception as error:
                if self.builtin:
                    raise
                self.refusal = self._explain(error)


def layout_of(arguments: tuple[Any, ...]) -> tuple[tuple[type, int], ...]:
    """The class and length of each tuple among them. One `Kernel` serves one such layout."""
    inner = (each for part in arguments if isinstance(part, tuple) for each in layout_of(part))
    return (type(arguments), len(arguments)), *inner


def _uninterrupted(entry: Callable[[tuple[Any, ...]], R], arguments: tuple[Any, ...]) -> R:
    """Ctrl+C waits for the call to return.

    numba runs Python code to pass a Generator or a NamedTuple, and crashes if that code raises.
    """
    if threading.current_thread() is not threading.main_thread():
        return entry(arguments)
    pressed: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        return entry(arguments)
    finally:
        signal.signal(signal.SIGINT, usual or signal.SIG_DFL)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def _dispatcher(function: Any, builtin: bool, classes: list[type]) -> Any:
    import numba
    from numba.extending import register_jitable

    reached = _reach(function, classes)
    for each in reached:
        if any(vars(kind).get(each.__name__) is each for kind in classes):
            _register_method(each)
        elif each not in _registered:
            _registered.add(each)
            if builtin or each.__module__.startswith("hatter_tui"):
                register_jitable(**_INLINED)(each)
            else:
                register_jitable(boundscheck=True, _nrt=True, error_model="python")(each)

    def entry(*args: Any) -> Any:
        return function(*args)

    if not builtin:
        return numba.njit(nogil=True)(entry)
    # numba names its cache after the function, and would miss edits to the ones that it calls.
    entry.__qualname__ = f"{function.__name__}_{_fingerprint(reached)}"
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True)(entry)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles anew
        dispatcher._cache = _forgiving_cache()(entry)
    return dispatcher


def _register_method(method: FunctionType) -> None:
    """Once for each name, so the methods of one name must take the same arguments."""
    from numba import types
    from numba.core.typing.templates import infer_getattr, make_overload_method_template
    from numba.extending import overload

    name = method.__name__

    @wraps(method)
    def method_of(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name)

    if name not in _registered:
        _registered.add(name)
        usual = make_overload_method_template(types.BaseNamedTuple, name, method_of, inline="never")

        @infer_getattr
        class UnlessAField(usual):  # type: ignore[misc, valid-type]
            """With numba's own `overload_method`, it would hide any other class's field."""

            def _resolve(self, kind: Any, wanted: str) -> Any:
                return None if wanted in kind.fields else super()._resolve(kind, wanted)

        overload(method_of, jit_options=_INLINED, strict=False)(method_of)


@cache
def _forgiving_cache() -> Any:
    from numba.core.caching import FunctionCache

    class ForgivingCache(FunctionCache):  # type: ignore[misc]
        """A file that cannot be read or written costs one compilation, and no more."""

        def _index_key(self, signature: Any, codegen: Any) -> Any:
            """Its name stands for its code. numba's own key differs once Python has cached that."""
            return signature, codegen.magic_tuple()

        def load_overload(self, *arguments: Any) -> Any:
            try:
                return super().load_overload(*arguments)
            except Exception:  # unpickling a damaged file can raise anything
                with suppress(OSError):
                    self.flush()
                return None

        def save_overload(self, *arguments: Any) -> None:
            with suppress(Exception):  # it reads the index first, which may still be damaged
                super().save_overload(*arguments)

    return ForgivingCache


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _used_by(function: FunctionType) -> list[object]:
    scope = function.__globals__
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return enclosed + [scope[name] for name in names_in(function.__code__) if name in scope]


def _reach(function: FunctionType, classes: list[type]) -> list[FunctionType]:
    """The function, and all that it calls by name, the methods of these classes included."""
    reached = [function]
    for caller in reached:
        methods = [vars(kind).get(name) for name in names_in(caller.__code__) for kind in classes]
        for used in _used_by(caller) + methods:
            if isinstance(used, FunctionType) and used not in reached:
                reached.append(used)
    return reached


def _fingerprint(functions: list[FunctionType]) -> str:
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for file in sorted({function.__code__.co_filename for function in functions}):
        digest.update(Path(file).read_bytes())
    for function in functions:
        used = _used_by(function)
        constants = [
            each.__qualname__ if isinstance(each, FunctionType) else each
            for each in used
            if isinstance(each, int | float | FunctionType)
        ]
        layouts = [getattr(each, "_fields", None) for each in function.__globals__.values()]
        fields = [layout for layout in layouts if isinstance(layout, tuple)]
        place = function.__module__, function.__qualname__, function.__code__.co_firstlineno
        digest.update(repr((place, constants, fields)).encode())
    return digest.hexdigest()[:16]
