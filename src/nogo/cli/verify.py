"""Check a proof from `nogo solve` with the reference rules."""

from __future__ import annotations

import argparse
import json

import nogo
from nogo import Board
from nogo.cli._output import progress_bar

__all__: list[str] = []


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="written by `nogo solve --proof`")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(options: argparse.Namespace) -> None:
    with progress_bar(None, " positions") as bar:
        proof = nogo.solver.check_proof(options.file, progress=lambda n: bar.update(n - bar.n))
    rules, stones, turn = proof.position
    rows = [
        [stones[x, y].value if (x, y) in stones else 0 for x in range(rules.width)]
        for y in range(rules.height)
    ]
    board, winner = Board.from_numpy(rows, turn, rules=rules), proof.winner.name.lower()
    if options.json:
        print(json.dumps({"position": str(board), "winner": winner, "positions": proof.positions}))
    else:
        print(board)
        print(f"\n{winner.title()} wins: the proof holds in {proof.positions:,} positions.")
