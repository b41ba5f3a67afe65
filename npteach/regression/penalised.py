"""The penalised fit, behind every spline and additive model (chapters 10, 11, 16–18).

It minimises Σ wᵢ·loss(Yᵢ, xᵢ′θ) + Σₖ cₖθₖ², where the cost cₖ of a bend is λρₖ and that
of a linear column is 0. For least squares the answer solves (X′WX + C)θ = X′Wy. Any
other loss repeats that step with working weights, and a shape constrains it.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import linalg
from scipy.optimize import nnls

from ..core.inputs import Array
from ..core.rows import Rows
from ..core.search import Search
from ..core.threads import one_thread
from .families import Family, Quantile
from .matrix import Matrix
from .smooth import Smooth


class PenalisedFit:
    """Coefficients θ, which start at a constant and which Newton's method moves.

    Attributes
    ----------
    theta, eta, loss, deviance
        The coefficients, the linear predictor Xθ, each row's loss, and their sum.
    score, weight
        Each row's score and working weight, both times wᵢ.
    cost, active
        The diagonal of C, and the rows of the constraints that bind.
    penalties, searches, df, converged
        For each smooth term: its λs, the search for the last, and its bends' df; and
        whether their choice came to rest. `smoothness.penalised_fit` sets them.
    """

    def __init__(
        self,
        X: Matrix,
        smooths: list[Smooth],
        rows: Rows,
        family: Family,
        theta: Array | None = None,
    ) -> None:
        self.X, self.smooths, self.rows, self.family = X, smooths, rows, family
        self.squares, self.converged = family.name == "gaussian", False
        self.penalties = [np.zeros(len(s.basis.penalties)) for s in smooths]
        self.searches: list[Search | None] = [None] * len(smooths)
        self.cost, self.df = np.zeros(X.size), np.zeros(len(smooths))
        shapes = [
            s.basis.constraints(s.shape) @ np.eye(X.size)[np.r_[s.lines, span]]
            for s, span in zip(smooths, X.spans[1:])
            if s.shape
        ]
        self.active = np.empty((0, X.size))
        self.constraints = np.vstack([self.active, *shapes])  # They hold if Aθ ≥ 0.
        start = np.array(family.start(rows))
        self.null_deviance = float(rows.weighted(family.loss(rows.y, start)).sum())
        if theta is None or shapes:  # A constant has every shape.
            theta = start * np.eye(1, X.size)[0]
        self.move_to(theta, X @ theta)

    def move_to(self, theta: Array, eta: Array, loss: Array | None = None) -> None:
        """Work out the least squares problem that matches the loss at these θ."""
        rows, self.theta, self.eta = self.rows, theta, eta
        self.loss = self.family.loss(rows.y, eta) if loss is None else loss
        self.deviance = float(rows.weighted(self.loss).sum())
        self.score, self.weight = map(rows.weighted, self.family.working(rows.y, eta))
        self.gradient = self.X.total(self.score)
        for stale in "G", "working_rss":
            vars(self).pop(stale, None)

    @cached_property
    def working_rss(self) -> float:
        """The working residuals' weighted sum of squares: Pearson's statistic."""
        return float(self.score @ (self.score / self.weight))

    @cached_property
    def G(self) -> Array:
        """X′WX, for the working weights."""
        return self.X.plain_gram if self.squares else self.X.gram(self.weight)

    def hessian(self, steadied: bool = False) -> Array:
        """X′WX, for each row's own curvature. Only a quantile's differs from G.

        A few rows may all have none. If ``steadied``, each row's is moved towards the
        expected curvature by its leverage.
        """
        if not isinstance(self.family, Quantile):
            return self.G
        own = self.rows.weighted(self.family.curvature(self.rows.y, self.eta))
        return self.X.gram(
            own + (self.weight - own) * self.leverage if steadied else own
        )

    def step(self) -> float:
        """Solve that problem and move there. Return the step's length, in variances."""
        A, rows, G = self.constraints, self.rows, self.hessian()
        L = linalg.cholesky(G + np.diag(self.cost), lower=True)
        if np.any(L.diagonal() ** 2 < 1e-13 * G.diagonal()):
            raise np.linalg.LinAlgError("Only rounding error tells two columns apart.")
        step = linalg.cho_solve((L, True), self.gradient - self.cost * self.theta)
        if len(A):  # The dual of the constrained problem is non-negative least squares.
            M = linalg.solve_triangular(L, A.T, lower=True)
            target, lengths = L.T @ (self.theta + step), np.linalg.norm(M, axis=0)
            target[0] = 0  # No shape depends on the constant.
            push = nnls(M / lengths, -target, maxiter=50 * len(A))[0]
            step += linalg.cho_solve((L, True), A.T @ (push / lengths))
            self.active = A[push > 0]
        before, move = self.deviance + self.cost @ self.theta**2, self.X @ step
        # Halve a step that overshoots: in all, or in a thin tail that the sum hides.
        allowed = 2 * self.loss + 10 * self.null_deviance / len(rows)
        for _ in range(30):
            loss = self.family.loss(rows.y, eta := self.eta + move)
            theta = self.theta + step
            after = rows.weighted(loss).sum() + self.cost @ theta**2
            if self.squares or (after <= before and np.all(loss <= allowed)):
                break
            step, move = step / 2, move / 2
        self.move_to(theta, eta, loss)
        return np.sum((step @ L) ** 2) * len(rows) / (self.null_deviance + 1e-300)

    @one_thread()
    def settle(self) -> PenalisedFit:
        """Step until the minimum is reached, or say why there is none."""
        reached = any(self.step() < 1e-9 or self.squares for _ in range(200))
        if self.family.likelihood:  # It has no maximum if η can move far at no cost.
            Z = self.X.blocks[0].columns
            G = (Z.T * self.rows.weighted(self.family.slope(self.eta) + 1e-14)) @ Z
            step = inverse(G * (1 + 1e-13 * np.eye(len(G)))) @ self.gradient[: len(G)]
            moves = np.abs(Z @ step) > 0.1 + np.abs(self.eta) / 200
            if moves.any() and step @ G @ step < 1e-3:
                name = self.X.names[int(np.argmax(np.abs(step) * Z.std(axis=0)))]
                raise ValueError(
                    f"{name} predicts some rows perfectly, which is called separation, "
                    "so its coefficient would be infinite. Look for a level in which "
                    "the response never varies, or a threshold that decides it."
                )
        if not reached:
            raise ValueError(
                "The fit did not converge in 200 steps. Far outliers in a regressor, "
                "or too few rows for the terms, are the usual causes."
            )
        return self

    def refit(self, rows: Rows, dropped: Array | None = None) -> PenalisedFit:
        """The fit with the same λs, of another response or without some columns."""
        fit = PenalisedFit(self.X, self.smooths, rows, self.family)
        fit.penalties, fit.df, fit.cost = self.penalties, self.df, self.cost.copy()
        if dropped is not None:
            fit.cost[dropped] += 1e14 * self.G.diagonal()[dropped]
            fit.constraints = fit.constraints[:0]
        return fit.settle()

    @cached_property
    def V(self) -> Array:
        """(X′WX + C)⁻¹."""
        return inverse(self.G + np.diag(self.cost))

    @cached_property
    def constrained(self) -> Array:
        """V for a fit that cannot move against the constraints that bind."""
        if not len(self.active):
            return self.V
        L = linalg.cholesky(self.G + np.diag(self.cost), lower=True)
        root = linalg.solve_triangular(L, np.eye(len(L)), lower=True)
        Q = np.linalg.qr(root @ self.active.T, "complete")[0]
        free = root.T @ Q[:, len(self.active) :]
        return free @ free.T

    def spent(self, j: int) -> float:
        """The df of term j's line and bends, less what its shape takes away."""
        lines = self.smooths[j].lines
        own, lost = np.r_[lines, self.X.spans[j + 1]].astype(int), 0
        if len(self.active):
            lost = np.vdot((self.V - self.constrained)[own], self.G[own])
        return float(max(len(lines) + self.df[j] - lost, 0))

    @property
    def influence(self) -> Array:
        """Each row's direct and indirect score, whose variance a sandwich needs."""
        return self.score + self.rows.weighted(np.asarray(self.family.indirect))

    @cached_property
    def leverage(self) -> Array:
        """The weight of each row in its own linear predictor."""
        return self.weight * self.X.quadratic(self.constrained)


@one_thread()
def inverse(H: Array) -> Array:
    """The inverse of a positive definite matrix, whatever its columns' units."""
    if not H.size:
        return H
    factor = linalg.cho_factor(H, check_finite=False)
    return linalg.cho_solve(factor, np.eye(len(H)), check_finite=False)
