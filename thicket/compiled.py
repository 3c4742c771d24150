"""The one way that this package compiles a function, and where the machine code is kept.

numba's own cache fails on import if no folder is writable, never reads a read-only one, loads whatever anyone
has put in a shared one, and misses changes to the functions that a function calls.
"""

import logging
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from hashlib import sha256
from importlib.metadata import version
from inspect import getfile
from pathlib import Path
from time import thread_time
from types import FunctionType
from typing import Any

import numba
from numba.core import caching
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from .interpreted import STAND_INS, interpret

_OTHERS_WRITE = stat.S_IWGRP | stat.S_IWOTH
_OTHERS_ENTER = stat.S_IXGRP | stat.S_IXOTH
_RELEASE = version("parse-thicket")
# Seconds. Compiling takes about 1.5 to start, and 0.5 for each function that is built in.
_LEAST_PATIENCE, _PATIENCE_A_FUNCTION = 0.5, 0.1
_NOTICEABLE = 0.5


class Compiled:
    """Python calls `native`. Other compiled functions build in a twin that has no entry from Python.

    A small job does not wait for the compiler. While no machine code is kept, the function is interpreted,
    until that has cost a fraction of what compiling would. A call may so start twice, and must not change
    its arguments.
    """

    may_interpret = True

    def __init__(self, function: Callable[..., Any], *, allocates: bool = True) -> None:
        update_wrapper(self, function)
        self.py_func = function
        njit: Any = numba.njit  # Its stubs leave out these options.
        self._twin = njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=allocates)(function)
        self.native = njit(nogil=True, no_cfunc_wrapper=True)(function)
        self.native._cache = _Caches(function)  # What `cache=True` sets. Nothing is read until first use.

    @property
    def _numba_type_(self) -> Any:
        return self._twin._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        if Compiled.may_interpret and self._patience > 0:
            start = thread_time()
            try:
                result = interpret(self._interpreted, arguments, start + self._patience)
                if thread_time() - start > _NOTICEABLE:
                    _tell_of_fetch()
                return result
            except (TimeoutError, OverflowError):  # numpy refuses to store a number that does not fit.
                self._patience = 0
            finally:
                self._patience -= thread_time() - start
        return self.native(*arguments)

    @cached_property
    def _callees(self) -> dict[str, "Compiled"]:
        used = {name: self.py_func.__globals__.get(name) for name in self.py_func.__code__.co_names}
        return {name: each for name, each in used.items() if isinstance(each, Compiled)}

    def _built_in(self) -> set["Compiled"]:
        return {self}.union(*(callee._built_in() for callee in self._callees.values()))

    @cached_property
    def _patience(self) -> float:
        """The seconds for which it may still be interpreted."""
        if self.native._cache.has_code():
            return 0
        return _LEAST_PATIENCE + _PATIENCE_A_FUNCTION * len(self._built_in())

    @cached_property
    def _interpreted(self) -> Callable[..., Any]:
        callees = {name: callee._interpreted for name, callee in self._callees.items()}
        return FunctionType(self.py_func.__code__, self.py_func.__globals__ | STAND_INS | callees)


def stop_interpreting() -> None:
    """For a process with much work ahead: from now on, each function is compiled at its first call."""
    Compiled.may_interpret = False


def compiled(function: Callable[..., Any]) -> Compiled:
    return Compiled(function)


def inner(function: Callable[..., Any]) -> Compiled:
    """For a function that allocates nothing. Without reference counts it compiles and runs faster."""
    return Compiled(function, allocates=False)


class _Caches(caching.NullCache):
    """Loads from any folder that is safe, and saves in the first of those that is writable."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._source = Path(getfile(function))

    def has_code(self) -> bool:
        for folder in _folders(self._source):
            with suppress(OSError):
                if self._is_safe(folder) and self._in(folder)._cache_file._load_index():
                    return True
        return False

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own would first import all that compiling needs, which takes half a second.
        rtsys.initialize(context)
        for folder in _folders(self._source):
            with suppress(OSError):
                if self._is_safe(folder) and (code := self._in(folder)._load_overload(signature, context)):
                    return code
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        for folder in _folders(self._source):
            with suppress(OSError):
                for missing in [path for path in (*reversed(folder.parents), folder) if not path.exists()]:
                    # Beside the source it serves whoever can read that, as in an image that root built.
                    missing.mkdir(0o755 if missing.name == "__pycache__" else 0o700, exist_ok=True)
                if self._is_safe(folder):
                    self._in(folder).save_overload(signature, code)
                    return
        _tell_of_no_folder()

    def _is_safe(self, folder: Path) -> bool:
        """Whether only we, root and the owner of the source could have put code there."""
        if os.name != "posix":
            return True
        trusted = 0, os.geteuid(), self._source.stat().st_uid
        for path in (*reversed(folder.parents), folder, *folder.glob(f"{self._source.stem}.*.nb[ic]")):
            status = path.stat()
            sticky = status.st_mode & stat.S_ISVTX and path in folder.parents  # As /tmp: ours stays ours.
            if status.st_uid not in trusted or (status.st_mode & _OTHERS_WRITE and not sticky):
                return False
            if path.is_dir() and not status.st_mode & _OTHERS_ENTER:
                break
        return True

    def _in(self, folder: Path) -> Any:
        stamp = (
            _RELEASE,
            sorted(sha256(path.read_bytes()).digest() for path in _sources(self._function, set())),
        )

        class Locator(caching.InTreeCacheLocator):
            @classmethod
            def from_function(cls, function: Any, file: str) -> Any:
                return cls(function, file)

            def get_cache_path(self) -> str:
                return str(folder)

            def get_source_stamp(self) -> Any:
                return stamp

        class Implementation(caching.CompileResultCacheImpl):
            _locator_classes = (Locator,)  # type: ignore[assignment]

        class Cache(caching.FunctionCache):
            _impl_class = Implementation

        return Cache(self._function)


def _folders(source: Path) -> Iterator[Path]:
    own = caching.InTreeCacheLocator.get_suitable_cache_subpath(str(source))
    if chosen := vars(numba.config)["CACHE_DIR"]:  # From NUMBA_CACHE_DIR.
        yield Path(chosen, own).resolve()
    yield (source.parent / "__pycache__").resolve()
    yield (user_cache_path("parse-thicket") / own).resolve()


def _sources(function: Callable[..., Any], found: set[Path]) -> set[Path]:
    """The function's file, and those of the compiled functions that can be built into it."""
    if (source := Path(getfile(function))) not in found:
        found.add(source)
        for callee in list(function.__globals__.values()):
            if isinstance(callee, Compiled):
                _sources(callee.py_func, found)
    return found


@cache
def _tell_of_fetch() -> None:
    logging.getLogger(__name__).info("For faster runs, compile the matcher once: 'thicket fetch'.")


@cache
def _tell_of_no_folder() -> None:
    logging.getLogger(__name__).warning(
        "No folder can keep compiled code, so every start compiles it again. Run 'thicket fetch' when you "
        "install, or set NUMBA_CACHE_DIR to a folder that only this user can write."
    )
