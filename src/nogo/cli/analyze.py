"""Show the best moves in a position."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from nogo import Board, Color, MCTSPlayer, NoGoError, SearchResult, diagram
from nogo._arguments import integer
from nogo.cli._common import figures, result_json, value_text

# The longest diagram in the widest encoding, and its byte order mark.
_MAX_BYTES = 4 * diagram.MAX_LENGTH + 4


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", help="a diagram, or - for standard input")
    add("--turn", type=str.lower, choices=["black", "white", "b", "w"], help="the side to move")
    add("--time", type=float, help="seconds to search (default 1, unless --simulations is given)")
    add("--simulations", type=int, help="simulations to run")
    add("--threads", type=int, default=1, help="threads to search on (default 1)")
    add("--seed", type=int, help="with --simulations and one thread, repeats a result")
    add("--top", type=int, default=5, help="moves to list (default 5)")
    add("--svg", type=Path, metavar="OUT", help="write a heat map of each move's share of visits")
    add("--json", action="store_true", help="print the result as one JSON object")


def run(options: argparse.Namespace) -> None:
    top = integer("--top", options.top, 1)
    player = MCTSPlayer(
        time=options.time,
        simulations=options.simulations,
        threads=options.threads,
        seed=options.seed,
    )
    turn = options.turn and (Color.BLACK if options.turn.startswith("b") else Color.WHITE)
    board = _read(options.file, turn)
    if (
        options.file != "-"
        and options.svg
        and options.svg.exists()
        and options.svg.samefile(options.file)
    ):
        raise ValueError(f"--svg would overwrite {options.file}")

    result = None if board.is_over() else player.search(board)
    if options.json:
        position = {"rows": board.diagram().split(), "turn": board.turn.name.lower()}
        over: dict[str, object] = {
            "move": None,
            "winner": board.turn.other.name.lower(),
            "pv": [],
            "candidates": [],
        }
        print(json.dumps(position | (over if result is None else result_json(result, board.rules))))
    else:
        print(board)
        if result is not None:
            _print_result(board, result, top)
    if options.svg:
        options.svg.write_text(_heat_map(board, result), encoding="utf-8")


def _read(name: str, turn: Color | None) -> Board:
    if name == "-":
        data = sys.stdin.buffer.read(_MAX_BYTES + 1)
    else:
        with Path(name).open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise ValueError(f"{name}: too large for a diagram")
    try:
        return Board.from_diagram(diagram.decode(data), turn)
    except NoGoError as error:
        raise ValueError(f"{name}: {error}") from None


def _print_result(board: Board, result: SearchResult, top: int) -> None:
    vertex = board.rules.vertex
    print(f"\nBest move {vertex(result.move)}: {figures(result)}")
    print(f"Main line: {' '.join(map(vertex, result.pv))}\n")
    print(f"{'move':<6}{'value':>7}{'visits':>12}")
    for move, value, visits in result.candidates[:top]:
        print(f"{vertex(move):<6}{value_text(value):>7}{visits:>12,}")


def _heat_map(board: Board, result: SearchResult | None) -> str:
    if result is None:
        return board.svg()
    total = sum(candidate.visits for candidate in result.candidates)
    # A proof ends the search, so visits no longer say which move is best.
    if result.winner is board.turn or not total:
        shares = {result.move: 100.0}
    else:
        shares = {move: 100 * visits / total for move, _, visits in result.candidates}
    return board.svg(heatmap=shares, title="Each move's share of the search, in per cent")
