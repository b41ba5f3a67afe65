"""The way back from a jittered response Z to the recorded one, Y (chapter 17)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.inputs import Array


class Heap(NamedTuple):
    """A common value with few rows beyond it, which may be a floor or a ceiling."""

    value: float
    side: int  # −1 for a floor, and 1 for a ceiling.
    excess: float  # The share of its rows that its neighbours do not account for.
    ends: Array  # Its least and greatest Z.
    extreme: bool  # Whether no row at all lies beyond it.


@dataclass(frozen=True, eq=False)
class Ties:
    """The map T, for which T(Z) = Y.

    Attributes
    ----------
    z, y
        The least and greatest Z of each distinct response, and that response twice.
    unrounded
        What z would be if only the heaps were spread.
    heaps, bounds
        The heaps that may bound a curve, and those that do.
    step, h
        The widest rounding step of a tie; and √3 typical standard errors of the fit.
    bent
        Whether the curve is convex or concave, and so is flat only at a bound.
    cramped
        Whether a heap was denied the room for a quantile to rest on it.
    """

    z: Array
    unrounded: Array
    y: Array
    heaps: list[Heap]
    bounds: list[Heap]
    step: float
    bent: bool
    cramped: bool
    h: float = 1.0

    def recorded(self, z: Array) -> Array:
        """T(z), a staircase."""
        return self._bounded(self._through(self.z, z))

    def trend(self, z: Array) -> Array:
        """T without the steps of rounding. It is flat only on heaps."""
        return self._bounded(z if self.bent else self._through(self.unrounded, z))

    def slope(self, z: Array) -> Array:
        """The trend's slope from z − h to z + h. A staircase's own is 0 or infinite."""
        return (self.trend(z + self.h) - self.trend(z - self.h)) / (2 * self.h)

    def derivative(self, z: Array) -> Array:
        """That slope, but with the corner that a curve has at a floor or a ceiling."""
        free = self._bounded(z + self.h) - self._bounded(z - self.h) + 1e-300
        return self.slope(z) * (self._bounded(z) == z) * (2 * self.h) / free

    def expected(self, z: Array) -> Array:
        """The mean of T from z − h to z + h, or over the widest step if that is less.

        It is a recorded value where the data leave no doubt of which, and passes
        smoothly over steps that are too small for them to place.
        """
        if self.bent or not (h := min(self.h, self.step)):
            return self.trend(z)
        (low, before), (high, after) = self._integral(z - h), self._integral(z + h)
        return self._bounded(np.clip(z + (after - before) / (2 * h), low, high))

    def clear(self, z: Array) -> Array:
        """A weight of 1, or next to none where the trend is at a floor or a ceiling."""
        return np.where(np.isin(self.trend(z), [b.value for b in self.bounds]), 1e-3, 1)

    def _through(self, knots: Array, z: Array) -> Array:
        """The broken line through the knots, which goes on beyond them at slope 1."""
        return np.interp(z, knots, self.y) + (z - np.clip(z, knots[0], knots[-1]))

    def _bounded(self, y: Array) -> Array:
        """The values, cut off at any floor or ceiling."""
        for heap in self.bounds:
            y = (np.maximum if heap.side < 0 else np.minimum)(y, heap.value)
        return y

    def _integral(self, z: Array) -> tuple[Array, Array]:
        """T(z), and the integral of T(u) − u up to z."""
        y, k = self._through(self.z, z), (np.searchsorted(self.z, z) - 1).clip(0)
        return y, self._areas[k] + (z - self.z[k]) * (y - z + self.y[k] - self.z[k]) / 2

    @cached_property
    def _areas(self) -> Array:
        """Those integrals at the knots: from the middle, so no outlier swamps them."""
        gap, middle = self.y - self.z, len(self.z) // 2
        left, right = np.split(np.diff(self.z) * (gap[1:] + gap[:-1]) / 2, [middle])
        return np.r_[-left[::-1].cumsum()[::-1], 0, right.cumsum()]
