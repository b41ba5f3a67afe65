"""Bootstrap tests of the number of modes, and of a regression's form (chapter 14)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.binning import linear_bins
from ..core.frozen import Frozen
from ..core.inputs import Array, Seed, as_vector, positive, require_spread, whole
from ..core.plotting import Axes, labelled_axes
from ..core.sums import SMALL
from ..core.ties import Runs
from ..density.bandwidth import silverman
from ..density.sample import Sample
from ..regression.polynomials import orthonormal_powers, residuals_from
from ..regression.smoother import paired
from ..theory.simulation import monte_carlo
from .resampling import draw_among, flip_signs

NODES = 16  # Both tests sum a Gaussian kernel on a grid, with this many nodes to h.
V = np.arange(-8 * NODES, 8 * NODES + 1) / NODES
BELL = np.exp(-(V**2) / 2)


def mode_test(
    x: ArrayLike, modes: int = 1, *, repeats: int = 499, rng: Seed = None
) -> ModeTest:
    """Silverman's test that a density has at most this many modes (chapter 14).

    The statistic is the critical bandwidth: the least h at which the Gaussian kernel
    estimate has no more modes. Real modes need a large h to smooth them away. Null
    samples come from the estimate at that h, and are rounded as the data were. They
    are not shrunk to the data's variance, as is often advised: that pulls outliers in,
    and so finds false modes in heavy tails.

    Examples
    --------
    >>> from npteach.datasets import faithful
    >>> mode_test(faithful().eruptions, repeats=99, rng=0)
    <ModeTest of at most 1 mode(s): critical bandwidth=0.83, p=0.01, 99 draws>
    """
    values, modes = as_vector(x, "x"), whole(modes, "modes")
    require_spread(values, "x", "There are no modes to count.")
    sample = Sample(values)
    if modes >= len(sample.starts):
        raise ValueError(
            f"modes must be fewer than the {len(sample.starts)} distinct values of x, "
            f"not {modes}."
        )
    z, step = sample.x - sample.x[len(values) // 2], sample.step
    h = _critical_bandwidth(z, modes, start=sample.sd, halvings=12)

    def draw(rng: np.random.Generator) -> float:
        new = np.sort(rng.choice(z, len(z)) + h * rng.standard_normal(len(z)))
        new = step * np.rint(new / step) if step else new
        return _critical_bandwidth(new, modes, start=h, halvings=5)

    return ModeTest(f"at most {modes} mode(s)", h, monte_carlo(draw, repeats, rng), h)


def _critical_bandwidth(x: Array, modes: int, start: float, halvings: int) -> float:
    """Bisect on h for sorted x. A Gaussian estimate only loses modes as h grows."""
    runs = Runs(x, np.inf, least=SMALL + 20 * modes)
    if len(runs.count) <= modes:
        return 0.0
    gaps = np.diff(runs.mean(x))

    def too_many(h: float) -> bool:
        nodes = _on_grid(gaps, h)
        bins = linear_bins(nodes, [runs.count], 0, 1, int(nodes[-1]) + 2)[0]
        rising = np.convolve(bins, -V * BELL) > 0
        return int(np.count_nonzero(rising[:-1] > rising[1:])) > modes

    below = too_many(start)
    factor = 1.5 if below else 1 / 1.5
    while too_many(start * factor) == below:
        start *= factor
    low, high = sorted([start, start * factor])
    for _ in range(halvings):
        middle = (low + high) / 2
        low, high = (middle, high) if too_many(middle) else (low, middle)
    return (low + high) / 2


def _on_grid(gaps: Array, h: float) -> Array:
    """Positions in nodes. Nothing interacts across 12h, so longer gaps are cut."""
    return np.concatenate([[0], np.minimum(gaps / h, 12).cumsum() * NODES])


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

    If the polynomial is wrong, neighbouring residuals share a sign. The statistic is
    Σ Kᵢⱼeᵢeⱼ / √(2 Σ Kᵢⱼ²eᵢ²eⱼ²) over i ≠ j, with Kᵢⱼ = φ((Xᵢ − Xⱼ)/h). Its null
    distribution comes from the wild bootstrap, so the noise may be uneven.

    Parameters
    ----------
    degree
        0 for no relation, 1 for a line, 2 for a parabola, and so on.
    bandwidth
        h, by default Silverman's rule for x. Choosing it by y would spoil the test.

    Examples
    --------
    >>> from npteach.datasets import mcycle
    >>> specification_test(mcycle().times, mcycle().accel, degree=3, rng=0).p_value
    0.002
    """
    degree = whole(degree, "degree", 0, 10)
    x, e = _in_order(x, y)
    h = _test_bandwidth(x, degree, bandwidth)
    node = np.rint(_on_grid(np.diff(x), h)).astype(np.intp)
    if np.diff(node).min() > 4 * NODES or node[-1] > 20_000_000:
        raise ValueError(f"bandwidth {h:g} leaves rows without neighbours. Raise it.")
    powers, size = orthonormal_powers(x, degree), np.abs(e).max()
    e = residuals_from(powers, e)
    if e.std() <= 1e-14 * size:
        raise ValueError(
            f"Degree {degree} fits y exactly, so there is nothing to test."
        )
    e /= e.std()

    def over_pairs(e: Array, taps: Array) -> float:
        bins = np.bincount(node, e)
        return bins @ np.convolve(bins, taps)[8 * NODES : -8 * NODES] - e @ e

    def statistic(e: Array) -> float:
        return over_pairs(e, BELL) / np.sqrt(2 * max(over_pairs(e * e, BELL**2), 1e-30))

    def draw(rng: np.random.Generator) -> float:
        return statistic(residuals_from(powers, flip_signs(e, rng)))

    draws = monte_carlo(draw, repeats, rng)
    return HypothesisTest(f"degree {degree}", float(statistic(e)), draws, h)


def _in_order(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """The checked rows, sorted so that a seed gives one answer in any row order."""
    data = paired(x, y)
    require_spread(data["x"], "x", "There is no curve to test.")
    order = np.lexsort([data["y"], data["x"]])
    return data["x"][order], data["y"][order]


def _test_bandwidth(x: Array, degree: int, bandwidth: float | None) -> float:
    sample = Sample(x)
    if len(sample.starts) < degree + 2:
        raise ValueError(
            f"Testing degree {degree} needs at least {degree + 2} distinct values of "
            f"x, but there are {len(sample.starts)}."
        )
    return silverman(sample) if bandwidth is None else positive(bandwidth, "bandwidth")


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
