"""Find who wins a position with perfect play."""

from __future__ import annotations

import argparse
import json
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import nogo
from nogo import Board
from nogo.cli._cluster import cluster
from nogo.cli._output import progress_bar
from nogo.cli._records import add_record_options, board_at, read_game
from nogo.cli._rules import SIZE, add_rules_options, rules_from, size

__all__: list[str] = []

_IN_ASCII = str.maketrans({"↑": "^", "↓": "v", "⇑": "^^", "⇓": "vv", "±": "+-"})


def configure(parser: argparse.ArgumentParser) -> None:
    add_record_options(parser, "an empty board such as 5x4, or ")
    add_rules_options(parser, with_size=False)
    parser.set_defaults(game="nogo", size=None)
    add = parser.add_argument
    add("--ply", type=int, help="the position after so many moves; negative, from the end")
    add("--moves", default="", metavar="VERTICES", help="play these first, such as C3,B2")
    add("--all-moves", action="store_true", help="find every winning move")
    add("--regions", action="store_true", help="print the independent regions and their values")
    add("--max-points", type=int, help="in a region that gets a value (default 12)")
    add("--time", type=float, help="give up after so many seconds")
    add("--threads", type=int, default=1, help="threads to search on (default 1)")
    add("--memory", type=float, default=2048, metavar="MB", help="for the tables (default 2048)")
    add("--seed", type=int, help="try the moves in another order")
    add("--scheduler", metavar="ADDRESS", help="search on this Dask cluster")
    add("--checkpoint", type=Path, metavar="FILE", help="keep the work; the same command resumes")
    add("--proof", type=Path, metavar="FILE", help="write the winning strategy, for `nogo verify`")
    add("--json", action="store_true", help="print the result as one JSON object")


def run(options: argparse.Namespace) -> int:
    board = _position(options)
    if options.regions:
        return _run_regions(board, options)
    if options.max_points is not None:
        raise ValueError("--max-points is for --regions")
    with ExitStack() as stack:
        notes = stack.enter_context(warnings.catch_warnings(record=True))
        executor = options.scheduler and stack.enter_context(cluster(options.scheduler))
        interrupted = stack.enter_context(_interrupts())
        solution = nogo.solve(
            board,
            time=options.time,
            threads=options.threads,
            max_memory_mb=options.memory,
            all_moves=options.all_moves,
            executor=executor,
            checkpoint=options.checkpoint,
            proof=options.proof,
            seed=options.seed,
            stop=interrupted,
            progress=stack.enter_context(_progress(board)),
        )
    print(_json(board, solution) if options.json else _text(board, solution, options.all_moves))
    if options.proof and not solution.proof:
        print(notes[-1].message if notes else "no proof was written", file=sys.stderr)
    if options.checkpoint and solution.trying is not None:
        print("The same command goes on from here.", file=sys.stderr)
    return 130 if interrupted.is_set() else 1 if options.proof and not solution.proof else 0


def _run_regions(board: Board, options: argparse.Namespace) -> int:
    unused = dict.fromkeys(["seed", "scheduler", "checkpoint", "proof"])
    for name, default in {"all_moves": False, "threads": 1, **unused}.items():
        if vars(options)[name] != default:
            raise ValueError(f"--{name.replace('_', '-')} is for a search, not for --regions")
    limit = {} if options.max_points is None else {"max_points": options.max_points}
    with _interrupts() as interrupted:
        regions = nogo.solver.regions(
            board, time=options.time, max_memory_mb=options.memory, stop=interrupted, **limit
        )
    rows = [([*map(board.rules.vertex, region.points)], region.value) for region in regions]
    if options.json:
        listed = [{"points": points, "value": value and str(value)} for points, value in rows]
        print(json.dumps({"rows": board.diagram().split(), "regions": listed}))
    else:
        print(f"{board}\n\n{'Black is Left.' if rows else 'No point is left to play.'}")
        for points, value in rows:
            print(f"{' '.join(points)}: {_printable(str(value or 'unknown'))}")
    return 130 if interrupted.is_set() else 0


def _printable(value: str) -> str:
    try:
        value.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return value.translate(_IN_ASCII)
    return value


def _position(options: argparse.Namespace) -> Board:
    if SIZE.fullmatch(options.file):
        if any(vars(options)[name] is not None for name in ("ply", "number", "size", "encoding")):
            raise ValueError("--ply, --number, --encoding and --size are for a file")
        options.size = size(options.file)
        board = Board(rules_from(options))
        if options.turn and options.turn.startswith("w"):
            board = board._with_turn(nogo.Color.WHITE)
    else:
        board = board_at(read_game(options), options.ply)
    for move in options.moves.replace(",", " ").split():
        board.push(move)
    return board


@contextmanager
def _interrupts() -> Iterator[threading.Event]:
    """Ctrl-C or SIGTERM sets the event, so that the run ends with its figures."""
    event = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield event
        return
    kinds = signal.SIGINT, signal.SIGTERM
    previous = [signal.signal(kind, lambda *_: event.set()) for kind in kinds]
    try:
        yield event
    finally:
        for kind, handler in zip(kinds, previous, strict=True):
            signal.signal(kind, handler)


@contextmanager
def _progress(board: Board) -> Iterator[Callable[[nogo.Solution], None]]:
    first: dict[str, nogo.Solution] = {}
    with progress_bar(None, " nodes") as bar:

        def show(solution: nogo.Solution) -> None:
            if solution.trying is not None:
                move = board.rules.vertex(solution.trying)
                text = f"{move}: {solution.refuted:.1%} of answers refuted"
                if (left := _seconds_left(first.setdefault(move, solution), solution)) is not None:
                    text += f", about {bar.format_interval(left)} to go"
                bar.set_postfix_str(text, False)
            bar.update(solution.nodes - bar.n)

        yield show


def _seconds_left(first: nogo.Solution, now: nogo.Solution) -> float | None:
    """If the move that both were trying wins, at the pace between them."""
    # Later answers find most of their proofs in the tables. The power fits 7x4, 10x3 and 6x5.
    before, left = (1 - first.refuted) ** 2, (1 - now.refuted) ** 2
    return (now.seconds - first.seconds) * left / (before - left) if before - left >= 0.03 else None


def _text(board: Board, solution: nogo.Solution, all_moves: bool) -> str:
    vertex = board.rules.vertex
    verdict = (
        "Winner unknown" if solution.winner is None else f"{solution.winner.name.title()} wins"
    )
    if solution.move is not None:
        verdict += f", by {' or '.join(map(vertex, solution.winning_moves or [solution.move]))}"
        if all_moves and solution.winning_moves is None:
            verdict += " and perhaps by other moves"
    if solution.trying is not None:
        trying = f"{solution.refuted:.0%} of the answers to {vertex(solution.trying)} are refuted"
        verdict += f"; {trying}"
    return f"{board}\n\n{verdict}. {solution.nodes:,} nodes in {solution.seconds:.2f} s."


def _json(board: Board, solution: nogo.Solution) -> str:
    vertex, moves = board.rules.vertex, solution.winning_moves
    return json.dumps(
        {
            "rows": board.diagram().split(),
            "turn": board.turn.name.lower(),
            "winner": solution.winner and solution.winner.name.lower(),
            "move": solution.move and vertex(solution.move),
            "winning_moves": None if moves is None else [*map(vertex, moves)],
            "nodes": solution.nodes,
            "seconds": solution.seconds,
        }
    )
