"""The kernel density estimator in several dimensions (chapter 07)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax

from ..core.estimate import MAX_MESH, Curve, at_points, viewing_points
from ..core.inputs import (
    Array,
    Seed,
    Values,
    as_columns,
    as_numbers,
    as_points,
    number,
    one_of,
    whole,
)
from ..core.joint_kernels import Product, Radial
from ..core.joint_window import JointWindow
from ..core.kernels import GAUSSIAN, Compact, Kernel, as_kernel
from ..core.plotting import Axes, labelled_axes, note
from ..core.rows import SMALL, observations
from ..core.window import forgiving
from .bandwidth_matrix import as_matrix, choose_matrix, square_root
from .kernel import KernelDensity, kde


def multivariate_kde(
    X: ArrayLike,
    bandwidth: ArrayLike | str = "auto",
    kernel: str | Kernel = "gaussian",
    *,
    radial: bool = False,
    full: bool = False,
    weights: ArrayLike | None = None,
    exact: bool = False,
) -> MultivariateDensity:
    """The estimate f̂(t) = Σ K(H⁻¹(Xᵢ − t))/(n·det H) in d dimensions (chapter 07).

    Parameters
    ----------
    X
        A frame or an n × d array. An array's columns are named x1, x2, ….
    bandwidth
        One h for all columns, an h for each, the matrix H, or a rule.
        ``"normal"``: (4/((d + 2)n))^(1/(d + 4)) times each sd.
        ``"auto"``: the same, but in place of each sd is that of the normal density for
        which the column's own default bandwidth would be best, at the resolution that n
        rows allow in d dimensions. So it follows peaks and groups, and not outliers.
        ``"lscv"``: least-squares cross-validation. If its criterion has no dip, a
        warning says so and ``"auto"`` is used. Above 20,000 rows (2,000 if d > 2)
        it runs on a subsample of that size, and H is scaled by n^(−1/(d + 4)).
        All are found for the Gaussian kernel and rescaled to smooth equally with
        another. All allow for rounding, as `select_bandwidth` does.
    kernel
        A name in ``npteach.KERNELS``, applied to each coordinate and multiplied.
    radial
        Apply the kernel to the distance instead. A compact one then fills the unit
        ball, Epanechnikov's included. The Gaussian is the same either way.
    full
        Let a rule tilt the kernel to follow the data. Otherwise its H is diagonal.
    weights
        Sampling weights, which the rules use too.
    exact
        Never bin or subsample, and take as long as that needs. Otherwise a large
        Gaussian problem in up to three dimensions may be binned, to within 1e-4 of the
        peak, and a call that needs over 10⁹ terms is refused.

    Returns
    -------
    MultivariateDensity
        A function of a point, with ``marginal``, ``conditional`` and ``levels``.

    Notes
    -----
    Memory is linear in n. Without binning, each point costs time in proportion to the
    number of observations that the kernel reaches from it.

    Examples
    --------
    >>> f = npt.multivariate_kde(npt.datasets.faithful(), bandwidth=[0.3, 5])
    >>> round(f([4.5, 80]), 4)
    0.0269
    >>> round(f.conditional(waiting=80).cdf(3), 3)
    0.007
    """
    columns, names = as_columns(X, "X")
    base, d = as_kernel(kernel), len(names)
    K = Radial(base, d) if radial and isinstance(base, Compact) else Product(base, d)
    rows, search = observations(X, None, weights, checked=np.array(columns).T), None
    if isinstance(bandwidth, str):
        H, search = choose_matrix(rows, names, bandwidth, K, full, exact)
    else:
        H = as_matrix(bandwidth, names)
        if full and np.ndim(bandwidth) < 2:
            raise ValueError("full=True needs a rule or a matrix as the bandwidth.")
    return MultivariateDensity(
        rows=rows, names=(*names,), search=search, bandwidth=H, kernel=K, exact=exact
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MultivariateDensity(Curve):
    """The estimate that `multivariate_kde` returns.

    Call it on one point, on an array whose last axis holds the d values, or on a
    frame, whose columns are matched by name.

    Attributes
    ----------
    names
        What the columns of ``x`` are called.
    bandwidth
        The d × d matrix H. A Gaussian kernel's covariance is HH′.
    kernel
        The kernel in d dimensions, which can be called too.
    search
        After ``"lscv"``, the criterion along multiples of H; otherwise None.
    """

    bandwidth: Array
    kernel: Product
    exact: bool = False

    @property
    def weights(self) -> Array | None:
        """The sampling weight of each row of ``x``, summing to 1, or None."""
        return None if self.rows.weight is None else self.rows.weight / len(self.x)

    @property
    def columns(self) -> tuple[Array, ...]:
        """Read-only copies of the variables."""
        return (*self.x.T,)

    @property
    def covariance(self) -> Array:
        """κ₂HH′, the covariance matrix of the bump on each observation."""
        return self.kernel.kappa2 * self.bandwidth @ self.bandwidth.T

    @cached_property
    def _window(self) -> JointWindow:
        return JointWindow(self.x, self.kernel, self.bandwidth, self.exact)

    @property
    def _log_divisor(self) -> float:
        """log(n·det H)."""
        return np.log(len(self.x)) + np.linalg.slogdet(self.bandwidth)[1]

    def _evaluate(self, t: Array) -> Array:
        return self._window.sum(self.rows.w, t) * np.exp(-self._log_divisor)

    def logpdf(self, t: ArrayLike) -> Values:
        """log f̂(t). With the Gaussian kernel it is finite however far out t is."""
        log_sum = partial(self._window.log_sum, self.rows.w)
        return at_points(lambda t: log_sum(t) - self._log_divisor, t, self.names)

    def sample(self, n: int, rng: Seed = None) -> Array:
        """Draw n rows: pick an observation, and add H times a draw from K."""
        rng, n = np.random.default_rng(rng), whole(n, "n", 0)
        return self._around(rng.choice(len(self.x), n, p=self.weights), rng)

    def _around(self, rows: Array, rng: np.random.Generator) -> Array:
        """A draw from the bump on each of these rows."""
        return self.x[rows] + self.kernel.sample(len(rows), rng) @ self.bandwidth.T

    def refit(
        self, X: ArrayLike, weights: ArrayLike | None = None
    ) -> MultivariateDensity:
        """The estimate with the same H and kernel, on other data."""
        table = np.atleast_2d(as_points(X, list(self.names), "X"))
        rows = observations(X, None, weights, checked=table)
        return replace(self, rows=rows, search=None)

    def marginal(self, *names: str) -> KernelDensity | MultivariateDensity:
        """The density of the named columns, with the others integrated out.

        It is the kernel estimate from those columns alone: a curve, if there is one.
        """
        a = self._positions(names)
        C = self.bandwidth @ self.bandwidth.T
        return self._part(a, self.x[:, a], C[np.ix_(a, a)], self.weights)

    def conditional(
        self, given: Mapping[str, float] | None = None, /, **values: float
    ) -> KernelDensity | MultivariateDensity:
        """f̂(rest | given) = f̂(rest, given)/f̂(given), as in ``conditional(age=40)``.

        It is a kernel estimate in which each row is weighted by its closeness to the
        given values. Names that are not Python words go in a dictionary.
        """
        values = dict({} if given is None else given, **values)
        b = self._positions(tuple(values))
        a = [j for j in range(self.kernel.d) if j not in b]
        if not a:
            raise ValueError("Every column is given, so no density is left. Omit one.")
        X, C = self.x, self.bandwidth @ self.bandwidth.T
        gap = [number(value, name) for name, value in values.items()] - X[:, b]
        inverse = np.linalg.inv(square_root(C[np.ix_(b, b)]))
        v = gap @ inverse.T
        w = self.rows.w
        if self.kernel.base == GAUSSIAN:
            w = softmax(np.log(w) - np.sum(v**2, axis=1) / 2)
        else:
            K = self.kernel.base
            w = w * K(v / forgiving(K, X[:, b] @ inverse.T, 1)).prod(axis=1)
        if not w.any():
            raise ValueError(f"No data lie within the kernel's reach of {values}.")
        # A slice through a tilted bump is shifted and narrowed, as in a regression.
        slope = C[np.ix_(a, b)] @ inverse.T
        narrowed = C[np.ix_(a, a)] - slope @ slope.T
        return self._part(a, X[:, a] + v @ slope.T, narrowed, w)

    @property
    def _separable(self) -> bool:
        """Whether the kernel is a product of one for each column."""
        return not (_is_tilted(self.bandwidth) or isinstance(self.kernel, Radial))

    def _positions(self, names: tuple[str, ...]) -> list[int]:
        """Where the columns of a marginal or conditional density are."""
        if self.kernel.base != GAUSSIAN and not self._separable:
            raise ValueError(
                "Marginal and conditional densities need the Gaussian kernel, or a "
                "product kernel with a diagonal bandwidth. Refit with one of those."
            )
        if not names or len(set(map(str, names))) < len(names):
            raise ValueError(f"Name one or more of {list(self.names)}, once each.")
        return [self.names.index(one_of(str(n), "a column", self.names)) for n in names]

    def _part(
        self, a: list[int], X: Array, C: Array, w: Array | None
    ) -> KernelDensity | MultivariateDensity:
        """The estimate for the columns a, from the data X, with HH′ = C."""
        frame = pd.DataFrame(X, columns=[self.names[j] for j in a])
        H, K = square_root(C), self.kernel.base
        if len(a) == 1:
            return kde(frame, H[0, 0], K, weights=w, exact=self.exact)
        return multivariate_kde(frame, H, K, weights=w, exact=self.exact)

    def grid(self, size: int = 128) -> tuple[list[Array], Array]:  # type: ignore[override]
        """Return ``size`` points along each axis, and the values where they cross.

        ``values[i, j]`` is f̂ at ``(axes[0][i], axes[1][j])``. The axes cover the bulk
        of the data. A grid of more than 2²⁰ points in all is refused.
        """
        size, d = whole(size, "size", 2), self.kernel.d
        if size**d > MAX_MESH:
            raise ValueError(
                f"A grid of {size}^{d} points is past the limit of {MAX_MESH:,}. Use a "
                f"size of at most {int(MAX_MESH ** (1 / d) + 1e-9)}, or a marginal."
            )
        axes = [
            viewing_points(x, size, sd * size / 500, 4 * sd)
            for x, sd in zip(self.columns, np.sqrt(np.diag(self.covariance)))
        ]
        K, window, few = self.kernel.base, self._window, len(self.x) <= SMALL
        if d == 2 and few and self._separable and K.name != "rectangular":
            # Σ w K(u)K(v) at every crossing is the product of two matrices.
            t = window.standardise(np.transpose(axes))
            u, v = K(window.z[:, None] - t[..., None])
            return axes, self.rows.w * u @ v.T * np.exp(-self._log_divisor)
        return axes, np.asarray(self(np.stack(np.meshgrid(*axes, indexing="ij"), -1)))

    def levels(self, probabilities: ArrayLike) -> Values:
        """The heights c at which the region {t : f̂(t) ≥ c} holds these probabilities.

        If T has the density f̂, then c is the 1 − p quantile of f̂(T). A fixed set of
        40,000 draws gives each region its probability to within about 0.005. Past
        25,000 rows, all but the Gaussian kernel in the plane make do with 4,000.
        """
        p = as_numbers(probabilities, "probabilities")
        if not p.size or p.min() <= 0 or p.max() >= 1:
            raise ValueError(f"probabilities must lie between 0 and 1; got {p}.")
        order = np.lexsort(self.columns)  # So that the order of the rows is no matter.
        passed = np.cumsum(self.rows.w[order])
        quick = len(order) <= 25_000 or self.kernel == Product(GAUSSIAN, 2)
        shares = np.linspace(0, 1, 80_001 if quick else 8_001)[1::2]
        rows = np.searchsorted(passed, passed[-1] * shares)
        draws = self._around(order[rows], np.random.default_rng(0))
        heights = np.quantile(self(draws), 1 - p)
        return heights if p.ndim else float(heights)

    def plot(
        self,
        ax: Axes | None = None,
        probabilities: ArrayLike = (0.25, 0.5, 0.75, 0.95),
        **style: Any,
    ) -> Axes:
        """Draw the contours that hold these probabilities, and return the axes."""
        if self.kernel.d != 2:
            raise ValueError(
                f"Contours need two columns, not {self.kernel.d}. Plot a marginal, "
                f"such as .marginal({', '.join(map(repr, self.names[:2]))})."
            )
        levels, first = np.unique(self.levels(probabilities), return_index=True)
        labels = [f"{100 * p:g}%" for p in np.ravel(probabilities)[first]]
        (x, y), values = self.grid(200)
        ax = labelled_axes(ax, *self.names)
        if "cmap" not in style:
            style.setdefault("colors", [style.pop("color", "C0")])
        if (label := style.pop("label", None)) is not None:  # Contours have no legend.
            ax.plot([], [], color=style.get("colors", ["C0"])[0], label=label)
        contours = ax.contour(x, y, values.T, levels, **style)
        ax.clabel(contours, fmt=dict(zip(levels, labels)), fontsize=10)
        a, b = self.columns
        if hidden := np.sum((a < x[0]) | (a > x[-1]) | (b < y[0]) | (b > y[-1])):
            note(ax, f"{hidden:,} far point(s) not shown")
        return ax

    def __repr__(self) -> str:
        H, n = self.bandwidth, len(self.x)
        shown = H if _is_tilted(H) else np.diag(H)
        subject = f"of {', '.join(self.names)}"
        return self._line(subject, n=n, bandwidth=shown, kernel=self.kernel)


def _is_tilted(H: Array) -> bool:
    """Whether the matrix H has entries off its diagonal."""
    return not np.array_equal(H, np.diag(np.diag(H)))
