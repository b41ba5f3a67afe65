"""The regression bands, intervals and tests, for every design, noise and size."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from designs import CLUSTERS, DESIGNS, NOISES, Generator, Setting, curve, slope
from trial import Case, Scores, band_scores, covered, in_r, peer_scores, ratios, rejects

import npteach as npt

SMOOTHERS = {"spline": npt.smoothing_spline, "local line": npt.local_polynomial}
TERMS, BENDS = "Terms, each given the others", "Nonlinear parts"


def curves(s: Setting, rng: Generator) -> Scores:
    x = s.regressor(rng)
    y = s.response(curve(x), x, rng)
    scores, peer = {}, None
    for method, smoother in SMOOTHERS.items():
        found, band = band_scores(method, smoother(x, y, cluster=s.cluster), curve)
        if peer is None and s.cluster is None:
            peer = in_r("mgcv_curve", x=x, y=y, t=band.points)
            scores |= peer and peer_scores("mgcv curve", peer, curve(band.points))
        scores |= found | (ratios(method, band, peer, curve, x) if peer else {})
    return scores


def additive(s: Setting, rng: Generator) -> Scores:
    """x acts linearly, z not at all, and w faintly. The dummy d adds 0.5."""
    x, z, w = (s.regressor(rng) for _ in range(3))
    d, bend = 1.0 * (rng.random(s.n) < 0.2), s.faint_bend(w)
    y = s.response(1 + x + bend + 0.5 * d, (x + z + d) / 2, rng)
    data, bend = {"y": y, "x": x, "z": z, "w": w, "d": d}, bend - bend.mean()
    model = npt.additive("y ~ d + s(x) + s(z) + s(w)", data, cluster=s.cluster)
    tables, ends = model.summary().tables, model.conf_int().loc["d"]
    band = model.component("w", level=0.95)
    scores = {
        ("coefficient", "interval"): covered(*ends.to_numpy(), 0.5),
        ("component", "pointwise"): covered(band.lower, band.upper, bend),
        ("term test", "size"): rejects(tables[TERMS].p["s(z)"]),
        ("term test", "power"): rejects(tables[TERMS].p["s(w)"]),
        ("linearity test", "size"): rejects(tables[BENDS].p["s(x)"]),
        ("linearity test", "power"): rejects(tables[BENDS].p["s(w)"]),
    }
    if peer := s.cluster is None and in_r("mgcv_additive", **data):
        (beta, bse), off = peer["d"], abs(peer["effect"] - bend)
        width = np.median(band.upper - band.lower)
        scores |= {
            ("coefficient", "width"): (ends.upper - ends.lower) / (2 * 1.96 * bse),
            ("component", "width"): width / np.median(4 * peer["se"]),
            ("mgcv coefficient", "interval"): float(abs(beta - 0.5) <= 1.96 * bse),
            ("mgcv component", "pointwise"): np.mean(off <= 2 * peer["se"]),
            ("mgcv term test", "size"): rejects(peer["p"][1]),
            ("mgcv term test", "power"): rejects(peer["p"][2]),
        }
    return scores


def effects(s: Setting, rng: Generator) -> Scores:
    """x acts by the curve, and the factor g not at all. Two of its levels are rare."""
    x, g = s.regressor(rng), rng.choice(5, s.n, p=[0.45, 0.3, 0.19, 0.04, 0.02])
    data = {"x": x, "g": g, "y": s.response(curve(x), x, rng)}
    model = npt.additive("y ~ s(x) + C(g)", data, cluster=s.cluster)
    rarest = model.conf_int().filter(like="C(g)", axis=0).iloc[-1]
    return {
        ("marginal effect", "interval"): holds_effect(model, "x", slope(x).mean()),
        ("rare level", "interval"): covered(*rarest.to_numpy(), 0),
        ("factor test", "size"): rejects(model.summary()[TERMS].p["C(g)"]),
    }


def holds_effect(model: Any, name: str, truth: float) -> float:
    ends = model.marginal_effects().loc[name, ["lower", "upper"]]
    return covered(*ends.to_numpy(), truth)


def semiparametric(s: Setting, rng: Generator) -> Scores:
    x = s.regressor(rng)
    v = x / 2 + rng.beta(2, 2, s.n)
    data = {"x": x, "v": v, "y": s.response(curve(x) + v, x, rng)}
    model = npt.partially_linear("y ~ v + s(x)", data, cluster=s.cluster)
    ends = model.conf_int().loc["v"].to_numpy()
    scores = {("partially_linear", "interval"): covered(*ends, 1)}
    effect = holds_effect(model, "x", slope(x).mean())
    scores["partially_linear's effect", "interval"] = effect
    if s.cluster is None:
        data["y"] = s.response(3 + 2 * np.tanh(2 * (0.8 * x + 0.6 * v) - 1.6), x, rng)
        model = npt.single_index("y ~ x + v", data)
        ends = model.conf_int().loc["v"].to_numpy()
        scores["single_index", "interval"] = covered(*ends, 0.6)
        scores["single_index", "length"] = np.ptp(ends)
        scores["single_index", "power"] = rejects(model.pvalues.min())
    return scores


def specification(s: Setting, rng: Generator) -> Scores:
    x, scores = s.regressor(rng), {}
    for measure, bend in [("size", 0), ("power", s.faint_bend(x))]:
        y = s.response(1 + x + bend, x, rng)
        test = npt.specification_test(x, y, repeats=99, rng=rng)
        scores["specification_test", measure] = rejects(test.p_value)
    return scores


REPEATS = {  # At each of the three sample sizes.
    curves: (100, 100, 40),
    additive: (100, 100, 40),
    effects: (100, 100, 100),
    semiparametric: (100, 100, 30),
    specification: (300, 300, 60),
}
CASES = [
    Case(trial.__name__, f"{design} x, {noise} noise", n, count, partial(trial, s), s)
    for trial, counts in REPEATS.items()
    for (n, count), design, noise in product(zip(CLUSTERS, counts), DESIGNS, NOISES)
    for s in [Setting(design, noise, n)]
    if (trial, design) != (specification, "clustered")  # It takes no clusters.
]
