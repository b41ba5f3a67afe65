"""Measure the bands, intervals and tests, and rewrite docs/uncertainty.md."""

import argparse
import json
import warnings
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import page
import timing

timing.use_one_thread()  # Before NumPy is imported.

import calibration_tables  # noqa: E402
import crossed_trials  # noqa: E402
import density_trials  # noqa: E402
import numpy as np  # noqa: E402
import regression_trials  # noqa: E402
import scarce_trials  # noqa: E402
import tied_trials  # noqa: E402
from trial import Case  # noqa: E402

CASES = crossed_trials.CASES + density_trials.CASES + regression_trials.CASES
CASES += scarce_trials.CASES + tied_trials.CASES


def one_sample(case: Case, repeat: int) -> list[list]:
    """Rows of method, measure and value. The name and the repeat are the seed."""
    rng = np.random.default_rng([zlib.crc32(case.name.encode()), repeat])
    try:
        return [[*key, float(value)] for key, value in case.trial(rng).items()]
    except ValueError as error:
        page.say(case.name, repeat, error)
        return [["any", "refused", 1.0]]


def simulate(cases: list[Case], repeats: int | None, log: Path) -> list[list]:
    """Run the samples that the log lacks, and return all that it has of these cases."""
    log.touch()
    lines = map(json.loads, log.read_text(encoding="utf-8").splitlines())
    done = {(name, repeat): scores for name, repeat, scores in lines}
    for case in cases:
        for repeat in range(case.repeats if repeats is None else repeats):
            if (case.name, repeat) not in done:
                scores = done[case.name, repeat] = one_sample(case, repeat)
                with log.open("a", encoding="utf-8") as file:
                    file.write(json.dumps([case.name, repeat, scores]) + "\n")
        page.say(case.name)
    names = {case.name for case in cases}
    return [
        [name, *row]
        for (name, _), rows in done.items()
        if name in names
        for row in rows
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only",
        nargs="+",
        default=[""],
        metavar="TEXT",
        help="print the cases whose names contain any TEXT, and leave the page alone",
    )
    parser.add_argument("--repeats", type=int, help="samples for each case")
    parser.add_argument(
        "--log", type=Path, help="keep each result in this file, and resume from it"
    )
    options = parser.parse_args()
    cases = [c for c in CASES if any(text in c.name for text in options.only)]
    if not cases:
        parser.error(f"no case is named like that; one is {CASES[0].name!r}")
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        scores = simulate(cases, options.repeats, options.log or Path(folder, "log"))
    cells = calibration_tables.cells(cases, scores)
    if options.only == [""]:
        calibration_tables.publish(cells)
    print(calibration_tables.listing(cells))


if __name__ == "__main__":
    main()
