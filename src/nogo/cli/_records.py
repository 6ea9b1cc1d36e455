"""The options that name a record, and reading it."""

from __future__ import annotations

import argparse
import sys
from typing import Any

from nogo import Color, FormatError, Game, records
from nogo._files import read_limited
from nogo.cli._rules import add_game_options, rules_from, size


def add_record_options(
    parser: argparse.ArgumentParser, or_else: str = "", optional: bool = False
) -> None:
    add = parser.add_argument
    text = f"{or_else}a record or a diagram; - for standard input"
    add("file", nargs="?" if optional else None, help=text)
    add("--number", type=int, metavar="N", help="only this game of the file, from 1")
    add(
        "--turn",
        type=str.lower,
        choices=["black", "white", "b", "w"],
        help="the side to move in a position without moves",
    )


def add_unsaid_options(parser: argparse.ArgumentParser) -> None:
    """For a record that does not say."""
    add_game_options(parser)
    parser.add_argument("--size", type=size, help="of a move string's board")


def read_games(options: argparse.Namespace) -> list[Game]:
    turn = options.turn and (Color.BLACK if options.turn.startswith("b") else Color.WHITE)
    said = vars(options)
    if not said.get("game") and (said.get("exact_five") or said.get("size")):
        options.game = "gomoku"  # only its records leave those unsaid
    rules = rules_from(options) if said.get("game") else None
    if options.file != "-":
        games = records.load_all(options.file, turn=turn, rules=rules)
    else:
        try:
            data = read_limited(sys.stdin.buffer, records.MAX_BYTES)
            games = records.loads_all(data, turn=turn, rules=rules)
        except FormatError as error:
            raise FormatError(f"standard input: {error}") from None
    if options.number is not None:
        if not 1 <= options.number <= len(games):
            raise ValueError(f"--number must be from 1 to {len(games)}, the games in this file")
        games = [games[options.number - 1]]
    if turn and any(game.moves for game in games):
        raise ValueError("--turn is for a position without moves, and this record has some")
    return games


def read_game(options: argparse.Namespace) -> Game:
    game, *others = read_games(options)
    if others:
        raise ValueError(f"{options.file} holds {len(others) + 1} games: choose one with --number")
    return game


def board_at(game: Game, ply: int | None) -> Any:
    try:
        return game.board(ply)
    except IndexError as error:
        raise ValueError(f"--{error}") from None
