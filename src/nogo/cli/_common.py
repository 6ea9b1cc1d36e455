"""Options and output that several commands share."""

from __future__ import annotations

import argparse
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import nogo
from nogo import Board, Color, FormatError, Game, Player, Rules, SearchResult, records
from nogo._arguments import missing_extra
from nogo._files import read_limited
from nogo._protocols.streams import private_stdout

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from tqdm import tqdm

SIZE = re.compile(r"([0-9]{1,9})(?:[xX]([0-9]{1,9}))?")


def add_rules_options(parser: argparse.ArgumentParser, with_size: bool = True) -> None:
    if with_size:
        parser.add_argument(
            "--size", type=size, default=(9, 9), help="N or WIDTHxHEIGHT (default 9)"
        )
    parser.add_argument("--holes", default="", metavar="VERTICES", help="such as B5,C5")
    parser.add_argument(
        "--forbid-center-opening",
        action="store_true",
        help="keep Black's first move off the centre",
    )


def rules_from(options: argparse.Namespace) -> Rules:
    holes = options.holes.replace(",", " ").split()
    return Rules(*options.size, holes=holes, forbid_center_opening=options.forbid_center_opening)


def size(text: str) -> tuple[int, int]:
    match = SIZE.fullmatch(text)
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 9 or 5x4")
    return int(match[1]), int(match[2] or match[1])


def add_record_options(parser: argparse.ArgumentParser, or_else: str = "") -> None:
    add = parser.add_argument
    add("file", help=f"{or_else}SGF, a .save, Botzone JSON or a diagram; - for standard input")
    add("--number", type=int, metavar="N", help="only this game of the file, from 1")
    add(
        "--turn",
        type=str.lower,
        choices=["black", "white", "b", "w"],
        help="the side to move in a position without moves",
    )


def read_games(options: argparse.Namespace) -> list[Game]:
    turn = options.turn and (Color.BLACK if options.turn.startswith("b") else Color.WHITE)
    if options.file != "-":
        games = records.load_all(options.file, turn=turn)
    else:
        try:
            games = records.loads_all(read_limited(sys.stdin.buffer, records.MAX_BYTES), turn=turn)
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


def board_at(game: Game, ply: int | None) -> Board:
    try:
        return game.board(ply)
    except IndexError as error:
        raise ValueError(f"--{error}") from None


def add_player_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--player",
        default="mcts",
        metavar="SPEC",
        help="such as minimax:depth=3 or my_bot.py:name (default mcts)",
    )


@contextmanager
def engine_player(spec: str) -> Iterator[Player]:
    """The player, closed afterwards. What it prints goes to stderr, also as it loads."""
    with private_stdout():
        player = nogo.load_player(spec)
        try:
            yield player
        finally:
            if hasattr(player, "close"):
                player.close()


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise missing_extra("--scheduler", "dask", "distributed") from None
    try:
        client = Client(address, timeout=10)
    except OSError:
        raise ValueError(f"no Dask scheduler answers at {address}") from None
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker: dask worker {address}", file=sys.stderr)
        yield client.get_executor(pure=False)


def progress_bar(total: int | None, unit: str) -> tqdm[Any]:
    """On stderr, if that is a terminal."""
    from tqdm import tqdm

    return tqdm(
        total=total,
        unit=unit,
        unit_scale=total is None,
        disable=None,
        leave=False,
        dynamic_ncols=True,
    )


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
