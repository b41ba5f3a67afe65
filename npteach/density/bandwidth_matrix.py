"""Choosing the bandwidth matrix H of a multivariate density estimate (chapter 07)."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..core.inputs import (
    Array,
    as_bandwidths,
    as_numbers,
    as_points,
    one_of,
    require_spread,
)
from ..core.joint_kernels import Product, Radial
from ..core.joint_window import JointWindow
from ..core.kernels import GAUSSIAN
from ..core.rows import Rows
from ..core.search import Search, minimise, minimise_jointly
from .bandwidth import choose
from .sample import Sample

METHODS = ("auto", "normal", "lscv")
LEEWAY = 4  # Cross-validation may reshape H by a factor of up to exp(LEEWAY).


def as_matrix(bandwidth: Any, names: list[str]) -> Array:
    """Turn a number, a vector or a matrix into H. pandas labels match by name."""
    d = len(names)
    if isinstance(bandwidth, pd.DataFrame):
        ordered = pd.DataFrame(
            as_points(bandwidth, names, "bandwidth"), bandwidth.index
        )
        bandwidth = as_points(ordered.T, names, "bandwidth").T
    elif np.ndim(bandwidth) < 2:
        return np.diag(as_bandwidths(bandwidth, names))
    H = as_numbers(bandwidth, "bandwidth")
    if H.shape != (d, d):
        raise ValueError(
            f"A bandwidth matrix for {names} must be {d} × {d}, not {H.shape}."
        )
    lengths = np.linalg.norm(H, axis=1, keepdims=True)
    if lengths.min() == 0 or np.linalg.matrix_rank(H / lengths) < d:
        raise ValueError("bandwidth is a singular matrix; H needs an inverse.")
    return H


def square_root(covariance: Array) -> Array:
    """An H with HH′ = covariance that follows the columns' units and their order."""
    sd = np.sqrt(np.diag(covariance))
    values, vectors = np.linalg.eigh(covariance / np.outer(sd, sd))
    return sd[:, None] * (vectors * np.sqrt(values)) @ vectors.T


def choose_matrix(
    rows: Rows, names: list[str], method: str, K: Product, full: bool, exact: bool
) -> tuple[Array, Search | None]:
    """H by a named rule, and the search if there was one."""
    one_of(method, "bandwidth, if not numbers,", METHODS)
    X, d, weight = rows.x.T, len(names), rows.weight
    for x, name in zip(X, names):
        require_spread(x, repr(name), "Drop that column, or give the bandwidth.")
    samples = [Sample.of(Rows(x, weight=weight)) for x in X]
    floor, n = np.array([sample.step / 2 for sample in samples]), samples[0].n
    S = np.atleast_2d(np.cov(X, aweights=weight))
    sd, axes = np.sqrt(S.diagonal()), np.eye(d)
    if full:
        _refuse_collinear(S, names)
    if method != "normal":  # Measure the spread along each principal axis afresh.
        axes = np.linalg.eigh(S / np.outer(sd, sd))[1] if full else axes
        scores = axes.T @ (X / sd[:, None])
        spreads = np.array([_spread(Rows(z, weight=weight), n, d) for z in scores])
        S = np.outer(sd, sd) * ((axes * spreads**2) @ axes.T)
    factor = (4 / ((d + 2) * n)) ** (1 / (d + 4))
    H, search = factor * square_root(S if full else np.diag(S.diagonal())), None
    if method == "lscv":
        found, search = least_squares_cv(X, rows.w / len(rows), H, floor, full, exact)
        if found is None:
            warnings.warn(
                "The cross-validation criterion has no interior minimum, as happens "
                "with tied or rounded data, so the default rule is used.",
                stacklevel=3,
            )
        else:
            H = found
    H = K.from_gaussian * _above(floor, H)  # So far it was for the Gaussian kernel.
    if K.base.name == "rectangular" and not (full or isinstance(K, Radial)):
        H = np.diag([K.base.hiding(2 * floor[j], H[j, j]) for j in range(d)])
    return H, search


def _spread(rows: Rows, n: float, d: int) -> float:
    """The sd of the normal density for which one column's default bandwidth is best.

    n rows in d dimensions resolve only what n^(5/(d + 4)) would in one. So that many
    quantiles stand in for the column, and its finer features go unseen.
    """
    sample, size = Sample.of(rows).without_heaps(), max(int(n ** (5 / (d + 4))), 20)
    levels = (np.arange(size) + 0.5) / size
    marks = np.interp(levels, np.cumsum(sample.p) - sample.p / 2, sample.x)
    return choose(Rows(marks), "auto").h * (3 * size / 4) ** 0.2


def _refuse_collinear(S: Array, names: list[str]) -> None:
    """Name the columns that leave the covariance matrix S without an inverse."""
    R = S / np.sqrt(np.outer(np.diag(S), np.diag(S)))
    values, vectors = np.linalg.eigh(R)
    involved = np.abs(vectors[:, values < 1e-12]).sum(axis=1) > 1e-4
    if involved.any():
        raise ValueError(
            f"The columns {np.array(names)[involved].tolist()} are collinear, so a "
            "full bandwidth matrix would be singular. Drop one, or use full=False."
        )


def _above(floor: Array, H: Array) -> Array:
    """Widen H until its sd along each axis, given the others, reaches the floor."""
    conditional_variance = 1 / np.sum(np.linalg.inv(H) ** 2, axis=0)
    return square_root(
        H @ H.T + np.diag(np.maximum(floor**2 - conditional_variance, 0))
    )


def least_squares_cv(
    X: Array, p: Array, start: Array, floor: Array, full: bool, exact: bool
) -> tuple[Array | None, Search]:
    """Minimise ∫f̂² − (2/n) Σ f̂₋ᵢ(Xᵢ), over the size of H and then over its shape.

    X has a row for each variable, and the weights p sum to 1. H is None if the
    criterion has no dip.
    """
    (d, n), shrink = X.shape, 1.0
    if n > (most := 20_000 if d <= 2 else 2_000) and not exact:
        # Sorting first makes the subsample the same whatever the order of the rows.
        rows = np.random.default_rng(0).choice(np.lexsort([p, *X]), most, replace=False)
        X, before, p = X[:, rows], p @ p, p[rows] / p[rows].sum()
        shrink = (before / (p @ p)) ** (1 / (d + 4))
    K, own = Product(GAUSSIAN, d), p @ p  # own is the share of pairs with i = j.

    def pairs(H: Array) -> Array:
        return p @ JointWindow(X.T, K, H, exact).sum(p, X.T)

    def criterion(H: Array) -> float:
        H = _above(floor, H)
        others = (pairs(H) - own * K(np.zeros(d))) / (1 - own)
        return (pairs(2**0.5 * H) / 2 ** (d / 2) - 2 * others) / np.linalg.det(H)

    def scan(H: Array, low: float, high: float, per_decade: int) -> Search:
        return minimise(
            lambda multiple: criterion(multiple * H),
            low,
            high,
            "LSCV",
            parameter="multiple of H",
            per_decade=per_decade,
            tolerance=0.01,
            prefer_interior=True,
        )

    size = scan(start, 1 / 200, 4 / shrink, per_decade=5)
    if not size.interior:
        return None, size

    def reshaped(theta: Array) -> Array:
        """θ holds the logs of a triangular matrix's diagonal, then the rest of it."""
        L = np.diag(np.exp(theta[:d]))
        L[np.tril_indices(d, -1)] = theta[d:] if full else 0
        return size.best * start @ L

    def relative_criterion(theta: Array) -> float:
        return criterion(reshaped(theta)) / abs(size.minimum)

    count = d * (d + 1) // 2 if full else d
    theta = minimise_jointly(relative_criterion, np.zeros(count), -LEEWAY, LEEWAY)
    H = _above(floor, reshaped(theta))
    relative = np.linalg.inv(size.best * start) @ H
    if np.linalg.svdvals(relative).min() < np.exp(0.1 - LEEWAY):
        return None, size  # Ties in one direction have pulled H flat.
    return shrink * H, scan(H, 1 / 5, 20, per_decade=10)
