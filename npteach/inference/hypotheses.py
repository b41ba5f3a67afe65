"""Bootstrap tests of the number of modes, and of a regression's form (chapter 14)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.frozen import Frozen
from ..core.inputs import Array, Seed, positive, require_spread, whole
from ..core.kernels import GAUSSIAN
from ..core.plotting import Axes, labelled_axes
from ..core.rows import Rows, chunks, observations
from ..core.window import Accuracy, Window
from ..density.bandwidth import silverman
from ..density.sample import Sample
from ..theory.simulation import monte_carlo
from .linear import nearby
from .modes import critical_bandwidth, mode_ranks, null_quantiles
from .resampling import draw_among, random_signs


def mode_test(
    x: ArrayLike, modes: int = 1, *, repeats: int = 499, rng: Seed = None
) -> ModeTest:
    """Silverman's test that a density has at most this many modes (chapter 14).

    The statistic is the critical bandwidth: the least h at which the Gaussian kernel
    estimate has no more modes. Real modes need a large h to smooth them away. A mode
    counts only if the rows between the dips on each side of it are over 2% of all, and
    more than one; so stray values in a tail neither make modes nor hide them. Null
    samples come from a step density with the modes that remain at that h, which is flat
    wherever the data allow. They are rounded as the data were.

    Parameters
    ----------
    x
        The observations.
    modes
        The most modes that the null hypothesis allows.
    repeats
        The number of null samples.
    rng
        A seed or a NumPy generator, which makes the draws repeatable.

    Returns
    -------
    ModeTest
        With ``critical_bandwidth``, ``p_value`` and ``plot``.

    Examples
    --------
    >>> npt.mode_test(npt.datasets.faithful().eruptions, repeats=99, rng=0)
    <ModeTest of at most 1 mode(s): critical bandwidth=0.83, p=0.01, 99 draws>
    """
    rows, modes = observations(x), whole(modes, "modes")
    require_spread(rows.x, "x", "There are no modes to count.")
    sample = Sample.of(rows)
    if modes >= min(len(sample.x), 25):
        raise ValueError(
            f"modes must be fewer than the {len(sample.x)} distinct values of x, and "
            f"than 25, not {modes}."
        )
    rng, n, step = np.random.default_rng(rng), len(rows), sample.step
    z = np.sort(rows.x)
    z -= z[n // 2]
    cells = Rows(z).pooled(sample.spread() / 2000)
    h = critical_bandwidth(cells, modes, sample.spread(), halvings=12)
    start = 1.001 * h or sample.spread()
    ranks = mode_ranks(cells, start)
    # Stray values beyond the outermost modes are left out of the null density.
    first, last = (ranks[0, 0], ranks[-1, 2]) if len(ranks) else (0, n)
    unrounded = np.sort(z + step * (rng.random(n) - 0.5))[first:last]
    quantiles = null_quantiles(unrounded, ranks[:, 1] - first)
    levels = np.linspace(0, 1, len(quantiles))

    def draw(rng: np.random.Generator) -> float:
        new = np.interp(np.sort(rng.random(n)), levels, quantiles)
        new = step * np.rint(new / step) if step else new
        return critical_bandwidth(Rows(new).pooled(start / 2000), modes, start, 5)

    return ModeTest(f"at most {modes} mode(s)", h, monte_carlo(draw, repeats, rng), h)


def specification_test(
    x: ArrayLike,
    y: ArrayLike,
    degree: int = 1,
    *,
    bandwidth: float | None = None,
    repeats: int = 499,
    rng: Seed = None,
) -> HypothesisTest:
    """Test a polynomial regression against any smooth one (chapter 14).

    If the polynomial is wrong, neighbouring residuals share a sign. Zheng's statistic,
    Σ Kᵢⱼeᵢeⱼ / √(2 Σ Kᵢⱼ²eᵢ²eⱼ²) over i ≠ j with Kᵢⱼ = φ((Xᵢ − Xⱼ)/h), finds ripples.
    The squared robust score statistics of the next two powers of x find broad
    curvature. The e are those of weighted least squares, in which noisy rows count for
    less. The test takes the greatest of the three, once each is standardised by its
    null mean and sd. The wild bootstrap gives those, and the p value.

    Parameters
    ----------
    x, y
        The regressor and the response.
    degree
        0 for no relation, 1 for a line, 2 for a parabola, and so on.
    bandwidth
        h, for a test by Zheng's statistic alone. By default it is Silverman's rule for
        x; choosing it by y would spoil the test.
    repeats
        The number of null samples.
    rng
        A seed or a NumPy generator, which makes the draws repeatable.

    Returns
    -------
    HypothesisTest
        With ``statistic``, ``null_draws``, ``p_value`` and ``plot``.

    Examples
    --------
    >>> crash = npt.datasets.mcycle()
    >>> npt.specification_test(crash.times, crash.accel, degree=3, rng=0).p_value
    0.002
    """
    degree, rows = whole(degree, "degree", 0, 10), observations(x, y)
    require_spread(rows.x, "x", "There is no curve to test.")
    order = np.lexsort([rows.y, rows.pooled().label])  # So row order is no matter.
    rows = rows.take(order)
    sample, rng = Sample.of(Rows(rows.x)), np.random.default_rng(rng)
    if len(sample.x) < degree + 2:
        raise ValueError(
            f"Testing degree {degree} needs at least {degree + 2} distinct values of "
            f"x, but there are {len(sample.x)}."
        )
    h = silverman(sample) if bandwidth is None else positive(bandwidth, "bandwidth")
    if np.diff(rows.x).min() > 4 * h:
        raise ValueError(f"bandwidth {h:g} leaves rows without neighbours. Raise it.")
    powers = _orthonormal_powers(rows.x, min(degree + 2, len(sample.x) - 1))
    e = rows.y - rows.y.mean()
    e -= powers[:, : degree + 1] @ (e @ powers[:, : degree + 1])
    if e.std() <= 1e-14 * np.abs(rows.y).max():
        raise ValueError(
            f"Degree {degree} fits y exactly, so there is nothing to test."
        )
    # Weighted least squares stops a few noisy rows from tilting the polynomial. No row
    # gains by being quiet, since with skewed noise that is a sign of lying low.
    ties = rows.pooled()
    squares, count = ties.sum(e**2), ties.weight
    sd = np.sqrt(nearby(squares, count, 1) / nearby(count, count, 1))[ties.label]
    sd = np.maximum(sd, np.median(sd))
    powers = np.linalg.qr(powers / sd[:, None])[0]
    Q, further = np.split(powers, [degree + 1], axis=1)
    e = e / sd - Q @ (e / sd @ Q)
    # A row with high leverage hides its own noise.
    noise = e / np.sqrt(np.maximum(1 - np.vecdot(Q, Q), 0.05))
    scaled = further / np.maximum(1 - np.vecdot(powers, powers), 0.05)[:, None]
    zheng, repeats = _zheng(rows.x, h), whole(repeats, "repeats")

    def statistics(Y: Array) -> Array:
        E = Y - Y @ Q @ Q.T
        scores = (E @ further) ** 2 / (E**2 @ scaled**2)
        return np.vstack([zheng(E), *(scores.T if bandwidth is None else [])])

    sizes = [len(range(repeats)[some]) for some in chunks(repeats, 1 + 2**20 // len(e))]
    draws = [statistics(noise * random_signs((size, len(e)), rng)) for size in sizes]
    table = np.hstack([statistics(e[None]), *draws])
    if bandwidth is None:
        table -= table.mean(axis=1, keepdims=True)
        table /= table.std(axis=1, keepdims=True) + 1e-9
    greatest = table.max(axis=0)
    return HypothesisTest(f"degree {degree}", float(greatest[0]), greatest[1:], h)


def _orthonormal_powers(x: Array, degree: int) -> Array:
    """Columns that span 1, x, x², …, each made orthogonal to those before it."""
    Q = np.full((len(x), 1), len(x) ** -0.5)
    for _ in range(degree):
        Q = np.linalg.qr(np.c_[Q, (x - x.mean()) * Q[:, -1]])[0]
    return Q


def _zheng(x: Array, h: float) -> Callable[[Array], Array]:
    """T(h) for sorted x, as a function of residuals that have a row for each sample."""
    window = Window(Rows(x), GAUSSIAN, h, Accuracy(16, 16, 1, corners=False))
    K = window.matrix(lambda v, *_: np.exp(-(v**2) / 2), window.cells.x, h)
    K = K.toarray() if K.nnz > np.prod(K.shape) / 8 else K
    starts, K2 = np.flatnonzero(np.diff(window.cells.label, prepend=-1)), K**2

    def over_pairs(E: Array, K: Array) -> Array:
        totals = np.add.reduceat(E, starts, axis=1)
        return np.vecdot(totals @ K, totals) - np.vecdot(E, E)

    return lambda E: over_pairs(E, K) / (2 * over_pairs(E * E, K2).clip(1e-12)) ** 0.5


@dataclass(frozen=True, eq=False, repr=False)
class HypothesisTest(Frozen):
    """A ``statistic``, found at ``bandwidth``, and its ``null_draws``."""

    null: str
    statistic: float
    null_draws: Array
    bandwidth: float

    _name = "statistic"

    @property
    def p_value(self) -> float:
        """The share of draws at or above the statistic, which counts as one of them."""
        above = int(np.sum(self.null_draws >= self.statistic))
        return (1 + above) / (1 + len(self.null_draws))

    def plot(self, ax: Axes | None = None, **style: Any) -> Axes:
        """Draw a histogram of the null draws, with a line at the statistic."""
        ax = labelled_axes(ax, self._name, "draws under the null")
        return draw_among(ax, self.null_draws, self.statistic, style)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} of {self.null}: {self._name}="
            f"{float(f'{self.statistic:.3g}'):g}, p={self.p_value:.3g}, "
            f"{len(self.null_draws)} draws>"
        )


class ModeTest(HypothesisTest):
    """What `mode_test` returns."""

    _name = "critical bandwidth"

    @property
    def critical_bandwidth(self) -> float:
        """The statistic: the least h that leaves no more modes than the null allows."""
        return self.statistic
