"""The window in d dimensions: it hands a formula the rows within reach of some points.

Data and points are first multiplied by H⁻¹, so that the bandwidth is 1. The box round
the data is then halved again and again, and each half keeps only the points that it
can reach. A box is summed term by term once that is cheap, or is binned if the kernel
is Gaussian and a lattice is cheaper. Outliers and gaps therefore cost little.

Throughout, each *column* of z and of t is a point.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .inputs import ROUNDING, Array
from .joint_kernels import Product
from .kernels import GAUSSIAN
from .lattice import binned_sums, worth_binning
from .rows import CHUNK, SMALL, chunks

MAX_TERMS = 1_000_000_000  # A few seconds' work.


class Box(NamedTuple):
    """Some of the ``rows``, at z, and the ``points`` that they reach, at t.

    ``sums`` turns a value for each row into Σ K(zᵢ − t) × valueᵢ for each point. The
    values may be a matrix, with a column for each sum.
    """

    rows: Array
    z: Array
    points: Array
    t: Array
    sums: Callable[[Array], Array]


class JointWindow:
    """The rows of an n × d array x, for this kernel and bandwidth matrix.

    >>> K = Product(npt.KERNELS["triangular"], d=2)
    >>> window = JointWindow(np.array([[0.0, 0.0], [1.0, 1.0]]), K, 2 * np.eye(2))
    >>> window.sum(np.ones(2), np.array([[0.0, 0.0], [9.0, 0.0]]))
    array([1.25, 0.  ])
    """

    def __init__(self, x: Array, K: Product, H: Array, exact: bool = False) -> None:
        self.K, self.inverse, self.exact = K, np.linalg.inv(H), exact
        # Measuring from amid the data keeps the digits of values such as timestamps.
        self.centre = np.median(x[:: 1 + len(x) // 99], axis=0)
        self.z = self.standardise(x)

    def standardise(self, x: Array) -> Array:
        """H⁻¹(x − centre), with a column for each row of x."""
        return self.inverse @ (x - self.centre).T

    def sum(self, w: Array, points: Array) -> Array:
        """Σ wᵢK(H⁻¹(Xᵢ − t)) at each row t of the points."""
        total = np.zeros(len(points))
        for box in self.boxes(points):
            total[box.points] += box.sums(w[box.rows])
        return total.clip(0)

    def log_sum(self, w: Array, points: Array) -> Array:
        """The log of that sum. A Gaussian one stays finite however far out t is."""
        sums, peak = self.sum(w, points), self.K(np.zeros(self.K.d))
        with np.errstate(divide="ignore"):
            logs = np.log(sums)
        faint = np.flatnonzero(sums < 1e-5 * peak * w.sum())
        if self.K.base == GAUSSIAN and len(faint):
            # Log-sum-exp: measure each term against that of the nearest observation.
            t, ratios = self.standardise(points[faint]), np.zeros(len(faint))
            nearest = KDTree(self.z.T, balanced_tree=False).query(t.T)[0]

            def terms(i: Array, z: Array) -> Array:
                excess = cdist(t[:, i].T, z.T, "sqeuclidean") - nearest[i, None] ** 2
                return np.exp(-0.5 * excess.clip(0))

            for box in self._halves(t, np.hypot(nearest, self.K.reach), terms):
                ratios[box.points] += box.sums(w[box.rows])
            logs[faint] = np.log(peak * ratios.clip(w.min())) - nearest**2 / 2
        return logs

    def boxes(self, points: Array, stretch: Array | None = None) -> list[Box]:
        """The boxes that reach the points. Each point may ``stretch`` its kernel."""
        K, t, n = self.K, self.standardise(points), self.z.shape[1]
        small = n <= SMALL and n * len(points) <= SMALL**2
        may_bin = K.base == GAUSSIAN and stretch is None and not (small or self.exact)
        h = np.ones(len(points)) if stretch is None else stretch
        if K.base.name == "rectangular":  # Its edge forgives rounding error.
            size = np.abs(points) @ np.abs(self.inverse).sum(axis=0)
            h = h * (1 + np.minimum(ROUNDING * (1 + size), 1e-3))
        radius = h * (np.inf if small and K.base == GAUSSIAN else K.reach)
        return self._halves(
            t, radius, lambda i, z: K.between(t[:, i], z, h[i, None]), may_bin
        )

    def _halves(
        self, t: Array, radius: Array, terms: Callable, may_bin: bool = False
    ) -> list[Box]:
        """Halve the boxes that come within a point's radius, until each is cheap."""
        boxes, count = [], 0
        waiting = [(np.arange(self.z.shape[1]), self.z, np.arange(t.shape[1]))]
        while waiting:
            rows, z, points = waiting.pop()
            low, high = z.min(axis=1, keepdims=True), z.max(axis=1, keepdims=True)
            near = t.take(points, axis=1)
            distance = self.K.distance(near - near.clip(low, high))
            reached = distance <= 1.001 * radius[points]
            points, near, sides = points[reached], near[:, reached], high - low
            n, m, widest = len(rows) if sides.any() else 1, len(points), sides.argmax()
            if not m:
                continue
            if may_bin and worth_binning(sides, n, m):
                boxes.append(Box(rows, z, points, near, partial(binned_sums, z, near)))
            elif not _worth_halving(sides, n, m, self.K.reach):
                sums = partial(_direct_sums, terms, z[:, :n], points)
                boxes.append(Box(rows, z, points, near, sums))
                count += n * m
            else:
                left = z[widest] <= low[widest] + 0.49 * sides[widest]
                waiting += [(rows[s], z.compress(s, 1), points) for s in (left, ~left)]
            if count > MAX_TERMS and not self.exact:
                raise ValueError(
                    f"{t.shape[1]:,} points and {self.z.shape[1]:,} rows need over "
                    f"{MAX_TERMS:,} terms with this kernel. Ask for fewer points at a "
                    "time, or wait with exact=True. In two dimensions the Gaussian "
                    "kernel is far quicker."
                )
        return boxes


def _worth_halving(sides: Array, n: int, m: int, reach: float) -> bool:
    """Whether the halves would save many terms, or digits that so wide a box loses."""
    many = n > 64 and m > 4 and n * m > 2 * CHUNK and sides.max() > reach / 8
    return many or sides.max() > 1000


def _direct_sums(terms: Callable, z: Array, points: Array, values: Array) -> Array:
    """The sums term by term. If all the rows are tied, z has one column for them."""
    n = z.shape[1]
    values = values.sum(axis=0, keepdims=True) if n == 1 else values
    total = np.zeros((len(points), *values.shape[1:]))
    for rows in chunks(n):
        for some in chunks(len(points), 1 + CHUNK // n):
            total[some] += terms(points[some], z[:, rows]) @ values[rows]
    return total
