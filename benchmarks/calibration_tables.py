"""The calibration study's scores, as tables with their Monte Carlo errors."""

import numpy as np
import page
import pandas as pd
from designs import CLUSTERS, DESIGNS, NOISES
from scipy.special import stdtr
from scipy.stats import binom
from trial import Case

CSV = page.DOCS.parent / "benchmarks" / "calibration.csv"
PAGE = page.DOCS / "uncertainty.md"
RATIOS = ["width", "length", "error", "ISE"]  # Averaged on the log scale.
AIMS = dict.fromkeys(["pointwise", "simultaneous", "interval"], (0.92, 0.98))
AIMS["size"] = 0, 0.08
PEERS = ("mgcv", "qgam", "scam")


def cells(cases: list[Case], scores: list[list]) -> pd.DataFrame:
    """A row for each case, method and measure: its mean, se, samples and verdict."""
    long = pd.DataFrame(scores, columns=["name", "method", "measure", "value"])
    ratio = long.measure.isin(RATIOS)
    long.loc[ratio, "value"] = np.log(long.value[ratio])
    groups = long.groupby(["name", "method", "measure"], sort=False).value
    found = groups.agg(value="mean", se="sem", samples="count").reset_index()
    about = pd.DataFrame(
        {"name": c.name, "group": c.group, "title": c.title, "n": c.n}
        | (vars(c.setting) if c.setting else {"design": None, "noise": None})
        for c in cases
    )
    found = about.merge(found).drop(columns="name")
    return found.assign(verdict=[verdict(cell) for cell in found.itertuples()])


def verdict(cell: tuple) -> str:
    """Empty within the aim. A miss is clear by a one-sided test at the 5% level."""
    low, high = AIMS.get(cell.measure, (-np.inf, np.inf))
    if cell.method.startswith(PEERS) or low <= cell.value <= high:
        return ""
    if cell.measure != "size" and cell.value > high:
        return "above"
    if cell.measure == "pointwise":
        chance = stdtr(cell.samples - 1, (cell.value - low) / (cell.se + 1e-12))
    else:
        failures = cell.value if cell.measure == "size" else 1 - cell.value
        chance = binom.sf(round(failures * cell.samples) - 1, cell.samples, 0.08)
    return "clear miss" if chance < 0.05 else "miss"


def pooled(some: pd.DataFrame) -> str:
    """The mean of some cells of one measure, with its standard error."""
    if some.empty:
        return ""
    value, se = some.value.mean(), np.linalg.norm(some.se) / len(some)
    if some.measure.iloc[0] in RATIOS:
        return f"{np.exp(value):.2f} ± {np.exp(value) * se:.2f}"
    return (
        f"{100 * value:.0f} ± {100 * se:.0f}" if se >= 0.005 else f"{100 * value:.0f}"
    )


def margins(found: pd.DataFrame, column: str, levels: list, corner: str) -> str:
    """Each method and measure at each level of a column. A peer's row follows ours."""
    found = found[~found.measure.isin(["blank", "refused"])]
    theirs = found.method.str.startswith(PEERS)
    peers, rows = found[theirs], []
    for (method, measure), ours in found[~theirs].groupby(
        ["method", "measure"], sort=False
    ):
        like = "curve" if method == "spline" else method
        peer = peers[(peers.method == f"mgcv {like}") & (peers.measure == measure)]
        for label, some in [(f"{method}: {measure}", ours), ("*mgcv*", peer)]:
            row = [pooled(some[some[column] == level]) for level in levels]
            rows += [[label, *row]] * any(row)
    return page.table([corner, *(f"{level}" for level in levels)], rows)


def by_case(found: pd.DataFrame, measures: list[str]) -> str:
    """A row for each case, with any peer's value in brackets."""
    rows = []
    for (group, title, n), some in found.groupby(["group", "title", "n"], sort=False):
        theirs, row = some.method.str.startswith(PEERS), []
        for measure in measures:
            ours, peer = (
                pooled(some[keep & (some.measure == measure)])
                for keep in (~theirs, theirs)
            )
            row.append(f"{ours} ({peer.split()[0]})" if peer else ours)
        rows.append(
            [f"{group.capitalize()}: {title}", f"{n:,}", f"{some.samples.max()}", *row]
        )
    return page.table(
        ["Case", "n", "Samples", *(m[0].upper() + m[1:] for m in measures)], rows
    )


def listing(found: pd.DataFrame) -> str:
    """A row for each cell."""
    rows = [
        [
            f"{c.method}: {c.measure}",
            c.title,
            f"{c.n:,}",
            f"{c.samples}",
            pooled(found.loc[[c.Index]]),
        ]
        for c in found.itertuples()
    ]
    return page.table(["Measure", "Case", "n", "Samples", "Result"], rows)


def misses(found: pd.DataFrame) -> str:
    judged = found[found.measure.isin(AIMS) & ~found.method.str.startswith(PEERS)]
    count = judged.verdict.value_counts().to_dict().get
    clear = judged[judged.verdict == "clear miss"].sort_values(["method", "measure"])
    refused = found.samples[found.measure == "refused"].sum()
    return (
        f"Of {len(judged)} cells, {count('', 0)} are within the aim, and "
        f"{count('above', 0)} cover more than 98%, as a cell of few samples often "
        f"will. Another {count('miss', 0)} miss by no more than chance explains. "
        f"Samples that a method refused: {refused}. These {len(clear)} cells miss "
        f"clearly:\n\n{listing(clear)}"
    )


def publish(found: pd.DataFrame) -> None:
    crossed = found[found.design.notna()]
    independent = crossed[crossed.design != "clustered"]
    other = found[found.design.isna()]
    cases = other.groupby(["group", "title", "n"]).measure
    tests = cases.transform(lambda m: not m.isin(["pointwise", "simultaneous"]).any())
    parts = {
        "sizes": margins(independent, "n", [*CLUSTERS], "n"),
        "designs": margins(crossed, "design", [*DESIGNS], "Design"),
        "noises": margins(independent, "noise", [*NOISES], "Noise"),
        "bands": by_case(
            other[~tests], ["pointwise", "simultaneous", "width", "error"]
        ),
        "tests": by_case(other[tests], ["interval", "size", "power", "ISE"]),
        "misses": misses(found),
    }
    for part, text in parts.items():
        page.rewrite(part, text, PAGE)
    ratio, table = found.measure.isin(RATIOS), found.drop(columns=["design", "noise"])
    table.loc[ratio, "value"] = np.exp(table.value[ratio])
    table.loc[ratio, "se"] *= table.value[ratio]
    table.round(3).to_csv(CSV, index=False)
