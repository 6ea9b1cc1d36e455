"""Measures the ladder's ratings: each rung plays the next, and the differences add up."""

from __future__ import annotations

import os
from itertools import pairwise

from nogo.arena import LADDER, match

# Fewer where games are slow.
GAMES = (2000, 2000, 2000, 1000, 600, 400, 200, 100)


def main() -> None:
    print("| Rung | Score against the one below | Step (95%) | Elo |\n|---|---|---|---|")
    print(f"| {LADDER[0].name} | | | 0 |")
    total = 0.0
    for (lower, upper), games in zip(pairwise(LADDER), GAMES, strict=True):
        result = match(upper.spec, lower.spec, games=games, seed=1, workers=os.cpu_count() or 1)
        total += result.elo
        low, high = result.elo_interval
        step = f"{result.elo:.0f} ({low:.0f} to {high:.0f})"
        print(f"| {upper.name} | {result.tally} | {step} | {total:.0f} |", flush=True)


if __name__ == "__main__":
    main()
