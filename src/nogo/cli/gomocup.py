"""Be a Gomocup engine for Gomoku on standard input and output."""

from __future__ import annotations

import argparse

import nogo
from nogo.cli._player import add_player_option, engine_player

__all__: list[str] = []


def configure(parser: argparse.ArgumentParser) -> None:
    add_player_option(parser, "minimax")
    parser.add_argument("--name", default="nogo", help="for the answer to ABOUT")


def run(options: argparse.Namespace) -> None:
    with engine_player(options.player, "gomoku") as player:
        nogo.gomoku.gomocup.serve(player, name=options.name)
