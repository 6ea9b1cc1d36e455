"""How surely, how small and how fast check_rules finds the faults in tests/implementations.py."""

from __future__ import annotations

import runpy
import statistics
from pathlib import Path
from time import perf_counter

from nogo.testing import CheckFailure, check_rules

SEEDS = 20


def main() -> None:
    module = runpy.run_path(str(Path(__file__).parent.parent / "tests" / "implementations.py"))
    print("| Fault | Caught | Moves, median | Moves, most | Seconds, most |\n|---|---|---|---|---|")
    everything = []
    for kind in module["WRONG"]:
        lengths, seconds = [], []
        for seed in range(SEEDS):
            start = perf_counter()
            try:
                check_rules(**module["arguments"](kind), seed=seed)
            except CheckFailure as failure:
                lengths.append(len(str(failure).split("\nMoves: ")[1].splitlines()[0].split()))
            seconds.append(perf_counter() - start)
        everything += lengths
        sizes = f"{statistics.median(lengths):g} | {max(lengths)}" if lengths else "|"
        print(f"| {kind.__name__} | {len(lengths)} of {SEEDS} | {sizes} | {max(seconds):.1f} |")
    print(f"\nMedian over all reports: {statistics.median(everything):g} moves")


if __name__ == "__main__":
    main()
