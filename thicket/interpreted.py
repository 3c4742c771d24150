"""Running a function that is written for numba as plain Python, with the results that numba would give.

numba computes with integers in 64 bits whatever an array holds, where numpy's scalars keep their width and
overflow. So arrays here hand out Python's own numbers. A test holds the matcher's two forms to equal bits.
"""

import math
import operator
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from time import thread_time
from typing import Any

import numpy as np

_STEPS_A_LOOK = 1000  # Of loops. A look at the clock is a system call.
_call = threading.local()
_element, _field = np.ndarray.__getitem__, np.void.__getitem__


def _in_32_bits(operation: Callable[[float, float], float]) -> Callable[[float, float], float]:
    def apply(own: float, other: float) -> float:
        result = operation(float(own), float(other))
        return _single(result) if type(other) in (_Single, bool) else result

    return apply


class _Single(float):
    """A float32. With one of Python's numbers it makes a float64, where numpy's would stay narrow."""

    __add__ = _in_32_bits(operator.add)
    __sub__ = _in_32_bits(operator.sub)
    __mul__ = _in_32_bits(operator.mul)
    __truediv__ = _in_32_bits(operator.truediv)

    def __pow__(self, exponent: Any) -> Any:  # type: ignore[override]
        """By squaring, for a whole exponent."""
        if exponent < 2:
            return _single(float(self) ** exponent)
        even = (self * self) ** (exponent // 2)
        return even * self if exponent % 2 else even


def _single(number: float) -> _Single:
    return _Single(np.float32(number))


class _Record(np.void):  # type: ignore[misc]
    def __getitem__(self, name: Any) -> Any:
        value = _field(self, name)
        return _WIDENING[type(value)](value)


class _Array(np.ndarray):
    def __getitem__(self, index: Any) -> Any:
        value = _element(self, index)
        return _WIDENING[type(value)](value)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


class _Widening(dict[type, Callable[[Any], Any]]):
    """For each of numpy's types, the way to its stand-in."""

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        ways: list[tuple[type | tuple[type, ...], Callable[[Any], Any]]] = [
            (_Array, lambda array: array),
            (np.ndarray, lambda a: a.view((_Record, a.dtype) if a.dtype.names else a.dtype, _Array)),
            (tuple, lambda items: tuple.__new__(kind, map(_widened, items))),
            (np.bool_, bool),
            (np.integer, int),
            (np.float32, _Single),
            (np.floating, float),
            (object, lambda value: value),
        ]
        return self.setdefault(kind, next(way for base, way in ways if issubclass(kind, base)))


_WIDENING = _Widening()


def _widened(value: Any) -> Any:
    return _WIDENING[type(value)](value)


def _narrowed(value: Any) -> Any:
    """A result with plain arrays again."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_narrowed, value))
    if isinstance(value, _Array):
        return value.view((np.void, value.dtype) if value.dtype.names else value.dtype, np.ndarray)
    return value


def _wrapping(kind: type) -> Callable[[Any], int]:
    """The conversion to an integer type. Machine code wraps round where numpy refuses."""
    least, most = np.iinfo(kind).min, np.iinfo(kind).max
    return lambda n: (
        n if type(n) is int and least <= n <= most else (int(n) - least) % (most - least + 1) + least
    )


class _Numpy:
    """numba's `exp` and `log` are the C library's, which round otherwise than numpy's."""

    exp, log = math.exp, math.log

    def __getattr__(self, name: str) -> Any:
        original = stand_in = getattr(np, name)
        if isinstance(original, type) and issubclass(original, np.integer):
            stand_in = _wrapping(original)
        elif callable(original):

            def stand_in(*arguments: Any, **options: Any) -> Any:
                return _widened(original(*arguments, **options))

        if isinstance(original, type):  # It both converts a number and names the type of an array.
            stand_in.dtype = np.dtype(original)
        setattr(self, name, stand_in)
        return stand_in


def _range(*ends: int) -> Iterable[int]:
    span = range(*ends)
    if len(span) > _STEPS_A_LOOK:
        starts = range(0, len(span), _STEPS_A_LOOK)
        return chain.from_iterable(_counted(span[start : start + _STEPS_A_LOOK]) for start in starts)
    return _counted(span)


def _counted(span: range) -> range:
    _call.steps += len(span) + 1
    if _call.steps > _STEPS_A_LOOK:
        _call.steps = 0
        if thread_time() > _call.deadline:
            raise TimeoutError
    return span


STAND_INS = {"np": _Numpy(), "range": _range}  # For the function's global names.


def interpret(function: Callable[..., Any], arguments: tuple, deadline: float) -> Any:
    """Raises `TimeoutError` soon after this thread's clock has passed `deadline`."""
    _call.deadline, _call.steps = deadline, 0
    return _narrowed(function(*_widened(arguments)))
