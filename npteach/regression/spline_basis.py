"""Natural cubic splines, in the basis that makes smoothing a matter of shrinking.

Demmler and Reinsch's functions φₖ are orthonormal over the data, and their second
derivatives are orthogonal too, with roughness ρₖ = ∫φₖ″². So the spline that minimises
Σ(Yᵢ − f(Xᵢ))² + λ∫f″² is Σₖ zₖφₖ/(1 + λρₖ), where zₖ = Σᵢ φₖ(Xᵢ)Yᵢ. Once the basis is
known, a new λ costs nothing, and a new response costs one pass over the data.
"""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval

from ..core.inputs import Array
from ..core.search import Search
from .intervals import Intervals
from .penalty import penalty_for, reml, rounding_noise

KNOTS = 130  # Enough for some 40 degrees of freedom, and quick to decompose.
MAX_KNOTS = 8 * KNOTS  # The time grows as the cube of this: here, a second or two.


class SplineBasis(Intervals):
    """The functions φₖ for checked, non-constant x, with about ``size`` knots at most.

    φ₀ is constant, φ₁ is a rising line, and the others bend more and more.

    Attributes
    ----------
    roughness
        ρₖ, in increasing order.
    pieces
        Rows 4j to 4j + 3 hold the cubic that each φₖ is on interval j.
    counts
        The number of rows in each interval.

    Examples
    --------
    >>> x = np.linspace(0, 1, 50)
    >>> basis = SplineBasis(x)
    >>> c = basis.shrinkage(basis.penalty_for(df=5)) * basis.project(3 * x)
    >>> basis.curve(c, np.array([0.5, 2.0]))
    array([1.5, 6. ])
    """

    def __init__(self, x: Array, size: int = KNOTS) -> None:
        super().__init__(x, size)
        splines = _unit_splines(self.widths / self.span)
        moments = self._moments(np.broadcast_to(1.0, len(x)))
        self.counts = moments[:, 0, 0]

        # Four rows an interval have the same sums of products as all of its data.
        values, vectors = np.linalg.eigh(moments)
        values[values < 1e-14 * values[:, -1:]] = 0
        root = np.sqrt(values)[..., None] * vectors.mT

        def sampled(pieces: Array) -> Array:
            return (root @ self._cubics(pieces)).reshape(pieces.shape)

        # Take the line out of the other splines. The SVD then makes them orthogonal.
        R: Any = np.linalg.qr(sampled(splines), mode="r")
        line = splines[:, :2] @ np.linalg.inv(R[:2, :2])
        _, s, Vt = np.linalg.svd(R[2:, 2:])
        s = np.maximum(s, 1e-50)
        bends = (splines[:, 2:] - line @ R[:2, 2:]) @ (Vt.T / s)
        # Rounding spoils the roughest functions if they only tell near ties apart.
        sound = np.abs(np.linalg.norm(sampled(bends), axis=0) - 1) < 0.01
        self.pieces = np.c_[line * np.sign(np.diag(R)[:2]), bends[:, sound]]
        self.roughness = np.r_[0, 0, 1 / (s[sound] ** 2 * self.span**3)]

    def __reduce__(self) -> tuple[Any, ...]:
        return SplineBasis, (self.x, self.size)

    def _moments(self, w: Array) -> Array:
        """Σ wᵢuᵢʲuᵢᵏ over each interval, with shape (intervals, 4, 4)."""
        return self.sums(w, 7)[:, np.add.outer(range(4), range(4))]

    def _cubics(self, pieces: Array) -> Array:
        """``pieces``, with an axis for the interval and another for the power."""
        return pieces.reshape(len(self.widths), 4, *pieces.shape[1:])

    def __call__(self, t: Array) -> Array:
        """φₖ(t), with a row for each t."""
        return self.local(t) @ self.pieces

    def project(self, y: Array) -> Array:
        """zₖ = Σᵢ φₖ(Xᵢ)Yᵢ, the least-squares coefficients of y."""
        level = y.mean()  # A large constant would cost the other zₖ digits.
        z = self.sums(y, 4, less=level).ravel() @ self.pieces
        z[0] += level * len(y) ** 0.5
        return z

    def curve(self, c: Array, t: Array, order: int = 0) -> Array:
        """Σ cₖφₖ(t), or a derivative of it."""
        cubics = polyder(self._cubics(self.pieces @ c), order, axis=1)
        return self.piecewise(cubics / self.widths[:, None] ** order, t)

    def residuals(self, y: Array, c: Array) -> Array:
        """Yᵢ − Σ cₖφₖ(Xᵢ)."""
        fitted = self.curve(c, self.x)
        return np.subtract(y, fitted, out=fitted)

    def gram(self, w: Array) -> Array:
        """Σᵢ wᵢφⱼ(Xᵢ)φₖ(Xᵢ). With w = Var Yᵢ, it is the covariance of z."""
        weighted = self._moments(w) @ self._cubics(self.pieces)
        return self.pieces.T @ weighted.reshape(self.pieces.shape)

    def shrinkage(self, penalty: float) -> Array:
        """1/(1 + λρₖ), the eigenvalues of the smoother. Their sum is its df."""
        return np.r_[1, 1, 1 / (1 + penalty * self.roughness[2:])]

    def leverage_pieces(self, penalty: float) -> Array:
        """Sᵢᵢ = Σₖ φₖ(Xᵢ)²/(1 + λρₖ), as a polynomial of degree 6 on each interval."""
        cubics, sextics = self._cubics(self.pieces), np.zeros((len(self.widths), 7))
        products = (cubics * self.shrinkage(penalty)) @ cubics.mT
        for k in range(4):
            sextics[:, k : k + 4] += products[:, k]
        return sextics

    def squared_errors(self, y: Array, z: Array, penalty: float) -> Array:
        """The squares of the leave-one-out residuals, in the memory of one array."""
        errors = self.residuals(y, self.shrinkage(penalty) * z)
        sextics = self.leverage_pieces(penalty)
        for rows, j, u in self.walk(self.x):
            leverage = polyval(u, sextics.T.take(j, axis=1), tensor=False)
            errors[rows] /= np.maximum(1 - leverage, 1e-10)
        return np.square(errors, out=errors)

    def penalty_for(self, df: float) -> float:
        """The λ at which trace S is df, or as near as this basis allows."""
        return penalty_for(self.roughness[2:], df - 2)

    def choose_penalty(self, y: Array) -> Search:
        """Choose λ for the response y, by ``reml``. It needs three distinct x."""
        z, noise = self.project(y), rounding_noise(y)
        rest = self.residuals(y, z)
        return reml(self.roughness[2:], z[2:], rest @ rest + noise, len(y) - 2)


def _unit_splines(widths: Array) -> Array:
    """1, x, and natural splines whose second derivatives are orthonormal.

    They are laid out as ``pieces`` is. Integrating f″ twice stays accurate when
    knots are close together, where differencing f twice does not.
    """
    h, middle = widths[1:-1], (len(widths) - 1) // 2

    def integral(steps: Array) -> Array:  # Outwards, so that outliers come last.
        left = -np.cumsum(steps[:middle][::-1], axis=0)[::-1]
        return np.r_[left, 0 * steps[:1], np.cumsum(steps[middle:], axis=0)]

    # f″ is linear between knots and 0 at the ends, so ∫f″² = γ′Rγ for its values γ.
    R = np.diag(h[:-1] + h[1:]) / 3
    np.fill_diagonal(R[1:], h[1:-1] / 6)
    gamma = np.zeros((len(h) + 1, len(h) + 1))
    gamma[1:-1, 2:] = np.linalg.inv(np.linalg.cholesky(R)).T
    h, left, right = h[:, None], gamma[:-1], gamma[1:]
    slope = integral(h * (left + right) / 2)
    slope[:, 1] = 1
    value = integral(h * slope[:-1] + h**2 * (2 * left + right) / 6)
    value[:, 0] = 1
    cubics = np.zeros((len(widths), 4, len(gamma)))
    cubics[:, 0] = np.r_[value[:1], value]
    cubics[:, 1] = np.r_[slope[:1], slope] * widths[:, None]
    cubics[1:-1, 2], cubics[1:-1, 3] = h**2 * left / 2, h**2 * (right - left) / 6
    return cubics.reshape(-1, len(gamma))
