"""The one way that this package compiles a function."""

from numba import njit

compiled = njit(cache=True, nogil=True)
