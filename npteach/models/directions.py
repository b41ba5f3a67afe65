"""The search for the directions of projection pursuit (chapter 12).

Here X is sphered and has a row for each regressor, so every index β′X with a unit β
has variance 1. A direction changes thousands of times, so while it moves its ridge is
a cheap stand-in for a spline: a line plus a few rounded hinges √((t − κ)² + w²).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from ..core.inputs import Array
from ..core.rows import chunks

BLOCK = 1024  # Rows at a time, to stay in the processor's cache.
PENALTY = 0.05  # Enough to stop two ridges from growing huge and cancelling.


class Hinges:
    """A basis for the ridge along each direction, with knots at quantiles of β′X."""

    def __init__(self, directions: Array, X: Array) -> None:
        self.directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
        ranks, spacing = _layout(X.shape[1])
        knots = np.sort(self.directions @ X)[:, ranks]
        self.knots, self.widths = knots[..., None], (knots @ spacing + 1e-3)[..., None]

    def __call__(self, X: Array) -> tuple[Array, Array]:
        """The basis, with shape (ridges, functions, rows), and t − κ for each hinge."""
        t = self.directions @ X
        offset = t[:, None] - self.knots
        basis = np.empty((len(t), offset.shape[1] + 1, t.shape[1]))
        basis[:, 0], hinges = t, basis[:, 1:]
        np.square(offset, out=hinges)
        hinges += self.widths**2
        np.sqrt(hinges, out=hinges)
        return basis, offset


@cache
def _layout(n: int) -> tuple[Array, Array]:
    """The ranks of the knots, and the matrix that turns knots into their spacings."""
    count = int(np.clip(n ** (1 / 3), 3, 16))
    levels = ndtr(ndtri(n**-0.6) * np.linspace(1, -1, count))
    spacing = np.array(np.gradient(np.eye(count), axis=1))
    return np.round(levels * (n - 1)).astype(int), spacing


def _blocks(X: Array, y: Array) -> Iterator[tuple[Array, Array]]:
    return ((X[:, rows], y[rows]) for rows in chunks(len(y), BLOCK))


def _products(*parts: Array) -> Array:
    """Sums of products of a constant and the rows of these arrays."""
    n = parts[0].shape[-1]
    rows = np.concatenate([np.ones((1, n)), *(part.reshape(-1, n) for part in parts)])
    return rows @ rows.T


@dataclass(frozen=True)
class Ridges:
    """The best ridges along given directions. ``loss`` is their penalised RSS."""

    hinges: Hinges
    constant: float
    coefficients: Array
    loss: float

    @property
    def directions(self) -> Array:
        return self.hinges.directions

    def __call__(self, X: Array) -> Array:
        """Each ridge's values. The ridges share the constant equally."""
        parts = np.array_split(X, 1 + X.shape[1] // BLOCK, axis=1)
        values = [self.coefficients[:, None] @ self.hinges(x)[0] for x in parts]
        return np.concatenate(values, 2)[:, 0] + self.constant / len(self.directions)


def fit(directions: Array, X: Array, y: Array) -> Ridges:
    """Fit all the ridges at once by least squares, holding the directions fixed."""
    hinges = Hinges(directions, X)
    G: Array = np.sum([_products(hinges(x)[0], v) for x, v in _blocks(X, y)], axis=0)
    penalised = np.arange(1, len(G) - 1)
    G[penalised, penalised] += PENALTY
    c = np.linalg.solve(G[:-1, :-1], G[:-1, -1])
    loss = G[-1, -1] - c @ G[:-1, -1]
    return Ridges(hinges, c[0], c[1:].reshape(len(directions), -1), loss)


def refine(now: Ridges, X: Array, y: Array, steps: int, enough: float) -> Ridges:
    """Turn all the directions together, until a step gains under ``enough`` σ².

    Since g(β′X + δ′X) ≈ g(β′X) + δ′X·g′(β′X), a Gauss–Newton step is the regression
    of y on the bases and on X·g′. Damping shortens a step that would not help.
    """
    damping = 1e-3
    for _ in range(steps):
        B, c = now.directions, now.coefficients[:, None]
        G: Array = np.zeros(())
        for x, v in _blocks(X, y):
            basis, offset = now.hinges(x)
            offset /= basis[:, 1:]
            slope = c[..., :1] + c[..., 1:] @ offset
            across = x - B[..., None] * basis[:, :1]  # A turn is at right angles to β.
            G = G + _products(basis, slope * across, v)
        small = enough * now.loss / len(y)
        size = G.diagonal()[-1 - B.size : -1].mean() + 1e-12
        for _ in range(5):
            extra = np.repeat([0, PENALTY, damping * size], [1, c.size, B.size])
            solution = np.linalg.solve(G[:-1, :-1] + np.diag(extra), G[:-1, -1])
            if now.loss - (G[-1, -1] - solution @ G[:-1, -1]) < small:
                return now
            trial = fit(B + solution[-B.size :].reshape(B.shape), X, y)
            if trial.loss < now.loss:
                break
            damping *= 10
        else:
            return now
        gain, now, damping = now.loss - trial.loss, trial, max(damping / 4, 1e-6)
        if gain < small:
            break
    return now


def converge(directions: Array, X: Array, y: Array) -> Ridges:
    """Take the directions that the search found all the way to their minimum."""
    enough = max(1e-4, 5e-8 * len(y))  # A gain of 1e-4 σ² moves β by 1% of its error.
    return refine(fit(directions, X, y), X, y, 100, enough)


def _starts(B: Array, X: Array, r: Array, axes: Array) -> Array:
    """Directions along which the residuals r may hide a ridge.

    Least squares finds a ridge that rises, and the principal Hessian directions, the
    eigenvectors of Σ r XX′, one that curves. Σ r²XX′ finds one that does neither on
    average. Σ r (β′X) XX′ shows how to split a ridge that is a blend of two.
    """

    def principal(w: Array, count: int) -> Array:
        values, vectors = np.linalg.eigh((X * (w - w.mean())) @ X.T)
        return vectors.T[np.argsort(-np.abs(values))[:count]]

    starts = [X @ r, principal(r, 3), principal(r**2, 2), axes]
    for b in B:
        split = 0.9 * principal(r * (b @ X), 1)
        starts += [b + split, b - split]
    found = np.vstack(starts)
    return found[np.linalg.norm(found, axis=1) > 0]


def pursue(X: Array, y: Array, most: int, axes: Array) -> list[Ridges]:
    """The best fit found with 1, 2, …, ``most`` ridges: add them, then prune them.

    ``axes`` holds the directions of the original regressors, which are tried too.
    """
    steps, enough = 10, len(X) / 4  # While the search goes on, a rough fit will do.
    path: list[Ridges] = []
    B, r = np.empty((0, len(X))), y
    for _ in range(most):
        starts = _starts(B, X, r, axes)
        best = sorted((fit(b[None], X, r) for b in starts), key=lambda f: f.loss)
        tries = [refine(ridge, X, r, 3, enough) for ridge in best[:3]]
        new = min(tries, key=lambda ridge: ridge.loss).directions
        path.append(refine(fit(np.vstack([B, new]), X, y), X, y, steps, enough))
        B, r = path[-1].directions, y - path[-1](X).sum(axis=0)
    for k in range(most - 1, 0, -1):
        B = path[k].directions
        fewer = [fit(np.delete(B, j, axis=0), X, y) for j in range(k + 1)]
        pruned = refine(min(fewer, key=lambda f: f.loss), X, y, steps, enough)
        path[k - 1] = min(path[k - 1], pruned, key=lambda f: f.loss)
    return path
