"""Cubic splines, in the basis that makes smoothing a matter of shrinking.

Demmler and Reinsch's functions φₖ are orthonormal over the data, and their second
derivatives are orthogonal too, with roughness ρₖ = ∫φₖ″². So the roughness of Σ θₖφₖ
is Σ ρₖθₖ², and a least-squares spline shrinks each θₖ by 1/(1 + λρₖ).
"""

import numpy as np
from scipy.interpolate import PPoly
from scipy.linalg import null_space

from ..core.inputs import Array
from ..core.rows import Rows

MAX_KNOTS = 1_040  # The time grows as the cube of this: here, a few seconds.


class SplineBasis:
    """The functions φₖ for a non-constant x, with about ``size`` knots at most.

    φ₀ is constant and φ₁ is a line. The others, the *bends*, are ever rougher natural
    splines. With a ``period`` there is no line, and the bends repeat.

    ``tapered`` makes the roughness ∫u²(1 − u)²φ″², where u runs from 0 to 1 across the
    data. Bending near an end is then cheap, which removes a spline's boundary bias. For
    evenly spread x these φₖ are close to Legendre's polynomials. A cycle has no ends.

    Attributes
    ----------
    knots, complete
        The knots, and whether every distinct x is one.
    roughness
        ρₖ, in increasing order.
    cells, columns
        The pooled rows, and the bends at each cell.

    Examples
    --------
    >>> basis = SplineBasis(Rows(np.linspace(0, 1, 50)), size=10)
    >>> phi = basis(np.linspace(0, 1, 50))
    >>> np.allclose(phi.T @ phi, np.eye(10))
    True
    """

    def __init__(
        self, rows: Rows, size: int, period: float | None = None, tapered: bool = False
    ) -> None:
        self.rows, self.size, self.period = rows, size, period
        self.lines = 1 if period else 2  # The functions that come before the bends.
        fine = (Rows(rows.x % period, weight=rows.weight) if period else rows).fine
        knots, self.complete = _place_knots(fine.x, size)
        self.knots = np.r_[knots, knots[0] + period] if period else knots
        # The more rows there are, the less the noise within a cell matters.
        parts = max(8, int(3000 / len(rows) ** 0.5 * 40 / max(size, 40)))
        few = len(fine.x) <= parts * size
        self.cells = fine if few else fine.between(self.subdivided(parts))

        # Take the line out of the other splines. The SVD then makes them orthogonal.
        splines, p = _unit_splines(self.knots, bool(period), tapered), self.lines
        values, root = splines(self.cells.x), np.sqrt(self.cells.weight)[:, None]
        R: Array = np.linalg.qr(root * values, mode="r")  # type: ignore
        _, s, Vt = np.linalg.svd(R[p:, p:], full_matrices=False)
        line = np.eye(values.shape[1], p) @ np.linalg.inv(R[:p, :p])
        s = np.maximum(s, 1e-50)
        bends = (np.eye(values.shape[1])[:, p:] - line @ R[:p, p:]) @ (Vt.T / s)
        # Rounding spoils the roughest functions if they only tell near ties apart.
        columns = values @ bends
        sound = np.abs(np.linalg.norm(root * columns, axis=0) - 1) < 0.01
        self.columns = columns.compress(sound, axis=1)
        self.roughness = np.r_[[0] * p, 1 / (s[sound] ** 2 * np.ptp(self.knots) ** 3)]
        self.penalties = self.roughness[None, p:]
        self._pieces = splines.c @ np.c_[line, bends[:, sound]], splines.x

    def tapered(self) -> tuple[Array, Array]:
        """The tapered bends, as columns of coefficients in this basis; and their ρₖ."""
        other = SplineBasis(self.rows, self.size, self.period, tapered=True)
        return (self.columns.T * self.cells.weight) @ other.columns, other.penalties

    def subdivided(self, parts: int) -> Array:
        """The edges that cut each interval between two knots into equal parts."""
        starts, ends = self.knots[:-1], self.knots[1:]
        return np.linspace(starts, ends, parts, False, axis=1).ravel()

    def __call__(self, t: Array, order: int = 0, theta: Array | None = None) -> Array:
        """φₖ(t) or a derivative, with a row for each t; or Σ θₖφₖ(t) over the bends."""
        c, edges = self._pieces
        c = c if theta is None else c[..., self.lines :] @ theta
        pieces = PPoly.construct_fast(np.ascontiguousarray(c), edges)
        return pieces(self._in_period(t), order)

    def _in_period(self, t: Array) -> Array:
        return self.knots[0] + (t - self.knots[0]) % self.period if self.period else t

    def bends(self, values: Array, theta: Array | None = None) -> Array:
        """The bends at the values in a table's first column, or Σ θₖφₖ there."""
        found = self(values[:, 0], 0, theta)
        return found[:, self.lines :] if theta is None else found

    def total(self, values: Array, w: Array) -> Array:
        """Σ wᵢφₖ(tᵢ) for each bend. A cubic piece needs only four moments of its t."""
        (c, edges), t = self._pieces, self._in_period(values[:, 0])
        piece = np.searchsorted(edges[1:-1], t, "right")
        powers = np.vander(t - edges[piece], 4).T
        moments = [np.bincount(piece, w * power, c.shape[1]) for power in powers]
        return np.tensordot(moments, c)[self.lines :]

    def constraints(self, shape: tuple[str, ...]) -> Array:
        """A matrix A such that A(slope, θ) ≥ 0 gives the curve this shape everywhere.

        f″ is linear between knots, so its signs at the knots settle convexity. f′ is a
        quadratic spline, which keeps the sign of its B-spline coefficients.
        """
        knots = self.knots[:-1]
        slope, curvature = (self(knots, order)[:, 2:] for order in (1, 2))
        middle = slope + np.diff(self.knots)[:, None] * curvature / 2
        rising = np.c_[np.ones(len(knots)), middle]
        convex = np.c_[np.zeros(len(knots) - 1), curvature[1:]]
        rules = {"increasing": rising, "decreasing": -rising}
        rules |= {"convex": convex, "concave": -convex}
        return np.vstack([rules[name] for name in shape])


def _place_knots(x: Array, size: int) -> tuple[Array, bool]:
    """All the increasing x, or about ``size`` of them; and whether that was all."""
    if len(x) <= size:
        return x, True
    # A spline's local bandwidth goes as density^(−1/4), so thin tails need more knots
    # than quantiles give them. Half follow that law, or fewer if knots are scarce.
    share = np.diff(x) ** 0.75
    for _ in range(6):  # However wide a gap is, it needs only a knot at each end.
        np.minimum(share, limit := 2 * share.sum() / size, out=share)
    wide, tails = np.flatnonzero(share == limit), min(0.5, size / 80)
    passed = np.cumsum(share * (tails / share.sum()) + (1 - tails) / len(share))
    # The offset keeps evenly spaced x from landing exactly on a mark.
    marks = np.arange(1, size - 1) / (size - 1) + 1e-9
    chosen = np.r_[0, np.searchsorted(passed, marks) + 1, wide, wide + 1, len(share)]
    return x[np.unique(chosen)], False


def _unit_splines(knots: Array, periodic: bool, tapered: bool) -> PPoly:
    """1, x unless periodic, and splines whose second derivatives are orthonormal.

    Integrating f″ twice stays accurate when knots are close together, where
    differencing f twice does not. Lengths are shares of the knots' span until the end.
    """
    span = knots[-1] - knots[0]
    h, middle = np.diff(knots) / span, len(knots) // 2

    def integral(steps: Array) -> Array:  # Outwards, so that outliers come last.
        left = -np.cumsum(steps[:middle][::-1], axis=0)[::-1]
        return np.r_[left, np.zeros((1, steps.shape[1])), np.cumsum(steps[middle:], 0)]

    # f″ is linear between knots, so ∫f″² = γ′Rγ for its values γ at the knots. Those
    # are 0 at the ends; or else they match there, and f″ integrates to 0.
    g = h
    if tapered and not periodic:
        g = h * ((h.cumsum() - h / 2) * (h[::-1].cumsum()[::-1] - h / 2)) ** 2
    R = np.diag(np.r_[g, 0] + np.r_[0, g]) / 3 + (np.diag(g, 1) + np.diag(g, -1)) / 6
    free = np.eye(len(knots))[:, 1:-1]
    if periodic:
        free = null_space([R.sum(axis=0), np.r_[1, np.zeros(len(h) - 1), -1]])
    gamma = free @ np.linalg.inv(np.linalg.cholesky(free.T @ R @ free)).T
    gamma = np.c_[np.zeros((len(knots), 2)), gamma]
    h, left, right = h[:, None], gamma[:-1], gamma[1:]
    slope = integral(h * (left + right) / 2)
    slope[:, 1] = 1
    value = integral(h * slope[:-1] + h**2 * (2 * left + right) / 6)
    value[:, 0] = 1

    # One more piece at each end carries the splines on as straight lines.
    c = np.zeros((4, len(knots) + 1, gamma.shape[1]))
    c[0, 1:-1], c[1, 1:-1] = (right - left) / (6 * h), left / 2
    c[2], c[3] = np.r_[slope[:1], slope], np.r_[value[:1] - h[0] * slope[:1], value]
    if periodic:  # Take from each spline the multiple of x that makes its ends meet.
        c = np.delete(c - c[..., 1:2] * (value[-1] - value[0]), 1, axis=2)
    c /= span ** np.arange(3.0, -1, -1)[:, None, None]
    edges = np.r_[2 * knots[0] - knots[1], knots, knots[-1] + span]
    return PPoly.construct_fast(c, edges)
