"""Penalised least squares for several smooth terms at once, and their λ by REML."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
from scipy import linalg

from ..core.binning import chunks
from ..core.inputs import Array
from ..regression.penalty import penalty_range, reml, rounding_noise
from .smooths import ROWS, Bends, Surface, products

MAX_STEPS = 100


class Equations:
    """(X′X + diag(cost))θ = X′y, where X is Q beside the columns of each smooth.

    Q is an orthonormal basis of the linear columns: those less their ``centres``,
    times ``back``. Backfitting solves these equations one block at a time, and crawls
    when the terms are nearly dependent. There are few of them, whatever n is, so we
    solve them all at once.
    """

    def __init__(self, lines: list[Array], smooths: dict[str, Bends], y: Array) -> None:
        p = size = len(lines)
        self.smooths, self.spare, self.spans = smooths, len(y) - 1 - p, {}
        for name, smooth in smooths.items():
            self.spans[name] = slice(size, size := size + smooth.pieces.shape[1])
        self.centres = np.array([x.mean() for x in [*lines, y]])

        def centred(rows: slice) -> Array:
            return np.array([x[rows] for x in [*lines, y]]).T - self.centres

        # Taking the linear fit out first saves digits when it explains nearly all.
        R: Any = np.empty((0, p + 1))
        for rows in chunks(len(y), ROWS):
            R = np.linalg.qr(np.vstack([R, centred(rows)]), mode="r")
        self.linear = np.r_[R[:p, p], np.zeros(size - p)]  # Q′y
        self.back = linalg.solve_triangular(R[:p, :p], np.eye(p))

        XX, self.Xy = np.zeros((size, size)), np.zeros(size)
        self.yy = rounding_noise(y)
        for rows in chunks(len(y), ROWS):
            block = centred(rows)
            Q = block[:, :p] @ self.back
            self._add(XX, np.c_[Q, block[:, p] - Q @ R[:p, p]], rows)
        own = linalg.block_diag(np.eye(p), *(s.gram for s in smooths.values()))
        self.XX = own + XX + XX.T

    def _add(self, XX: Array, dense: Array, rows: slice) -> None:
        """Add these rows' products. ``dense`` is Q beside what it leaves of y."""
        self.yy += (1 + 1e-11) * np.sum(dense[:, -1] ** 2)
        parts = [
            (self.spans[name], smooth.pieces, smooth.local(smooth.values, rows))
            for name, smooth in self.smooths.items()
        ]
        for span, pieces, A in parts:
            sums = pieces.T @ (A.T @ dense)
            XX[span, : len(self.back)] += sums[:, :-1]
            self.Xy[span] += sums[:, -1]
        for (j, a, A), (k, b, B) in combinations(parts, 2):
            XX[k, j] += b.T @ products(B, A) @ a

    def solve(self, cost: Array) -> tuple[Array, Array, float]:
        """θ less the linear fit; the inverse of the matrix; its log determinant."""
        factor = linalg.cholesky(self.XX + np.diag(cost), lower=True)
        if np.min(factor.diagonal() ** 2 / self.XX.diagonal()) < 1e-12:
            raise np.linalg.LinAlgError("Only rounding error tells two columns apart.")
        half = linalg.lapack.dpotri(factor, lower=True)[0]
        theta = linalg.cho_solve((factor, True), self.Xy)
        return theta, half + np.tril(half, -1).T, 2 * np.log(factor.diagonal()).sum()

    def cost(self, penalties: dict[str, Array]) -> Array:
        """Each coefficient's Σ λρ, given the λs of some terms."""
        cost = np.zeros(len(self.XX))
        for name, penalty in penalties.items():
            cost[self.spans[name]] = penalty @ self.smooths[name].roughness
        return cost

    def df(self, cost: Array) -> dict[str, float]:
        """The trace of each term's own smoother, without its constant and lines."""
        return {
            name: float(np.sum(1 / (1 + smooth.spectrum(cost[self.spans[name]]))))
            for name, smooth in self.smooths.items()
        }

    def choose(
        self, cost: Array, names: list[str], most: float
    ) -> tuple[dict[str, Array], bool]:
        """The λs that REML picks for these terms, each of at most ``most`` df.

        With C = diag(cost), the criterion is that of one spline, generalised:
        (n − p) log(y′y − θ′X′y) + log det(X′X + C) − log det C. We minimise it over
        the log λ, and also return whether the search converged.
        """
        rows, limits = self._start(cost, names, most)
        low, start, high = np.log(limits).T
        free = rows.any(axis=0)

        def criterion(position: Array) -> tuple[float, Array, Array]:
            P = np.exp(position)[:, None] * rows
            theta, V, log_det = self.solve(cost + P.sum(axis=0))
            misfit, own = self.yy - theta @ self.Xy, P.sum(axis=0)[free]
            value = self.spare * np.log(misfit) + log_det - np.log(own).sum()
            shares, pull, rise = P[:, free] / own, P * theta, P @ theta**2 / misfit
            slope = self.spare * rise + P @ V.diagonal() - shares.sum(axis=1)
            bend = np.diag(slope) - P @ V**2 @ P.T + shares @ shares.T
            bend -= self.spare * (2 * pull @ V @ pull.T / misfit + np.outer(rise, rise))
            return value, slope, bend

        value, position, converged = _newton(criterion, start, low, high)
        # Few rows can give a second dip, where wiggles in different terms offset each
        # other. So start again, from nearly straight terms, and keep the better.
        if self.spare < 10 * len(cost):
            plain = _newton(criterion, np.maximum(low, 0), low, high)
            if plain[0] < value:
                _, position, converged = plain
        ends = np.cumsum([len(self.smooths[name].roughness) for name in names])
        return dict(zip(names, np.split(np.exp(position), ends))), converged

    def _start(self, cost: Array, names: list[str], most: float) -> tuple[Array, Array]:
        """For each λ, its row of roughness, and its least, first and greatest value.

        Newton's method finds only the nearest dip. So fit generously, then scan each
        curve's whole range of λ on its partial residuals, as backfitting would.
        """
        generous, ranges, rows, limits = cost.copy(), {}, [], []
        for name in names:
            rho = self.smooths[name].roughness.sum(axis=0)
            spectrum = self.smooths[name].spectrum(rho)
            share = min(most / len(names), 0.8 * len(spectrum))
            ranges[name] = [penalty_range(spectrum, df)[0] for df in (most, share)]
            generous[self.spans[name]] = rho * ranges[name][1]
        theta = self.solve(generous)[0]
        overlap = self.Xy - self.XX @ theta  # X′ times the residuals
        rss = self.yy - theta @ (self.Xy + overlap)
        for name, (low, first) in ranges.items():
            span, smooth = self.spans[name], self.smooths[name]
            if not isinstance(smooth, Surface):
                z = overlap[span] + theta[span]
                # Where λρ is far above 1 the criterion is flat: start no further out.
                first = min(reml(smooth.roughness[0], z, rss, self.spare).best, 1.0)
            for roughness in smooth.roughness:
                rows.append(np.zeros(len(cost)))
                rows[-1][span] = roughness
                limits.append([low, max(low, first), 1e8])
        return np.array(rows), np.array(limits)


def _newton(
    criterion: Callable[[Array], tuple[float, Array, Array]],
    position: Array,
    low: Array,
    high: Array,
) -> tuple[float, Array, bool]:
    """Minimise within limits, given the value, gradient and Hessian at any position."""
    value, slope, bend = criterion(position)
    for _ in range(MAX_STEPS):
        # A coordinate stays put if it is at a limit and presses against it.
        moves = np.abs(np.clip(position - slope, low, high) - position) > 1e-5
        values, vectors = np.linalg.eigh(bend[np.ix_(moves, moves)])
        step = np.zeros(len(position))
        step[moves] = vectors @ (-slope[moves] @ vectors / (np.abs(values) + 1e-7))
        step /= max(1, np.abs(step).max() / 3)
        while -slope @ step > 1e-4:
            trial = np.clip(position + step, low, high)
            if (found := criterion(trial))[0] < value:
                position, (value, slope, bend) = trial, found
                break
            step /= 2
        else:
            return value, position, True
    return value, position, False
