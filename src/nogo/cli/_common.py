"""Options and output that several commands share."""

from __future__ import annotations

import argparse
import math
import re
from typing import Any

from nogo import Rules, SearchResult


def add_rules_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--size", type=_size, default=(9, 9), help="N or WIDTHxHEIGHT (default 9)")
    parser.add_argument("--holes", default="", metavar="VERTICES", help="such as B5,C5")
    parser.add_argument(
        "--forbid-center-opening",
        action="store_true",
        help="keep Black's first move off the centre",
    )


def rules_from(options: argparse.Namespace) -> Rules:
    holes = options.holes.replace(",", " ").split()
    return Rules(*options.size, holes=holes, forbid_center_opening=options.forbid_center_opening)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})(?:[xX]([0-9]{1,9}))?", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 9 or 5x4")
    return int(match[1]), int(match[2] or match[1])


def value_text(value: float) -> str:
    if math.isinf(value):
        return "win" if value > 0 else "loss"
    return f"{value:+.3f}"


def figures(result: SearchResult) -> str:
    """One line on a search."""
    text = (
        f"value {value_text(result.value)}, depth {result.depth}, "
        f"{result.nodes:,} nodes in {result.seconds:.2f} s"
    )
    if result.winner is not None:
        text += f"; {result.winner.name.title()} wins with best play"
    return text


def result_json(result: SearchResult, rules: Rules) -> dict[str, Any]:
    """JSON has no infinity, so a decided value from Minimax is "win" or "loss"."""

    def number(value: float) -> float | str:
        return value_text(value) if math.isinf(value) else value

    return {
        "move": rules.vertex(result.move),
        "value": number(result.value),
        "winner": result.winner and result.winner.name.lower(),
        "pv": [rules.vertex(move) for move in result.pv],
        "candidates": [
            {"move": rules.vertex(move), "value": number(value), "visits": visits}
            for move, value, visits in result.candidates
        ],
        "nodes": result.nodes,
        "depth": result.depth,
        "seconds": result.seconds,
    }
