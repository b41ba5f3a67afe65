"""Measure npteach's speed and accuracy, and rewrite docs/benchmarks.md."""

import argparse
import warnings
from importlib import import_module

import page
import timing

PARTS = ["peers", "waits", "accuracy"]
LIBRARIES = ["npteach", "numpy", "scipy", "pandas", "KDEpy", "rdrobust"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "part",
        nargs="?",
        choices=[*PARTS, "alone"],
        help="by default, the first three; 'alone' times npteach's jobs with no peer",
    )
    parser.add_argument(
        "--only",
        default="",
        metavar="NAME",
        help="run the jobs, calls or densities whose names contain NAME, and leave "
        "the page alone",
    )
    parser.add_argument(
        "--clock",
        choices=timing.CLOCKS,
        default="wall",
        help="CPU time is steadier on a busy machine",
    )
    options = parser.parse_args()

    timing.use_one_thread()  # So the parts, and NumPy, are imported only below.
    warnings.simplefilter("ignore")
    page.say("Timing", import_module("npteach").__path__[0])

    ran = False
    for part in [options.part] if options.part else PARTS:
        run = (
            import_module("peers").alone if part == "alone" else import_module(part).run
        )
        if blocks := [*run(options.only, options.clock)]:
            ran = True
            results = "\n\n".join([*blocks, page.machine(options.clock, LIBRARIES)])
            print(results, end="\n\n", flush=True)
            if part in PARTS and not options.only:
                page.rewrite(part, results)
    if not ran:
        parser.error(f"no job, call or density is named like {options.only!r}")


if __name__ == "__main__":
    main()
