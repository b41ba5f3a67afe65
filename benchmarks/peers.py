"""npteach beside its peers: each job's lead on its worst shape."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from jobs import JOBS, Job
from page import duration, say, table
from race import Outcome, Python, R, race
from samples import CLASSROOM, SHAPES
from scipy.stats import gmean

MEAN_TARGET = 4


@dataclass(frozen=True)
class Result:
    """``blank`` is the share of an answer's numbers that are not finite."""

    label: str
    seconds: float = np.nan
    error: float = np.nan
    blank: float = 0
    failure: str = ""

    def __str__(self) -> str:
        if self.failure:
            return f"{self.label} failed: {self.failure}"
        blank = f", {self.blank:.1%} NaN" if self.blank else ""
        return f"{self.label} {duration(self.seconds)} (error {self.error:.2g}{blank})"


Results = dict[str, list[Result]]  # By shape, with npteach's first.


def scored(outcome: Outcome, error: Callable[[np.ndarray], float]) -> Result:
    finite = np.isfinite(outcome.answer)
    if not finite.any():
        why = " ".join(outcome.failure.split()) or "it returns NaN"
        return Result(outcome.label, failure=why)
    return Result(
        outcome.label, outcome.seconds, error(outcome.answer), np.mean(~finite)
    )


def measure(
    job: Job, sizes: list[int], clock: str, peers: list[Python | R]
) -> tuple[dict[int, Results], set[str]]:
    """The results at each size, and the versions of R's packages."""
    cases = [(n, shape) for n in sizes for shape in SHAPES]
    inputs, errors = zip(*(job.sample(shape, n) for n, shape in cases))
    entrants = [Python("npteach", "npteach", job.call), *peers]
    outcomes = race(entrants, [*inputs], clock)
    results: dict[int, Results] = {n: {} for n in sizes}
    for (n, shape), error, row in zip(cases, errors, outcomes):
        results[n][shape] = [scored(outcome, error) for outcome in row]
        say(job.title, f"{n:,}", shape, *results[n][shape])
    return results, {outcome.version for row in outcomes for outcome in row} - {""}


def alone(only: str, clock: str) -> Iterator[str]:
    """npteach's own time on every shape, at both sizes."""
    rows = []
    for name, job in JOBS.items():
        if only in name:
            for n, results in measure(job, [CLASSROOM, job.n], clock, [])[0].items():
                ours = [row[0] for row in results.values()]
                times = [r.failure or duration(r.seconds) for r in ours]
                rows.append([name, f"{n:,}", *times])
    if rows:
        yield table(["Job", "n", *SHAPES], rows)


def shortfall(job: Job, ours: Result, peer: Result) -> str:
    """How a peer's answer is worse than ours, if it is."""
    if peer.failure:
        return f"fails ({peer.failure})"
    if peer.blank > ours.blank or np.isnan(peer.error):
        return "leaves NaN"
    if peer.error > max(job.tolerance, 1.25 * ours.error):
        return "is less accurate"
    return ""


def worst(job: Job, results: Results, accurate: bool) -> tuple[float, str, Result]:
    """The least lead over any peer on any shape, with that shape and peer.

    A failure of npteach's is a lead of 0. With no peer to beat, the lead is NaN.
    """
    leads = [
        (0 if ours.failure else peer.seconds / ours.seconds, shape, peer)
        for shape, (ours, *peers) in results.items()
        for peer in peers
        if not (shortfall(job, ours, peer) if accurate else peer.failure)
    ]
    return min(leads, key=lambda lead: lead[0], default=(np.nan, "", Result("")))


def times(lead: float) -> str:
    return f"{lead:.2f}×" if lead < 10 else f"{lead:.0f}×"


def verdict(lead: float, target: float) -> str:
    return f"{target:g}×, {'met' if lead >= target else '**missed**'}"


def headline(job: Job, n: int, results: Results) -> list[str]:
    lead, shape, peer = worst(job, results, accurate=False)
    if not shape:
        return [job.title, f"{n:,}", "", "", "none ran", "", "", ""]
    ours = results[shape][0]
    mark = " †" if shortfall(job, ours, peer) else ""
    fair, where, equal = worst(job, results, accurate=True)
    return [
        *(job.title, f"{n:,}", shape, ours.failure or duration(ours.seconds)),
        f"{peer.label}: {duration(peer.seconds)}{mark}",
        times(lead),
        verdict(lead, job.target),
        f"{times(fair)} ({equal.label}; {where})" if where else "none is",
    ]


def report(races: list[tuple[Job, int, Results]]) -> Iterator[str]:
    """The table of leads at one of the two sizes, and the list of its misses."""
    leads, fair = (
        [worst(job, results, accurate)[0] for job, _, results in races]
        for accurate in (False, True)
    )
    mean, fair_mean = (gmean(each, nan_policy="omit") for each in (leads, fair))
    means = [times(mean), verdict(mean, MEAN_TARGET), times(fair_mean)]
    rows = [*(headline(*each) for each in races), ["Geometric mean", *[""] * 4, *means]]
    header = ["Job", "n", "Worst shape", "npteach", "Fastest peer", "Lead", "Target"]
    yield table([*header, "Least lead over a peer as accurate"], rows)
    misses = [job.title for (job, *_), lead in zip(races, leads) if lead < job.target]
    yield f"**Missed, {len(misses)} of {len(races)}:** {'; '.join(misses) or 'none'}."


def faults(job: Job, results: Results) -> str:
    """Each entrant that fails or is less accurate, npteach included, and where."""
    found = defaultdict(list)
    for shape, (ours, *peers) in results.items():
        for peer in peers:
            if fault := shortfall(job, ours, peer):
                found[f"{peer.label} {fault}"].append(shape)
        best = min((p.error for p in peers if p.error >= 0), default=np.inf)
        if ours.failure:
            found[f"**npteach fails** ({ours.failure})"].append(shape)
        elif not ours.error <= (job.tolerance or 1.25 * best):
            found["**npteach is less accurate**"].append(shape)
    return "<br>".join(
        f"{fault}: {'all' if len(shapes) == len(SHAPES) else ', '.join(shapes)}"
        for fault, shapes in found.items()
    )


def run(only: str, clock: str) -> Iterator[str]:
    small, large, versions = [], [], set()
    for name, job in JOBS.items():
        if only in name:
            results, used = measure(job, [CLASSROOM, job.n], clock, job.peers)
            small.append((job, CLASSROOM, results[CLASSROOM]))
            large.append((job, job.n, results[job.n]))
            versions |= {version.replace("stats", "R") for version in used}
    if not large:
        return
    yield from ["### Large samples", *report(large)]
    yield from ["### A classroom's sample", *report(small)]
    yield "### Failures and larger errors"
    rows = [
        [job.title, faults(job, many), faults(job, few)]
        for (job, _, many), (*_, few) in zip(large, small)
    ]
    yield table(["Job", "Large", "Classroom"], rows)
    if versions:
        yield f"*{', '.join(sorted(versions))}.*"
