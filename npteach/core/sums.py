"""The kernel sum, Σ wᵢ K(vᵢ) with vᵢ = (Xᵢ − t)/h, by the cheapest safe route.

- Small problems are summed term by term.
- For a large one, a compact kernel is a polynomial, so running totals of the sorted
  data give its sum with no approximation.
- The Gaussian kernel is smooth, so the data are binned and convolved by the FFT. With
  64 nodes to a bandwidth, binning and interpolating each cost at most 1/(8·64²), or
  3e-5, of the peak, which leaves as much for pooling the rows beforehand. Data in thin
  tails are summed term by term.
"""

from functools import cached_property

import numpy as np
from numpy.polynomial import Polynomial
from scipy.special import logsumexp

from .binning import Columns, Lattice, chunks
from .inputs import Array
from .kernels import Compact, Kernel
from .windows import Windows, in_order, nearest_other

SMALL = 2_000  # Samples up to this size get the formula itself …
MAX_TERMS = 20_000_000  # … unless it would take more terms than this.
NODES = 64


def is_small(rows: int, points: int, few: int = SMALL) -> bool:
    """Whether a problem is always summed term by term."""
    return rows <= few and rows * points <= MAX_TERMS


class KernelSum:
    """Sums over the data x, for one kernel and bandwidth, at any flat array of t.

    ``columns`` lists the weights to be summed, with None for ones. A search, which
    sums many times, may lower the ``few`` rows that get the formula itself. Or it may
    be ``rough``, and bin whatever the kernel and the number of rows.

    >>> from npteach import KERNELS
    >>> total = KernelSum(np.array([0.0, 1.0, 3.0]), KERNELS["triangular"], h=2.0)
    >>> total(np.array([0.0, 9.0]))
    array([1.5, 0. ])
    """

    def __init__(
        self,
        x: Array,
        kernel: Kernel,
        h: float,
        columns: Columns = (None,),
        exact: bool = False,
        rough: bool = False,
        few: int = SMALL,
    ) -> None:
        self.x, self.kernel, self.h, self.few = x, kernel, h, 0 if rough else few
        self.columns, self.exact, self.rough = columns, exact, rough
        self.nodes = NODES // 2 if rough and kernel.support == np.inf else NODES

    @cached_property
    def windows(self) -> Windows:
        return Windows(self.x, self.columns, self.kernel)

    @cached_property
    def _binned(self) -> tuple[Lattice, Windows | None]:
        """The binned data, and any in blocks too thinly filled to be worth it."""
        step, span = self.h / self.nodes, int(np.ceil(self.nodes * self.kernel.reach))
        least = 30 if self.rough else 200
        lattice = Lattice(self.x, self.columns, step, span, lambda n: n >= least)
        x, columns = lattice.rest
        return lattice, Windows(x, columns, self.kernel) if len(x) else None

    def is_direct(self, t: Array) -> bool:
        """Whether the sums at these points are taken term by term."""
        return self.exact or is_small(len(self.x), len(t), self.few)

    def is_binned(self, t: Array) -> bool:
        """Whether the sums at these points are approximate."""
        smooth = not isinstance(self.kernel, Compact)
        return (smooth or self.rough) and not self.is_direct(t)

    def __call__(self, t: Array) -> Array:
        """Σ w K(v), for the first column, whose weights must not be negative."""
        return np.maximum(self.moments(t, 1)[0, 0], 0)

    def moments(self, t: Array, powers: int) -> Array:
        """Σ w vᵏ K(v) for k below ``powers``, with shape (powers, columns, len(t))."""
        K, h = self.kernel, self.h
        if self.is_direct(t):
            return in_order(lambda t: self.windows.direct(t, h, powers), t)
        if isinstance(K, Compact) and not self.rough:
            return in_order(lambda t: self._compact_moments(K, t, powers), t)
        lattice, rest = self._binned
        v = np.arange(-lattice.span, lattice.span + 1) / self.nodes
        taps = K(v) * np.vander(v, powers, increasing=True).T
        taps[:, [0, -1]] /= 2  # The trapezium rule, which matters if K ends in a jump.
        sums = lattice.read(lattice.convolve(taps[:, None]), t)
        if rest:
            sums += in_order(lambda t: rest.direct(t, h, powers), t)
        return sums

    def _compact_moments(self, K: Compact, t: Array, powers: int) -> Array:
        limits = (self.windows.limits(t[rows], self.h) for rows in chunks(len(t)))
        terms = sum((last - first).sum() for first, last in limits)
        if terms < 2 * len(self.x) + 20 * len(t):  # The rough cost of running totals.
            return self.windows.direct(t, self.h, powers)
        v = Polynomial([0, 1])
        sides = [(v**k * K.polynomial(-v), v**k * K.polynomial) for k in range(powers)]
        return self.windows.running(t, self.h, sides)

    def cumulative(self, t: Array) -> Array:
        """Σ w ∫K(u)du over u > v, for the first column: a smoothed count below t."""
        K, h = self.kernel, self.h

        def count(data: Windows, t: Array) -> Array:
            passed = np.r_[0, np.cumsum(data.w[0])]
            if isinstance(K, Compact) and not (self.is_direct(t) or self.rough):
                area = K.polynomial.integ()
                sides = [(0.5 + area(Polynomial([0, -1])), 0.5 - area)]
                sums = data.running(t, h, sides)[0, 0]
                for rows in chunks(len(t)):
                    sums[rows] += passed[data.limits(t[rows], h)[0]]
                return sums
            sums = np.empty(len(t))
            for rows, window, v in data.blocks(t, h):
                sums[rows] = passed[window.start] + K.cdf(-v) @ data.w[0][window]
            return sums

        if not self.is_binned(t):
            return in_order(lambda t: count(self.windows, t), t)
        lattice, rest = self._binned
        edges = np.arange(-lattice.span, lattice.span + 2) / self.nodes
        sums = lattice.read(lattice.convolve(np.diff(K.cdf(edges)))[0].cumsum(), t)
        return sums + in_order(lambda t: count(rest, t), t) if rest else sums

    def log(self, t: Array) -> Array:
        """log Σ w K(v). A Gaussian sum stays finite however far t is from the data."""
        sums = self(t)
        w = self.columns[0]
        faint = sums < 1e-10 * (len(self.x) if w is None else w.sum())
        logs = np.log(sums, where=~faint, out=np.empty(len(t)))
        if faint.any():
            logs[faint] = in_order(self._log_terms, t[faint])
        return logs

    def log_others(self) -> Array:
        """The log sum at each sorted observation, without that observation's term."""
        x, own = self.windows.x, self.windows.w[0] * self.kernel(0.0)
        sums = self(x) - own
        faint = sums < own  # Here the subtraction magnifies any error in the sum.
        logs = np.log(sums, where=~faint, out=np.empty(len(x)))
        if faint.any():
            nearest = nearest_other(x)[faint]
            logs[faint] = self._log_terms(x[faint], np.flatnonzero(faint), nearest)
        return logs

    def _log_terms(
        self, t: Array, omit: Array | None = None, nearest: Array | None = None
    ) -> Array:
        """Log-sum-exp, term by term, leaving out the observation omit[i] at t[i]."""
        K, logs = self.kernel, np.full(len(t), -np.inf)
        for rows, window, v in self.windows.blocks(t, self.h, nearest):
            if omit is not None:
                v[np.arange(len(v)), omit[rows] - window.start] = 1e50
            with np.errstate(divide="ignore"):
                compact = isinstance(K, Compact)
                terms = np.log(K(v)) if compact else np.log(K(0.0)) - v**2 / 2
            if v.size:
                logs[rows] = logsumexp(terms + np.log(self.windows.w[0][window]), 1)
        return logs
