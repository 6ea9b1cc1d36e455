"""Be a GTP engine on standard input and output."""

from __future__ import annotations

import argparse

import nogo
from nogo.cli._common import add_player_option, add_rules_options, engine_player, rules_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_player_option(parser)
    add_rules_options(parser)
    parser.add_argument("--name", help="the answer to the name command")


def run(options: argparse.Namespace) -> None:
    rules = rules_from(options)
    with engine_player(options.player) as player:
        nogo.gtp.serve(player, rules=rules, name=options.name)
