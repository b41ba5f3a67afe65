"""Two kinds of data that lead REML to a far too rough spline, and what to do then."""

import numpy as np

from ..core.inputs import Array
from ..core.search import Search, minimise
from .groups import pool
from .penalty import penalty_range
from .spline_basis import SplineBasis

SMOOTHER = 2 / 3  # A choice with less than this share of REML's df contradicts it.
UNEVEN = 2  # Noise with nowhere this many times its mean variance is even enough.


def is_uneven(basis: SplineBasis, residuals: Array) -> bool:
    """Whether the noise is much greater between some two knots than overall.

    The residuals are overwritten, as there may be many.
    """
    squares = basis.sums(np.square(residuals, out=residuals), 1)[:, 0]
    usual = squares.sum() / len(residuals) * basis.counts
    return bool(np.any((squares > UNEVEN * usual)[:-1]))  # The last holds just one x.


def for_uneven_noise(basis: SplineBasis, y: Array, penalty: float) -> Search | None:
    """The search for a much larger penalty, if REML has mistaken noise for bends.

    REML gives every zₖ the same noise σ². Really it is gₖ = Σᵢ φₖ(Xᵢ)² Var Yᵢ, which
    is far more for the φₖ that live in a thin, noisy tail. So we estimate Var Yᵢ by the
    squared leave-one-out residual, and maximise the likelihood of independent zₖ with
    variances gₖ + σ²/(λρₖ). That λ is used if it saves a third of the degrees of
    freedom and also predicts left-out rows better.
    """
    z, shrinkage = basis.project(y), basis.shrinkage(penalty)
    df, roughness = shrinkage.sum(), basis.roughness[2:]
    rss = np.linalg.norm(basis.residuals(y, shrinkage * z)) ** 2
    if SMOOTHER * df <= 2 or not rss or len(y) - df < 1e-8:
        return None
    errors = basis.squared_errors(y, z, penalty)
    noise, error = np.abs(basis.gram(errors).diagonal()[2:]), errors.sum()
    del errors

    def criterion(penalty: float) -> float:
        variance = noise + rss / (len(y) - df) / (penalty * roughness)
        return np.sum(z[2:] ** 2 / variance + np.log(variance))

    search = minimise(
        criterion,
        penalty,
        penalty_range(roughness, 1)[1],
        criterion="REML for uneven noise",
        parameter="penalty",
        per_decade=3,
        tolerance=1e-3,
    )
    smoother = basis.shrinkage(search.best).sum() < SMOOTHER * df
    better = smoother and basis.squared_errors(y, z, search.best).sum() < error
    return search if better else None


def chased_means(
    columns: list[Array], y: Array, df: float
) -> tuple[Array, Array] | None:
    """If a fit with this df may be chasing ties: each distinct row, and its mean of y.

    Dropping copies would not do, since true replicates of a binary y look like them.
    """
    if any(len(np.unique(x[:10_000])) > 4 * df for x in columns):  # The usual case.
        return None
    label: Array = np.zeros(len(y))
    for x in columns:
        values = pool(x, y)
        label = label * len(values.x) + values.containing(x)
        _, first, label = np.unique(label, return_index=True, return_inverse=True)
    groups = pool(label.astype(float), y)
    return (first, groups.y) if groups.may_be_chased(df) else None
