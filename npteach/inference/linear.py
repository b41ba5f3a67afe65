"""The estimate at the centre of a band, as a weighted sum whose moments are known."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..core.inputs import Array
from ..core.kernels import GAUSSIAN
from ..core.rows import Near, Rows
from ..core.window import Window
from ..density.kernel import KernelDensity
from ..density.sample import Sample
from ..models.sandwich import effective_clusters, level_variance
from ..regression.families import Family
from ..regression.kernel import LocalPolynomial
from ..regression.smoother import KernelSmoother, Shares
from ..regression.smoothness import noise
from ..regression.spline import SmoothingSpline

# One h for the whole curve oversmooths its sharpest bend. This factor more than halves
# the bias of order h⁴ that correction leaves there, and widens the band by 12%.
NARROWER = 0.8


class Moments(NamedTuple):
    """What a band needs to know at each of some increasing points.

    Attributes
    ----------
    centre, variance, third
        The estimate, and its second and third cumulants.
    covariance
        Its covariance with the estimate at the next point.
    df
        The degrees of freedom of the estimated variance.
    event
        What one more observation at the point would add to a density, or else 0.
    family
        Its link takes the centre to the response's scale.
    bias
        How far off the centre of a density may be, if that ends where the data do.
    """

    centre: Array
    variance: Array
    third: Array
    covariance: Array
    df: Any
    bandwidth: Any
    event: Any = 0.0
    family: Family = Family()
    bias: Any = 0.0


def density_moments(f: KernelDensity, t: Array, correct_bias: bool) -> Moments:
    """Σ pᵢM(t, Xᵢ), whose variance is Σ pᵢ²{M(t, Xᵢ) − centre}²."""
    K, h, inside = f.kernel, f.bandwidth, t.clip(*f.bounds)
    if correct_bias:  # Much below the rounding step, h would show a comb.
        sample = Sample.of(f.rows, h / 1000)
        K, h = GAUSSIAN, NARROWER * min(h / K.from_gaussian, _normal_rule(f.rows))
        h = max(h, 0.75 * sample.step)
        low, high = ((end - inside) / h for end in f.bounds)
        a, b, c = _unbiasing(low, high, sample.step / h)
    window = Window(f.rows, K, h)

    def bump(v: Array, rows: Near | None, i: Array) -> Array:
        return K(v) / h * (a[i] + v * (b[i] + v * c[i]) if correct_bias else 1)

    images = [inside] if correct_bias else [image for _, image in f._images(inside)]
    M = sum(window.matrix(bump, u, h) for u in images)
    M = sparse.diags_array(1.0 * f._inside(t)) @ M
    p, p2, p3 = (window.cells.sum((f.rows.w / len(f.x)) ** k) for k in (1, 2, 3))
    centre, cross = M @ p, M @ p2
    variance = M**2 @ p2 - 2 * centre * cross + centre**2 * p2.sum()
    covariance = (M[1:] * M[:-1]) @ p2 + centre[1:] * centre[:-1] * p2.sum()
    covariance -= centre[1:] * cross[:-1] + centre[:-1] * cross[1:]
    peak = bump(0 * t[:, None], None, np.arange(len(t)))[:, 0] * f._inside(t)
    event = 0.8 * peak * p2.sum()  # A typical bump is a little off its peak.
    centre, variance = np.maximum([centre, variance], 0)
    bias = centre * _spill(f, t, h) * correct_bias
    return Moments(centre, variance, M**3 @ p3, covariance, np.inf, h, event, bias=bias)


def _spill(f: KernelDensity, t: Array, h: float) -> Array:
    """Twice the share of a bump at t that is beyond the data, but within any bounds.

    A density may end at the last observation, in a corner or a jump. The estimate is
    then wrong by up to this share of itself, which is at most 1.
    """
    edges = np.array([f.bounds[0], f.x.min(), f.x.max(), f.bounds[1]])
    below, _, above = np.diff(GAUSSIAN.cdf((edges[:, None] - t) / h), axis=0)
    return np.minimum(2 * (below + above), 1)


def _unbiasing(low: Array, high: Array, step: float) -> Array:
    """a, b and c such that (a + bv + cv²)φ(v) has moments 1, 0, 0 from low to high.

    Far from any bound it is (3 − v²)φ(v)/2. Rounding to a step adds step²/12 to the
    second moment, so that much is taken off.
    """
    ends = np.clip([low, high], -40, 40)
    mu = [np.diff(GAUSSIAN.cdf(ends), axis=0)[0], -np.diff(GAUSSIAN(ends), axis=0)[0]]
    for k in (1, 2, 3):  # By parts, ∫vᵏ⁺¹φ = k∫vᵏ⁻¹φ − [vᵏφ].
        mu.append(k * mu[k - 1] - np.diff(ends**k * GAUSSIAN(ends), axis=0)[0])
    S = np.array([mu[:3], mu[1:4], mu[2:]]).T
    return np.linalg.solve(S, [1, 0, -(step**2) / 12]).T[..., None]


def _normal_rule(rows: Rows) -> float:
    """1.06·sd·n^(−1/5). However much an estimate smooths, its band smooths no more."""
    sd = rows.mean((rows.x - rows.mean(rows.x)) ** 2) ** 0.5
    return 1.06 * sd * rows.size**-0.2


def regression_moments(
    m: KernelSmoother | SmoothingSpline, t: Array, correct_bias: bool
) -> Moments:
    """An estimate whose error is Σ Wᵢ(t)·scoreᵢ, where for least squares that is eᵢ."""
    rows, family, h = m.rows, Family(), getattr(m, "bandwidth", np.nan)
    if isinstance(m, SmoothingSpline):
        m = m.rougher() if correct_bias else m
        family, centre, shares = m._fit.family, m._f(t), m._influence(t)
        fit, leverage = m._fit, m.leverage
        score = m.residuals if fit.squares else fit.influence / rows.w
        unit = np.ones(1) if fit.squares else family.variance(fit.eta)
    else:
        score, leverage, unit = *np.nan_to_num([m.residuals, m.leverage]), np.ones(1)
        if correct_bias:  # A local quadratic, at the Gaussian h that smooths as m does.
            h *= 16 / 27 if getattr(m, "degree", 0) > 1 else 1
            h /= m.kernel.from_gaussian
            h = NARROWER * min(h, _normal_rule(rows))
            m = LocalPolynomial(rows=rows, kernel=GAUSSIAN, bandwidth=h, degree=2)
        centre, shares = m._estimate(t)[0], m._shares(t)
    found = _over_rows(shares, score, 1 - rows.copies * leverage, unit, rows.copies)
    variance, third, covariance, df = found
    if rows.cluster is not None:
        # If each row came k times, the cumulants would be k and k² times as large.
        k, df = _design_effect(shares, score, rows.cluster, variance)
        variance, third = k * variance, k**2 * third
        covariance = covariance * np.sqrt(k[1:]) * np.sqrt(k[:-1])
    if isinstance(m, SmoothingSpline) and not fit.squares:
        # Where scores are few or nil, as among zeros alone, the posterior's variance
        # knows better. A link leans of itself, so it needs no third cumulant.
        X, posterior = m._design(t), noise(fit)[0] * fit.V
        level = level_variance(fit, posterior[0, 0])
        k = (np.maximum(np.vecdot(X @ posterior, X), variance) + level) / variance
        variance, third = k * variance, k**1.5 * third * (not family.likelihood)
        covariance = covariance * np.sqrt(k[1:]) * np.sqrt(k[:-1])
    return Moments(centre, variance, third, covariance, df, h, 0.0, family)


def _over_rows(
    shares: Shares, e: Array, kept: Array, unit: Array, copies: Any
) -> tuple[Array, Array, Array, Array]:
    """Σ Wᵢ²σ̂ᵢ², Σ Wᵢ³μ̂ᵢ, the covariances, and the variance's degrees of freedom.

    σ̂ᵢ² and μ̂ᵢ are the second and third moments of the residuals e near row i, each of
    which has ``kept`` a share of its variance. They count by the squares and cubes of
    their weights, as they do in the sum. A family's variance goes as ``unit``.
    If the residuals' kurtosis κ is above 3, those rows gain 1 − 3/κ of an average one.
    Where the sandwich Σ Wᵢ²eᵢ²/keptᵢ is larger, as in a noisy tail, that is used.
    """
    (W, cell, w), kept = shares, kept.clip(0)
    if kept.sum() < 1:
        raise ValueError(
            "The fit all but passes through the data, so the noise cannot be measured. "
            "Smooth more, or use more rows."
        )

    def by_cell(values: Array) -> Array:
        return np.bincount(cell, values, W.shape[1])

    def local(values: Array, divisor: Array, prior: float) -> Array:
        top, bottom = (nearby(by_cell(v), count, prior) for v in (values, divisor))
        return top / bottom

    # The heavier the noise's tails, the likelier that nearby rows missed a large value.
    count, squares = by_cell(np.ones(len(e))), W**2
    u2 = e**2 / (unit * local(e**2, kept * unit, 1e-6)[cell] + 1e-300) + 1e-100
    prior = max(1 - 3 * u2.mean() ** 2 / np.mean(u2**2), 1e-6)
    r = w / local(w, np.ones(len(e)), 0)[cell]  # Heavy rows may be unlike the rest.
    sigma2 = local((r * e) ** 2, r**2 * kept * unit, prior)
    spread = sigma2 * by_cell(w**2 * copies * unit)
    smoothed = squares @ spread + 1e-150
    sandwich = squares @ by_cell(w**2 * copies * e**2 / np.maximum(kept, 0.05))
    scale = np.maximum(sandwich / smoothed, 1)
    skew = local((r * e) ** 3, r**3 * kept**1.5, prior) * by_cell(w**3 * copies**2)
    third = scale * (W**3 @ skew)
    covariance = (W[1:] * W[:-1]) @ spread * np.sqrt(scale[1:] * scale[:-1])
    effective = smoothed**2 / (squares**2 @ (spread**2 / count) + 1e-300)
    df = np.minimum(2 * effective + 2, kept.sum())  # It goes by the rows that count.
    return scale * smoothed, third, covariance, df


def _design_effect(
    shares: Shares, e: Array, cluster: Array, variance: Array
) -> tuple[Array, Array]:
    """The factor by which clusters raise this variance, and its degrees of freedom.

    It is the sandwich's, from each cluster's Σ Wᵢeᵢ. But that collapses where the fit
    absorbs the noise of a few clusters, or they happen to be quiet. So it is at least
    Moulton's factor, for noise with one correlation ρ within every cluster.
    """
    W, cell, w = shares
    shape = W.shape[1], cluster.max() + 1
    errors, sizes = (sparse.csr_array((v, (cell, cluster)), shape) for v in (w * e, w))
    effective = effective_clusters(abs(W) @ sizes)
    sandwich = ((W @ errors) ** 2).sum(axis=1) * effective / (effective - 1)
    products, pairs = (np.sum(np.bincount(cluster, v) ** 2) - v @ v for v in (w * e, w))
    rho = np.clip(products / (max(pairs, 1) * np.mean(w * e**2) + 1e-300), 0, 1)
    alone = W**2 @ np.bincount(cell, w**2, shape[0]) + 1e-300
    moulton = 1 + rho * (((W @ sizes) ** 2).sum(axis=1) / alone - 1)
    return np.maximum(sandwich / variance, moulton).clip(1), effective - 1


def nearby(totals: Array, count: Array, prior: float) -> Array:
    """For each cell in order, a total over the nearest n^(2/3) of the n rows.

    ``prior`` rows of average size are added to them.
    """
    edges, running = np.r_[0, np.cumsum(count)], np.r_[0, np.cumsum(totals)]
    extra = np.maximum(edges[-1] ** (2 / 3) - count, 0) / 2
    first, last = np.interp([edges[:-1] - extra, edges[1:] + extra], edges, running)
    return last - first + prior * running[-1] / edges[-1]
