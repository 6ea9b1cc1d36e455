"""Runs a plan's jobs on an executor."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic

from nogo._executors import take_finished, worker_count
from nogo.board import Board
from nogo.primitives import Point
from nogo.solver._plan import Node, Plan, Settings
from nogo.solver._solver import Solver

# A job cannot be called back from another process, so it must be short.
_JOB_SECONDS = 5
# A worker keeps its tables from one job to the next, unless none comes for this long.
_IDLE_SECONDS = 10
# Counting the workers of a cluster is a request to its scheduler.
_COUNT_SECONDS = 1

Answer = tuple[bool | None, Point | None, int]

_idle: dict[Solver, tuple[Settings, threading.Timer]] = {}
_lock = threading.Lock()


def _drop(solver: Solver) -> None:
    with _lock:
        _idle.pop(solver, None)


@contextmanager
def _borrowed(settings: Settings) -> Iterator[Solver]:
    with _lock:
        solver = next((each for each, (kind, _) in _idle.items() if kind == settings), None)
        if solver is not None:
            _idle.pop(solver)[1].cancel()
    solver = solver or settings.solver()
    yield solver
    timer = threading.Timer(_IDLE_SECONDS, _drop, [solver])
    timer.daemon = True
    with _lock:
        _idle[solver] = settings, timer
    timer.start()


def _work(
    root: Board, board: Board, settings: Settings, nodes: int, stop: threading.Event | None
) -> Answer:
    with _borrowed(settings) as solver:
        before = solver.nodes
        solver.focus(root)
        wins, move = solver.decide(board, _JOB_SECONDS, stop, nodes)
        return wins, move, solver.nodes - before


def spread(
    plan: Plan, executor: Executor, settings: Settings, budget: Callable[[], int]
) -> Generator[int]:
    """Yields the nodes just searched, often, until the plan is done or this is closed."""
    ended = threading.Event() if isinstance(executor, ThreadPoolExecutor) else None
    pending: dict[Future[Answer], Node] = {}
    next_count = monotonic()
    try:
        while wanted := [*plan.open_leaves()]:
            if monotonic() >= next_count:
                workers, next_count = worker_count(executor), monotonic() + _COUNT_SECONDS
            for future, node in [*pending.items()]:
                if node not in wanted and future.cancel():
                    del pending[future]
            room = workers + 1 - len(pending)
            for node in [node for node in wanted if node not in pending.values()][: max(room, 0)]:
                job = plan.root.board, node.board, settings, budget(), ended
                pending[executor.submit(_work, *job)] = node
            searched = 0
            for future, node in take_finished(pending):
                wins, move, nodes = future.result()
                searched += nodes
                plan.report(node, wins, move)
            yield searched
    finally:
        if ended is not None:
            ended.set()
        for future in pending:
            future.cancel()
