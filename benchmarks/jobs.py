"""The jobs: npteach's call, the calls of its fastest peers, and the lead to aim for."""

from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import pandas as pd
import samples
from numpy import ndarray as Array
from race import Python, R
from samples import CUTOFF, LEVEL


@dataclass(frozen=True)
class Job:
    """``n`` is the large size. Any error up to ``tolerance`` counts as accurate."""

    title: str
    n: int
    target: float
    sample: Callable[[str, int], samples.Sample]
    call: Callable[..., Any]
    peers: list[Python | R]
    tolerance: float = 0


def formula(term: str, count: int) -> str:
    return "y ~ " + " + ".join(term.format(f"X{j + 1}") for j in range(count))


def frame(X: Array, y: Array) -> pd.DataFrame:
    return pd.DataFrame(X).rename(columns=lambda j: f"X{j + 1}").assign(y=y)


def additive(npt: Any, X: Array, y: Array, family: str = "gaussian") -> Any:
    return npt.additive(formula("s({})", 5), frame(X, y), family=family)


def fft_kde(kdepy: Any, x: Array, h: float | str, size: int = 1024) -> tuple:
    return kdepy.FFTKDE(bw=h).fit(x).evaluate(size)


def joint_fft_kde(kdepy: Any, X: Array, h: float, size: int = 1024) -> tuple:
    points, values = kdepy.FFTKDE(bw=h).fit(X).evaluate(size)
    return points[::size, 0], points[:size, 1], values


def rdrobust(library: Any, x: Array, y: Array) -> Array:
    with redirect_stdout(None):  # It prints a notice when x has ties.
        fit = library.rdrobust(y, x, CUTOFF, vce="hc1")
    return fit.ci.loc["Robust"].to_numpy()


def on_grid(label: str, call: str) -> R:
    return R(label, "KernSmooth", call, "c(fit$x, fit$y)")


def bam(k: int, family: str) -> R:
    model = formula(f"s({{}}, bs = 'cr', k = {k})", 5)
    call = f"fitted(bam({model}, {family}, data.frame(X, y), discrete = TRUE))"
    return R(f"bam, k = {k}", "mgcv", call)


def qgam(k: int) -> R:
    call = f"fitted(qgam(y ~ s(x, bs = 'cr', k = {k}), data.frame(x, y), {LEVEL}))"
    return R(f"qgam, k = {k}", "qgam", call)


BKDE = "bkde(x, bandwidth = {}, gridsize = {})"
LOCPOLY = "locpoly(x, y, degree = 1, bandwidth = h, gridsize = {})"
JOBS = {
    "density": Job(
        "Density, h given",
        n=10**6,
        target=1,
        sample=samples.density,
        call=lambda npt, x, h, fine: npt.kde(x, h).grid(1024),
        peers=[
            Python("KDEpy", "KDEpy", lambda m, x, h, fine: fft_kde(m, x, h)),
            Python(
                "KDEpy, fine", "KDEpy", lambda m, x, h, fine: fft_kde(m, x, h, fine)
            ),
            on_grid("bkde", BKDE.format("h", 1024)),
            on_grid("bkde, fine", BKDE.format("h", "fine")),
        ],
        tolerance=1e-4,
    ),
    "local-line": Job(
        "Local line, h given",
        n=10**6,
        target=1,
        sample=samples.local_line,
        call=lambda npt, x, y, h, fine: npt.local_polynomial(x, y, h).grid(1024),
        peers=[
            on_grid("locpoly", LOCPOLY.format(1024)),
            on_grid("locpoly, fine", LOCPOLY.format("fine")),
        ],
        tolerance=1e-3,
    ),
    "joint-density": Job(
        "2-D density, h given",
        n=10**6,
        target=1,
        sample=samples.joint_density,
        call=lambda npt, X, h: npt.multivariate_kde(X, h).grid(128),
        peers=[
            Python("KDEpy, fine", "KDEpy", joint_fft_kde),
            R(
                "bkde2D",
                "KernSmooth",
                "bkde2D(X, c(h, h), c(128, 128))",
                "c(fit$x1, fit$x2, t(fit$fhat))",
            ),
        ],
        tolerance=1e-4,
    ),
    "chosen-density": Job(
        "Density, h chosen",
        n=10**6,
        target=2,
        sample=samples.chosen_density,
        call=lambda npt, x: npt.kde(x).grid(1024),
        peers=[
            Python("KDEpy, ISJ", "KDEpy", lambda m, x: fft_kde(m, x, "ISJ")),
            on_grid("dpik and bkde", BKDE.format("dpik(x)", 1024)),
        ],
    ),
    "lscv": Job(
        "LSCV bandwidth",
        n=10**6,
        target=2,
        sample=samples.density_bandwidth,
        call=lambda npt, x: npt.select_bandwidth(x, "lscv"),
        peers=[
            R("bw.ucv", "stats", "bw.ucv(x)"),
            R("bw.ucv, fine", "stats", "bw.ucv(x, nb = 10000)"),
        ],
    ),
    "additive": Job(
        "Additive model, five smooths",
        n=10**5,
        target=2,
        sample=samples.five_smooths,
        call=lambda npt, X, y: additive(npt, X, y).fitted,
        peers=[bam(10, "gaussian"), bam(20, "gaussian")],
    ),
    "logit": Job(
        "Additive logit, five smooths",
        n=10**5,
        target=2,
        sample=samples.five_logits,
        call=lambda npt, X, y: additive(npt, X, y, "binomial").fitted,
        peers=[bam(10, "binomial"), bam(20, "binomial")],
    ),
    "pursuit": Job(
        "Pursuit, three terms in ten inputs",
        n=2 * 10**4,
        target=2,
        sample=samples.three_ridges,
        call=lambda npt, X, y: (
            npt.projection_pursuit(formula("{}", 10), frame(X, y), 3).fitted
        ),
        peers=[R("ppr", "stats", "fitted(ppr(X, y, nterms = 3))")],
    ),
    "regression-bandwidth": Job(
        "Regression bandwidth",
        n=10**6,
        target=10,
        sample=samples.regression_bandwidth,
        call=lambda npt, x, y: npt.local_polynomial(x, y).bandwidth,
        peers=[R("dpill", "KernSmooth", "dpill(x, y)")],
    ),
    "spline": Job(
        "Automatic spline",
        n=10**6,
        target=10,
        sample=samples.mean_curve,
        call=lambda npt, x, y: npt.smoothing_spline(x, y).fitted,
        peers=[
            R("smooth.spline", "stats", "predict(smooth.spline(x, y), x)$y"),
            R(
                "bam, k = 40",
                "mgcv",
                "fitted(bam(y ~ s(x, bs = 'cr', k = 40), discrete = TRUE))",
            ),
        ],
    ),
    "quantile": Job(
        "Quantile curve",
        n=10**4,
        target=10,
        sample=samples.quantile_curve,
        call=lambda npt, x, y: npt.smoothing_spline(x, y, quantile=LEVEL).fitted,
        peers=[qgam(10), qgam(20)],
    ),
    "monotone": Job(
        "Monotone curve",
        n=10**4,
        target=10,
        sample=samples.rising_curve,
        call=lambda npt, x, y: npt.smoothing_spline(x, y, shape="increasing").fitted,
        peers=[R("scam", "scam", "fitted(scam(y ~ s(x, bs = 'mpi')))")],
    ),
    "discontinuity": Job(
        "Discontinuity",
        n=10**5,
        target=10,
        sample=samples.jump,
        call=lambda npt, x, y: npt.discontinuity(x, y, CUTOFF).interval(),
        peers=[Python("rdrobust", "rdrobust", rdrobust)],
    ),
}
