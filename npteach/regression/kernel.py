"""Nadaraya–Watson and local polynomial regression (chapters 09 and 10)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from math import factorial

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike

from ..core.estimate import at_points, bulk
from ..core.inputs import Array, Values, as_numbers, whole
from ..core.kernels import Kernel, as_kernel
from ..core.rows import Near
from ..core.window import Window
from .bandwidth import with_bandwidth
from .local import FAINT, inverses, widened
from .smoother import KernelSmoother, Shares, paired, warn_of_gaps
from .surface import LocalSurface, local_surface


def local_fit(v: Array, rows: Near, K: Kernel, degree: int, order: int = 0) -> Array:
    """Weighted least squares of Y on 1, v, v², …, where v = (Xᵢ − t)/h.

    The coefficients solve Σₖ sⱼ₊ₖ βₖ = tⱼ, with sⱼ = Σ vʲK(v) and tⱼ = Σ vʲK(v)Yᵢ. For
    a local line that makes β₀ = (s₂t₀ − s₁t₁)/(s₀s₂ − s₁²).

    Returns, with a column for each point: β of this order; the leverage that a row
    there would have; a bound on Var β₀/σ²; and the first row of the inverse matrix.
    """
    terms = [K(v)]
    for _ in range(2 * degree):
        terms.append(terms[-1] * v)
    s = np.array([np.vecdot(term, rows.weight) for term in terms])
    t = np.array([np.vecdot(term, rows.total) for term in terms[: degree + 1]])
    j = np.arange(degree + 1)
    inverse = inverses(s.T[:, j[:, None] + j]).T
    beta = np.sum(inverse[order] * t, axis=0)

    nearest, own = terms[0].max(axis=1), inverse[0, 0]
    # A derivative shares the curve's window, unless it is all but undefined there.
    variance = np.maximum(abs(own), 1e-6 * abs(inverse[order, order]))
    variance *= np.minimum(nearest, s[0])
    found = np.array([beta, K(0.0) * own, variance, *inverse[0]])
    return np.where(nearest > FAINT * K(0.0), found, np.nan)


def nadaraya_watson(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: ArrayLike | str = "cv",
    kernel: str | Kernel = "gaussian",
    *,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    exact: bool = False,
) -> LocalPolynomial | LocalSurface:
    """The local mean m̂(t) = Σ K((Xᵢ − t)/h)Yᵢ / Σ K((Xᵢ − t)/h) (chapter 09).

    Parameters
    ----------
    x, y, bandwidth, kernel, weights, cluster, exact
        As in `local_polynomial`, of which this is degree 0.

    Returns
    -------
    LocalPolynomial or LocalSurface
        A function of t, with ``fitted``, ``df`` and ``plot``.

    Examples
    --------
    >>> m = npt.nadaraya_watson([0, 1, 3], [3, 6, 9], bandwidth=2, kernel="triangular")
    >>> round(m(0), 6)
    4.0
    """
    return local_polynomial(
        x, y, bandwidth, kernel, degree=0, weights=weights, cluster=cluster, exact=exact
    )


def local_polynomial(
    x: ArrayLike,
    y: ArrayLike,
    bandwidth: ArrayLike | str = "cv",
    kernel: str | Kernel = "gaussian",
    *,
    degree: int = 1,
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    exact: bool = False,
) -> LocalPolynomial | LocalSurface:
    """m̂(t) = β₀, where β minimises Σ K((Xᵢ − t)/h){Yᵢ − Σₖ βₖ(Xᵢ − t)ᵏ}² (chapter 10).

    Parameters
    ----------
    x
        One regressor. With degree 0 or 1 it may be a table of several, which get a
        product kernel.
    y
        The response.
    bandwidth
        h, or ``"cv"`` for leave-one-out cross-validation. A table takes one h for
        every column, or one for each.
    kernel
        A name in ``npteach.KERNELS``.
    degree
        From 0 to 3.
    weights
        Sampling weights. Their scale does not matter, and a zero drops the row.
    cluster
        Labels of rows that share noise. Cross-validation then leaves out whole
        clusters, a tenth of them at a time, and bands and the bootstrap allow for them.
    exact
        Use the formula wherever it is well conditioned, and never pool different x.
        Otherwise a large sample may be pooled, to within 1e-3 of the sd of y at points
        among the data; and so may the search for h among more than 300 distinct x.

    Returns
    -------
    LocalPolynomial or LocalSurface
        A function of t, with ``fitted``, ``df``, ``derivative`` and ``plot``.

    Notes
    -----
    Across a gap or beyond the data, the window widens until the estimate has at most
    four times the variance of one Yᵢ. That never changes the fit at an Xᵢ. Where the
    kernel reaches no data (a Gaussian one reaches 8h), the estimate is NaN, with a
    warning.

    Examples
    --------
    >>> m = npt.local_polynomial([0, 1, 2, 4], [1, 4, 7, 13], bandwidth=1)
    >>> round(m(3), 6), round(m.derivative(3), 6)
    (10.0, 3.0)
    """
    K, degree = as_kernel(kernel), whole(degree, "degree", 0, 3)
    shape = x.shape if hasattr(x, "shape") else as_numbers(x, "x").shape
    if len(shape) == 2 and shape[1] > 1:
        return local_surface(x, y, bandwidth, K, degree, weights, cluster, exact)
    data = paired(x, y, weights, cluster)
    fit = LocalPolynomial(**data, kernel=K, degree=degree, exact=exact)
    return with_bandwidth(fit, bandwidth, reproduces=degree)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LocalPolynomial(KernelSmoother):
    """The curve that `local_polynomial` and `nadaraya_watson` return."""

    degree: int

    _shown = ("bandwidth", "kernel", "degree")

    def derivative(self, t: ArrayLike, order: int = 1) -> Values:
        """The estimate k!·βₖ of the derivative of order k, up to the degree.

        A local mean has no slope, so degree 0 uses a local line with the same h.
        """
        degree = max(self.degree, 1)
        order = whole(order, f"order, with degree {self.degree},", 1, degree)
        if order >= len(self._window.cells.x):
            raise ValueError(f"A derivative of order {order} needs more distinct x.")

        def derivative(t: Array) -> Array:
            values, h = self._fit(t, degree, order)
            return factorial(order) * values[0] / h**order

        return at_points(lambda t: warn_of_gaps(self._window.at(derivative, t)), t)

    @cached_property
    def _window(self) -> Window:
        accuracy = self._accuracy  # Higher powers of v need finer cells.
        accuracy = accuracy._replace(cells=accuracy.cells * max(1, 4 * self.degree - 6))
        return Window(self.rows, self.kernel, self.bandwidth, accuracy)

    def _fit(self, t: Array, degree: int, order: int = 0) -> tuple[Array, Array]:
        """What `local_fit` gives at increasing t, and the bandwidth at each."""
        degree, h = min(degree, len(self._window.cells.x) - 1), self.bandwidth
        formula = partial(local_fit, K=self.kernel, degree=degree, order=order)

        def fit(points: Array, stretch: Array) -> Array:
            return self._window.apply(formula, t[points], h * stretch)

        values = self._window.apply(formula, t, h)
        values, stretch = widened(values, fit, self._noisiest)
        return values, h * stretch

    def _estimate(self, t: Array) -> Array:
        return self._window.at(lambda t: self._fit(t, self.degree)[0][:2], t)

    def _points(self, size: int) -> Array:
        cells = self._window.cells
        return np.linspace(*bulk(cells.x, self.bandwidth, cells.weight), size)

    def _shares(self, t: Array) -> Shares:
        values, h = self._fit(t, self.degree)

        def equivalent_kernel(v: Array, rows: Near, points: Array) -> Array:
            return self.kernel(v) * polyval(v, values[3:, points, None], tensor=False)

        W = self._window.matrix(equivalent_kernel, t, h)
        return Shares(W, self._window.cells.label, self.rows.w)
