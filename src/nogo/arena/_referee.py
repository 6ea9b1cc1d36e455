"""Plays fixtures between seats."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from threading import Event
from typing import Any, NamedTuple

from nogo._board_base import AnyBoard
from nogo.arena._plan import Fixture
from nogo.arena._seats import Loss, RemoteSeat, Seat
from nogo.errors import StoppedError
from nogo.game import Game
from nogo.primitives import Color


class Timing(NamedTuple):
    """One side's thinking."""

    moves: int = 0
    seconds: float = 0.0
    longest: float = 0.0

    def plus(self, other: Timing) -> Timing:
        longest = max(self.longest, other.longest)
        return Timing(self.moves + other.moves, self.seconds + other.seconds, longest)


class Outcome(NamedTuple):
    number: int
    game: Game
    black: Timing
    white: Timing


class Table:
    """Where games are played one after another. A seat is made when it is first needed."""

    def __init__(
        self, names: Sequence[str], make_seat: Callable[[int], Seat | RemoteSeat], stop: Event
    ) -> None:
        self._names, self._make_seat, self._stop = names, make_seat, stop
        self._seats: dict[int, Seat | RemoteSeat] = {}

    def play(self, fixtures: Sequence[Fixture]) -> list[Outcome]:
        """Raises `StoppedError` after `stop`."""
        return [self._play(fixture) for fixture in fixtures]

    def _play(self, fixture: Fixture) -> Outcome:
        for index in {fixture.black, fixture.white} - self._seats.keys():
            self._seats[index] = self._make_seat(index)
        board = fixture.opening.copy()
        seats = self._seats[fixture.black], self._seats[fixture.white]
        times: tuple[list[float], list[float]] = ([], [])
        ending = self._begin(seats, fixture.seed) or self._moves(seats, board, times)
        if self._stop.is_set():
            raise StoppedError("stopped")

        details: dict[str, Any] = {}
        names = self._names[fixture.black], self._names[fixture.white]
        if ending is not None:
            loser, (reason, report, move) = ending
            details = {"winner": loser.other, "reason": reason, "losing_move": move}
            if report is not None:
                details["comment"] = f"{names[loser is Color.WHITE]} forfeits. {report}"
        info = {"RO": str(fixture.number + 1)}
        game = Game.from_board(board, black=names[0], white=names[1], info=info, **details)
        black, white = (Timing(len(side), sum(side), max(side, default=0.0)) for side in times)
        return Outcome(fixture.number, game, black, white)

    def _begin(self, seats: Sequence[Seat | RemoteSeat], seed: int) -> tuple[Color, Loss] | None:
        for color, seat, own in zip(Color, seats, (seed, seed >> 32), strict=True):
            if loss := seat.prepare() or seat.begin(own % 2**31):
                return color, loss
        return None

    def _moves(
        self, seats: Sequence[Seat | RemoteSeat], board: AnyBoard, times: Sequence[list[float]]
    ) -> tuple[Color, Loss] | None:
        is_stopped, white = self._stop.is_set, Color.WHITE
        while not board.is_over() and not is_stopped():
            side = board.turn is white
            answer, seconds = seats[side].move(board)
            times[side].append(seconds)
            if isinstance(answer, Loss):
                return board.turn, answer
            board.push(answer)
        return None

    def close(self) -> None:
        with ExitStack() as stack:
            while self._seats:
                stack.callback(self._seats.popitem()[1].close)
