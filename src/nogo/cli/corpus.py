"""Write test positions with their right answers, as JSON Lines."""

from __future__ import annotations

import argparse
import json

from nogo import corpus
from nogo.cli._rules import add_rules_options, rules_from

__all__: list[str] = []


def configure(parser: argparse.ArgumentParser) -> None:
    add_rules_options(parser)
    parser.add_argument("--count", type=int, default=1000, help="positions (default 1000)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the positions (default 0)")
    parser.add_argument("--depth", type=int, default=2, help="of the perft counts (default 2)")


def run(options: argparse.Namespace) -> None:
    rules = rules_from(options)
    for record in corpus.generate(rules, options.count, seed=options.seed, depth=options.depth):
        print(json.dumps(record, separators=(",", ":")))
