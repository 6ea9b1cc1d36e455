"""What an executor runs. Tables outlive a task, so that players and processes are reused."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from time import perf_counter
from typing import Literal, NamedTuple

from nogo.arena._plan import Fixture
from nogo.arena._referee import Outcome, Table
from nogo.arena._remote import Remote
from nogo.arena._seats import RemoteSeat, Seat, unpickled_seat

#: Where the players run: in the executor's worker, together in a child, or each in its own child.
Placement = Literal["here", "together", "apart"]

# An executor does not say when a contest is over, so an idle table closes by itself.
_IDLE_SECONDS = 10


class Job(NamedTuple):
    token: str  # tells one contest from another
    names: tuple[str, ...]
    players: tuple[bytes, ...]
    time: float | None
    move_timeout: float | None


def make_table(job: Job, apart: bool = False, stop: threading.Event | None = None) -> Table:
    event = threading.Event() if stop is None else stop

    def make_seat(index: int) -> Seat | RemoteSeat:
        if apart:
            return RemoteSeat(job.players[index], job.time, job.move_timeout, event)
        return unpickled_seat(job.players[index], job.time, event)

    return Table(job.names, make_seat, event)


class _Kept:
    """A table, for one task at a time."""

    def __init__(self, job: Job, placement: Placement) -> None:
        self.job, self.placement = job, placement
        self.owner = os.getpid()
        self.stop = threading.Event()
        self.timer: threading.Timer | None = None  # while idle
        self._table: Table | Remote | None = None

    def open(self) -> Table | Remote:
        if self._table is None:
            if self.placement == "together":
                self._table = Remote(make_table, self.job, stop=self.stop)
            else:
                self._table = make_table(self.job, self.placement == "apart", self.stop)
        return self._table

    def close(self) -> None:
        if self._table is not None:
            self._table.close()


_lock = threading.Lock()
_kept: list[_Kept] = []


def play(
    job: Job, placement: Placement, fixtures: Sequence[Fixture]
) -> tuple[list[Outcome], float]:
    """The outcomes, and the seconds that they took."""
    kept = _take(job, placement)
    try:
        table = kept.open()
        start = perf_counter()
        outcomes = (
            table.play(fixtures) if isinstance(table, Table) else table.call("play", fixtures)
        )
    except BaseException:
        kept.stop.set()
        raise
    finally:
        _put_back(kept)
    return outcomes, perf_counter() - start


def release(token: str) -> None:
    """Close a contest's idle tables in this process, and stop its busy ones."""
    with _lock:
        tables = [kept for kept in _kept if kept.job.token == token]
        for kept in tables:
            kept.stop.set()
    for kept in tables:
        _expire(kept)


def _take(job: Job, placement: Placement) -> _Kept:
    with _lock:
        for kept in _kept:
            wanted = (kept.job.token, kept.placement, kept.owner)
            if kept.timer is not None and wanted == (job.token, placement, os.getpid()):
                kept.timer.cancel()
                kept.timer = None
                return kept
        _kept.append(kept := _Kept(job, placement))
        return kept


def _put_back(kept: _Kept) -> None:
    with _lock:
        if not kept.stop.is_set():
            kept.timer = threading.Timer(_IDLE_SECONDS, _expire, [kept])
            kept.timer.daemon = True
            kept.timer.start()
            return
        _kept.remove(kept)
    kept.close()


def _expire(kept: _Kept) -> None:
    with _lock:
        if kept.timer is None:
            return
        kept.timer.cancel()
        kept.timer = None
        _kept.remove(kept)
    kept.close()
