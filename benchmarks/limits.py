"""How closely time limits are kept, and how soon `stop` and Ctrl-C take effect."""

from __future__ import annotations

import contextlib
import math
import signal
import statistics
import threading
from collections.abc import Callable
from time import perf_counter

import nogo
from nogo import Board, MCTSPlayer, Minimax


def overruns(player: MCTSPlayer | Minimax, size: int, seconds: float) -> list[float]:
    """Through a game's first 60 moves, so that keeping the tree is counted."""
    board, late = Board(size), []
    while len(board.moves) < 60:
        start = perf_counter()
        move = player.search(board, time=seconds).move
        late.append(max(perf_counter() - start - seconds, 0))
        board.push(move)
    return late


def delay(call: Callable[[threading.Event], object], ctrl_c: bool, wait: float) -> float:
    stop, sent = threading.Event(), []

    def send() -> None:
        sent.append(perf_counter())
        signal.raise_signal(signal.SIGINT) if ctrl_c else stop.set()

    threading.Timer(wait, send).start()
    with contextlib.suppress(KeyboardInterrupt, nogo.StoppedError):
        call(stop)
    return perf_counter() - sent[0]


def show(name: str, seconds: list[float]) -> None:
    print(f"| {name} | {1000 * statistics.median(seconds):.1f} | {1000 * max(seconds):.1f} |")


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print("| Delay | Median, ms | Worst, ms |\n|---|---|---|")
    for player in (MCTSPlayer(), MCTSPlayer(threads=2), Minimax()):
        cases = ((9, 0.005), (9, 0.2), (19, 0.05))
        show(f"past the time limit, {player}", [t for c in cases for t in overruns(player, *c)])
    calls: dict[str, Callable[[threading.Event], object]] = {
        "MCTSPlayer": lambda stop: MCTSPlayer(time=math.inf, threads=2).search(Board(), stop=stop),
        "Minimax": lambda stop: Minimax(depth=99).search(Board(), stop=stop),
        "perft": lambda stop: nogo.perft(Board(19), 9, stop=stop),
        "playouts": lambda stop: nogo.playouts(Board(19), 10**12, threads=2, stop=stop),
    }
    for name, call in calls.items():
        show(
            f"after stop or Ctrl-C, {name}", [delay(call, i % 2 > 0, i / 23) for i in range(1, 17)]
        )


if __name__ == "__main__":
    main()
