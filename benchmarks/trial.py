"""What the calibration study's trials share: a case, its scores, and R's fits."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from shutil import which
from typing import Any

import numpy as np
from designs import Generator, Setting

import npteach as npt
from npteach.core.inputs import Array

Scores = dict[tuple[str, str], float]  # By method and measure, from one sample.
Truth = Callable[[Array], Array]


@dataclass(frozen=True)
class Case:
    """A trial that draws a sample and scores it, and how often to repeat it."""

    group: str
    title: str
    n: int
    repeats: int
    trial: Callable[[Generator], Scores]
    setting: Setting | None = None

    @property
    def name(self) -> str:
        return f"{self.group}; {self.title}; n={self.n};"


@cache
def _r() -> subprocess.Popen:
    command = ["Rscript", str(Path(__file__).with_name("peer_fits.R"))]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)


def in_r(function: str, **arguments: Any) -> dict[str, Array]:
    """Call a function of peer_fits.R. Without R, or if it fails, the result is {}."""
    if not which("Rscript"):
        return {}
    request = json.dumps([function, arguments], default=np.ndarray.tolist)
    print(request, file=_r().stdin, flush=True)
    answer = json.loads(_r().stdout.readline())
    return {name: np.array(answer[name], float) for name in answer}


def covered(lower: Any, upper: Any, truth: Any) -> float:
    """The share of intervals that hold the truth. One that is NaN makes no claim."""
    return float(np.mean(((lower <= truth) & (truth <= upper))[~np.isnan(lower)]))


def rejects(p: Any) -> float:
    return float(p <= 0.05)


def band_scores(
    method: str, fit: Any, truth: Truth, **options: Any
) -> tuple[Scores, Any]:
    """How both kinds of band do on their own default points; and the pointwise one."""
    band = npt.confidence_band(fit, **options)
    whole = npt.confidence_band(fit, simultaneous=True, **options)
    m = truth(band.points)
    return {
        (method, "pointwise"): covered(band.lower, band.upper, m),
        (method, "simultaneous"): float(covered(whole.lower, whole.upper, m) == 1),
        (method, "blank"): np.isnan(band.lower).mean(),
    }, band


def peer_scores(name: str, peer: dict[str, Array], m: Array) -> Scores:
    """The same for a curve from R, where the truth at its points is m."""
    whole = covered(peer["lowest"], peer["highest"], m)
    return {
        (name, "pointwise"): covered(peer["lower"], peer["upper"], m),
        (name, "simultaneous"): float(whole == 1),
    }


def ratios(method: str, band: Any, peer: dict, truth: Truth, x: Array) -> Scores:
    """A band's median width, and its fit's RMSE at the rows, over the peer's.

    Points at which a quantile's band has closed on a heap are left out of our width.
    """
    width = band.upper - band.lower
    widths = np.median(width[width > 0]) / np.median(peer["upper"] - peer["lower"])
    ours, theirs = (
        np.linalg.norm(fitted - truth(x))
        for fitted in (band.estimate(x), peer["fitted"])
    )
    return {(method, "width"): widths, (method, "error"): ours / theirs}


def spline_scores(
    x: Array, y: Array, truth: Truth, peer: str = "mgcv", **options: Any
) -> Scores:
    """A spline and its bands, beside the peer's on the same sample and points."""
    scores, band = band_scores("spline", npt.smoothing_spline(x, y, **options), truth)
    if fit := peer and in_r(f"{peer}_curve", x=x, y=y, t=band.points, **options):
        scores |= ratios("spline", band, fit, truth, x)
        scores |= peer_scores(peer, fit, truth(band.points))
    return scores


def quantile_scores(
    x: Array, at: Callable[..., Array], law: Any, level: float, rng: Generator
) -> Scores:
    """Those of a quantile spline of at(x, z), which rises with z, drawn from a law."""
    y = at(x, law.rvs(len(x), random_state=rng))
    return spline_scores(x, y, partial(at, z=law.ppf(level)), "qgam", quantile=level)
