"""Gets fixtures played: in this thread, in worker processes, or on an executor."""

from __future__ import annotations

import contextlib
import os
import random
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event

import numpy as np

from nogo._executors import take_finished
from nogo._protocols.player import EnginePlayer
from nogo.arena import _worker
from nogo.arena._entrants import Entrant
from nogo.arena._plan import Fixture
from nogo.arena._referee import Outcome, Table
from nogo.arena._seats import Seat
from nogo.arena._worker import Job, Placement
from nogo.errors import StoppedError

# Quick games travel in batches of about this long.
_TASK_SECONDS = 0.1
_MAX_BATCH = 200
# Tasks to keep on an executor that does not say how many workers it has.
_BLIND_WINDOW = 256


def outcomes(
    fixtures: Iterator[Fixture],
    entrants: list[Entrant],
    time: float | None,
    move_timeout: float | None,
    workers: int,
    executor: Executor | None,
    stop: Event,
) -> Generator[Outcome]:
    """Each game as it ends, until all are played, `stop` is set or this generator is closed."""
    names = tuple(entrant.name for entrant in entrants)
    with contextlib.ExitStack() as stack:
        # Seats seed the global generators, which are the caller's.
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        if executor is None and workers == 1 and move_timeout is None:
            table = Table(names, lambda index: _seat(entrants[index], time, stop), stop)
            with contextlib.closing(table), contextlib.suppress(StoppedError):
                for fixture in fixtures:
                    yield from table.play([fixture])
            return

        players = tuple(entrant.pickled() for entrant in entrants)
        job = Job(os.urandom(16).hex(), names, players, time, move_timeout)
        placement: Placement = "here"
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(workers, "nogo-arena"))
            placement = "together"
        placement = placement if move_timeout is None else "apart"
        yield from _spread(fixtures, job, placement, executor, workers, stop)


def _seat(entrant: Entrant, time: float | None, stop: Event) -> Seat:
    closes = entrant.is_ours or isinstance(entrant.player, EnginePlayer)
    return Seat(entrant.player, time, stop, closes)


def _spread(
    fixtures: Iterator[Fixture],
    job: Job,
    placement: Placement,
    executor: Executor,
    workers: int,
    stop: Event,
) -> Iterator[Outcome]:
    capacity = getattr(executor, "_max_workers", None)
    window = 2 * capacity if isinstance(capacity, int) else max(2 * workers, _BLIND_WINDOW)
    # Each task's fixtures, and how often they have failed.
    pending: dict[Future[tuple[list[Outcome], float]], tuple[list[Fixture], int]] = {}
    played, seconds = 0, 0.0
    try:
        while not stop.is_set():
            size = min(int(_TASK_SECONDS * played / (seconds or 1)), played, _MAX_BATCH) or 1
            while len(pending) < window and (batch := [*islice(fixtures, size)]):
                pending[executor.submit(_worker.play, job, placement, batch)] = batch, 0
            if not pending:
                return
            for future, (batch, failures) in take_finished(pending):
                try:
                    finished, taken = future.result()
                except Exception:
                    if failures == 2:
                        raise
                    # Its worker died. Each game is tried alone, and then with a process for each
                    # player, so that the one to blame loses.
                    retry: Placement = "apart" if failures else placement
                    for fixture in batch:
                        task = executor.submit(_worker.play, job, retry, [fixture])
                        pending[task] = [fixture], failures + 1
                    continue
                played, seconds = played + len(finished), seconds + taken
                yield from finished
    finally:
        for future in pending:
            future.cancel()
        _worker.release(job.token)
        if isinstance(executor, ThreadPoolExecutor):
            # A task that was just starting has missed that. A player that never returns is left.
            for _ in range(20):
                if wait([f for f in pending if not f.cancelled()], 0.05).not_done:
                    _worker.release(job.token)
