"""Options and output that several commands share."""

from __future__ import annotations

import argparse
import inspect
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import nogo
from nogo import Color, FormatError, Game, Player, SearchResult, records
from nogo._arguments import missing_extra
from nogo._files import read_limited
from nogo._games import KINDS, kind_named
from nogo._grid import Grid
from nogo._protocols.streams import private_stdout

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from tqdm import tqdm

SIZE = re.compile(r"([0-9]{1,9})(?:[xX]([0-9]{1,9}))?")


def add_rules_options(parser: argparse.ArgumentParser, with_size: bool = True) -> None:
    if with_size:
        parser.add_argument("--size", type=size, help="N or WIDTHxHEIGHT (default 9; Gomoku, 15)")
    parser.add_argument("--holes", default="", metavar="VERTICES", help="such as B5,C5")
    parser.add_argument(
        "--forbid-center-opening",
        action="store_true",
        help="keep Black's first move off the centre",
    )


def add_game_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=_game, metavar="|".join(KINDS))
    parser.add_argument("--exact-five", action="store_true", help="in Gomoku, six do not win")


def _game(text: str) -> str:
    try:
        kind_named(text.lower())
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text.lower()


def rules_from(options: argparse.Namespace) -> Any:
    said = vars(options)
    kind = KINDS[said.get("game") or "nogo"]
    given = {name: True for name in ("forbid_center_opening", "exact_five") if said.get(name)}
    holes = said.get("holes", "").replace(",", " ").split()
    arguments = {**given, "holes": holes} if holes else given
    for name in arguments.keys() - inspect.signature(kind.get("Rules")).parameters:
        raise ValueError(f"--{name.replace('_', '-')} is not for {kind.title}: see --game")
    return kind.get("Rules")(*options.size or (), **arguments)


def size(text: str) -> tuple[int, int]:
    match = SIZE.fullmatch(text)
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 9 or 5x4")
    return int(match[1]), int(match[2] or match[1])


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


def add_player_option(parser: argparse.ArgumentParser, default: str = "mcts") -> None:
    parser.add_argument(
        "--player",
        default=default,
        metavar="SPEC",
        help=f"such as minimax:depth=3 or my_bot.py:name (default {default})",
    )


@contextmanager
def engine_player(spec: str, game: str = "nogo") -> Iterator[Player]:
    """The player, closed afterwards. What it prints goes to stderr, also as it loads."""
    with private_stdout():
        player = nogo.load_player(spec, game)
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


def result_json(result: SearchResult, rules: Grid) -> dict[str, Any]:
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
