"""Regression discontinuity: the jump in a curve at a known cutoff (chapter 20)."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.polynomial.polynomial import polyvander
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from ..core.estimate import bulk
from ..core.frozen import Frozen
from ..core.inputs import Array, as_level, number, one_of, positive
from ..core.kernels import Kernel, as_kernel
from ..core.plotting import Axes, labelled_axes
from ..core.rows import Rows
from ..density.sample import Sample
from ..models.sandwich import effective_df, score_variance
from ..models.summary import Summary
from ..regression.matrix import Block, Matrix
from ..regression.smoother import paired


def discontinuity(
    x: ArrayLike,
    y: ArrayLike,
    cutoff: float = 0,
    bandwidth: float | str = "mse",
    kernel: str | Kernel = "triangular",
    *,
    cluster: ArrayLike | None = None,
) -> Discontinuity:
    """The jump m(c+) − m(c−), from a local line on each side of c (chapter 20).

    Its interval is centred on the jump in a local quadratic with the same h, and has
    that one's standard error: Calonico, Cattaneo and Titiunik's robust bias correction.
    If x is so coarse that the best h would not reach three values on each side, h is
    widened until it does, and the standard error takes in the bias that this brings.

    Parameters
    ----------
    x, y
        The running variable, and the response.
    cutoff
        c. A row with x at or above it is treated.
    bandwidth
        h, or ``"mse"`` for the plug-in h that minimises the jump's mean squared error.
    kernel
        A name in ``npteach.KERNELS``.
    cluster
        Labels of rows that share noise, which h and the standard error allow for.

    Returns
    -------
    Discontinuity
        With ``estimate``, ``corrected``, ``interval``, ``summary`` and ``plot``.

    Examples
    --------
    >>> seats = npt.datasets.senate().dropna(subset="vote")
    >>> jump = npt.discontinuity(seats.margin, seats.vote, bandwidth=15)
    >>> round(jump.estimate, 4), round(jump.corrected, 4)
    (7.4873, 9.0856)
    """
    data = paired(x, y, None, cluster)
    c, K = number(cutoff, "cutoff"), as_kernel(kernel)
    rows = data.pop("rows")
    rows = replace(rows, x=rows.x - c)
    if isinstance(bandwidth, str):
        one_of(bandwidth, "bandwidth, if not a number,", ["mse"])
        h, bias = _mse_bandwidth(rows, K)
    else:
        h, bias = positive(bandwidth, "bandwidth"), 0.0
    line, quadratic = (_sides(rows, K, h, degree) for degree in (1, 2))
    return Discontinuity(rows, c, h, K, line, quadratic, bias, **data)


class Sides(NamedTuple):
    """A polynomial in v = x/h on each side of 0: a row for the left, then the right.

    Attributes
    ----------
    beta, cov
        The coefficients, and the covariance matrix of all of them.
    bias
        The coefficients that the next power of v would get, as a response.
    counts, df
        The rows within reach on each side, and the degrees of freedom for Student's t.
    """

    beta: Array
    cov: Array
    bias: Array
    counts: Array
    df: float

    def contrast(self, k: int, sizes: ArrayLike = (1, 1)) -> tuple[float, float]:
        """The right side's βₖ less the left's, each times a size; and its variance."""
        a = np.zeros_like(self.beta)
        a[:, k] = np.multiply(sizes, [-1, 1])
        return float(np.vdot(a, self.beta)), float(a.ravel() @ self.cov @ a.ravel())


def _sides(rows: Rows, K: Kernel, h: float, degree: int) -> Sides:
    """Weighted least squares with the weights K(v), on each side apart."""
    rows = rows.take(K(rows.x / h) > 1e-14)
    v, right = rows.x / h, rows.x >= 0
    for side, name in [(~right, "below"), (right, "at or above")]:
        if (count := len(np.unique(v[side]))) < max(degree + 1, 3):
            raise ValueError(
                f"{count} distinct value(s) of x lie {name} the cutoff, in reach of "
                f"h = {h:g}, and a quadratic needs 3. Check the cutoff, or raise h."
            )
    k, (*powers, next_power) = K(v), polyvander(v, degree + 1).T
    Z = np.array([power * side for side in (~right, right) for power in powers]).T
    X, df = Matrix([Block(Z)], k), len(v) - Z.shape[1]
    df_tests: float = df
    if rows.cluster is not None:  # The side with fewer clusters sets the limit.
        df_tests = min(len(np.unique(rows.cluster[i])) for i in (right, ~right)) - 1
        # A polynomial that can pass through every cluster's mean leaves no residuals.
        cells = pd.DataFrame({"v": v, "cluster": rows.cluster}).drop_duplicates().v
        df_tests *= min((cells < 0).sum(), (cells >= 0).sum()) > degree + 1
    if min(df, df_tests) < 1:
        raise ValueError(
            f"Too few rows or clusters lie within h = {h:g} on one side of the cutoff "
            "for a standard error. A larger h may reach more."
        )
    V = np.linalg.inv(X.plain_gram)
    beta, bias = (V @ X.total(k * response) for response in (rows.y, next_power))
    e = rows.y - Z @ beta
    M = score_variance(X, k * e, lambda: k * X.quadratic(V), rows, df)
    if rows.cluster is not None:
        W = k * (Z @ (V[degree + 1] - V[0]))  # The rows' weights in the jump.
        df_tests = min(df_tests, effective_df(W[:, None], rows, e)[0])
    beta, bias = np.reshape([beta, bias], (2, 2, -1))
    return Sides(beta, V @ M @ V, bias, np.bincount(right), df_tests)


def _mse_bandwidth(rows: Rows, K: Kernel) -> tuple[float, float]:
    """h, by three plug-in steps; and the bias from any widening that it needed.

    For βₖ from a polynomial of degree p, the mean squared error is B²h^(2p + 2 − 2k) +
    V/h^(2k + 1). A pilot fit gives V, and B needs the coefficient of x^(p + 1), at the
    h of the step before. Three times B's variance is added to B², so that a B near 0
    does not make h vast.
    """
    sample = Sample.of(Rows(rows.x))
    sides = [-sample.x[sample.x < 0][::-1], sample.x[sample.x >= 0]]
    if (fewest := min(map(len, sides))) < 6:
        raise ValueError(
            f"Choosing h needs 6 distinct values of x on each side of the cutoff, but "
            f"one side has {fewest}. Check the cutoff, or give a bandwidth."
        )
    unit, nearest = min(K.support, 3) / 1.001, []
    for side in rows.x < 0, rows.x >= 0:  # A variance needs six rows, or six clusters.
        distance = pd.Series(abs(rows.x[side]))
        if rows.cluster is not None:
            distance = distance.groupby(rows.cluster[side]).min()
        nearest.append(distance.nsmallest(6).max())

    def reach(count: int, least: float = max(nearest)) -> float:
        """The least h that takes in this many values on each side."""
        return max(least, *(side[count - 1] for side in sides)) / unit

    most = max(side[-1] for side in sides) / unit
    pilot = 1.06 * K.from_gaussian * sample.spread() * len(sample.x) ** -0.2
    pilot, h = np.clip(pilot, reach(6), most), most
    for p, k, caution in [(3, 3, 0), (2, 2, 3), (1, 0, 3)]:
        near = _sides(rows, K, pilot, p)
        B, variance = _sides(rows, K, h, p + 1).contrast(p + 1, near.bias[:, k])
        squared = (B**2 + caution * variance) * (pilot / h) ** (2 * p + 2) + 1e-300
        ratio = (2 * k + 1) * near.contrast(k)[1] / (2 * (p + 1 - k) * squared)
        best = min(pilot * ratio ** (1 / (2 * p + 3)), most)
        h = float(max(best, reach(max(p + 1, 3))))
    if best >= (coarse := reach(3, least=0)):
        return h, 0.0
    # The quadratic's bias goes as h³, and is slight at the best h. A cubic shows it,
    # to within the cubic's own extra noise.
    cubic, quadratic = _sides(rows, K, reach(4), 3), _sides(rows, K, h, 2)
    squared = np.sum((cubic.beta[:, 0] - quadratic.beta[:, 0]) ** 2)
    squared += max(cubic.contrast(0)[1] - quadratic.contrast(0)[1], 0)
    return h, float(squared**0.5 * (1 - (best / coarse) ** 3))


@dataclass(frozen=True, eq=False, repr=False)
class Discontinuity(Frozen):
    """What `discontinuity` returns, with its ``cutoff`` and ``bandwidth``."""

    _rows: Rows  # x is measured from the cutoff.
    cutoff: float
    bandwidth: float
    kernel: Kernel
    _linear: Sides
    _quadratic: Sides
    _bias: float
    xlabel: str
    ylabel: str

    _shown = ("estimate", "corrected", "standard_error", "bandwidth")

    @property
    def estimate(self) -> float:
        """The jump in the local line."""
        return self._linear.contrast(0)[0]

    @property
    def corrected(self) -> float:
        """The jump in the local quadratic."""
        return self._quadratic.contrast(0)[0]

    @property
    def standard_error(self) -> float:
        """The robust standard error of ``corrected``."""
        return (max(self._quadratic.contrast(0)[1], 0) + self._bias**2) ** 0.5

    @property
    def p_value(self) -> float:
        """The two-sided t test of no jump."""
        t = abs(self.corrected) / (self.standard_error or 1e-300)
        return float(2 * stdtr(self._quadratic.df, -t))

    def interval(self, level: float = 0.95) -> Array:
        """The lower and upper limits, round ``corrected``."""
        t = stdtrit(self._quadratic.df, (1 + as_level(level)) / 2)
        return self.corrected + t * self.standard_error * np.array([-1, 1])

    def summary(self) -> Summary:
        """The window and the jump, which show as text or, in a notebook, as HTML."""
        (below, above), (lower, upper) = self._linear.counts, self.interval()
        window = {"bandwidth": self.bandwidth, "kernel": self.kernel}
        window |= {"rows below": below, "rows above": above}
        jump = {"local line": self.estimate, "bias corrected": self.corrected}
        jump |= {"robust se": self.standard_error, "p": self.p_value}
        title = f"Discontinuity in {self.ylabel} at {self.xlabel} = {self.cutoff:g}"
        jump |= {"2.5%": lower, "97.5%": upper}
        return Summary(title, {"Window": window, "Jump": jump})

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw the means of 20 bins a side, the two local lines, and the cutoff."""
        ax = labelled_axes(ax, self.xlabel, self.ylabel)
        x, c, style = self._rows.x, self.cutoff, {"color": "C0"} | style
        low, high = bulk(x, detail=self.bandwidth)
        edges = np.r_[np.linspace(low, 0, 21)[1:], np.linspace(0, high, 21)[1:-1]]
        bins = self._rows.take((x >= low) & (x <= high)).pooled().between(edges)
        ax.plot(c + bins.x, bins.total / bins.weight, "o", color="0.55", markersize=4)
        reach = self.bandwidth * min(self.kernel.support, 2)
        for end, (level, slope) in zip(
            [max(low, -reach), min(high, reach)], self._linear.beta
        ):
            t = np.array([0, end])
            ax.plot(c + t, level + slope * t / self.bandwidth, **style)
            style.pop("label", None)
        ax.axvline(c, color="0.3", linestyle=":", linewidth=1)
        return ax

    def __repr__(self) -> str:
        return self._line(f"at {self.xlabel} = {self.cutoff:g}")
