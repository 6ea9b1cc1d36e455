"""Write a record in another format."""

from __future__ import annotations

import argparse
import sys

from nogo import records
from nogo.cli._records import add_record_options, add_unsaid_options, read_games

__all__: list[str] = []


def configure(parser: argparse.ArgumentParser) -> None:
    add_record_options(parser)
    add_unsaid_options(parser)
    add = parser.add_argument
    add("out", help="ends in .sgf, .save, .json, .psq, .pos or .txt; - for standard output")
    add("--format", choices=records.FORMATS, help="in place of the one that the suffix names")


def run(options: argparse.Namespace) -> None:
    games = read_games(options)
    if options.out == "-":
        data = records.dumps_all(games, options.format or "sgf")
        sys.stdout.buffer.write(data.encode() if isinstance(data, str) else data)
    else:
        records.save_all(games, options.out, options.format)
