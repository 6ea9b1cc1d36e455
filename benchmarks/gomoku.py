"""Gomoku: forced wins found in a file of tactics, and balanced openings for matches."""

from __future__ import annotations

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import numpy as np

from nogo import Color, Game, records
from nogo.gomoku import Board, Minimax, Rules, find_forced_win

# About 42% to 58% for the side to move.
BALANCED = 60


def tactics(file: Path, seconds: float) -> None:
    counts: Counter[tuple[str, bool]] = Counter()
    for record in map(json.loads, file.read_text().splitlines()):
        stones = np.zeros((record["size"],) * 2, int)
        for color in Color:
            for x, y in record[color.name.lower()]:
                stones[y, x] = color.value
        board = Board.from_numpy(stones, Color.BLACK if record["to_move"] == "B" else Color.WHITE)
        result = Minimax(time=seconds).search(board)
        lines = {
            "find_forced_win": find_forced_win(board, time=seconds),
            "Minimax": result.pv if result.winner else None,
        }
        counts["all", record["kind"] == "vcf"] += 1
        for name, line in lines.items():
            end = board.copy()
            for move in line or ():
                end.push(move)
            if line and end.winner() is not board.turn:
                raise AssertionError(f"{name}'s line does not win {record['source']}")
            counts[name, record["kind"] == "vcf"] += bool(line)
    print("| Proven | By fours | In all |\n|---|---|---|")
    for name in lines:
        fours, total = (f"{{}} of {counts['all', True] + n}" for n in (0, counts["all", False]))
        found = counts[name, True], counts[name, True] + counts[name, False]
        print(f"| {name} | {fours.format(found[0])} | {total.format(found[1])} |")


def openings(count: int, seed: int) -> None:
    """Three to six random stones in a square of seven, which two searches find even."""
    chance = random.Random(seed)
    while count:
        board, left, top = Board(Rules()), chance.randint(0, 8), chance.randint(0, 8)
        for x, y in chance.sample([*np.ndindex(7, 7)], chance.randint(3, 6)):
            board.push((left + x, top + y))
        if all(abs(Minimax(time=t).search(board).value) <= BALANCED for t in (0.01, 0.2)):
            print(records.dumps(Game.from_board(board), "moves"), end="", flush=True)
            count -= 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tactics", type=Path, metavar="FILE", help="JSON Lines of won positions")
    parser.add_argument("--time", type=float, default=1, help="seconds for each (default 1)")
    parser.add_argument("--openings", type=int, default=0, metavar="N", help="print move strings")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.tactics:
        tactics(options.tactics, options.time)
    openings(options.openings, options.seed)


if __name__ == "__main__":
    main()
