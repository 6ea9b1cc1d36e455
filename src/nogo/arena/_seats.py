"""A player's place in a game, where whatever it does wrong becomes a loss."""

from __future__ import annotations

import pickle
import random
import traceback
from threading import Event
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nogo._arguments import show
from nogo._board_base import AnyBoard
from nogo._player_calls import move_function, search_function
from nogo._protocols.player import EnginePlayer
from nogo._protocols.process import Hang
from nogo.arena._remote import Died, Remote
from nogo.errors import FormatError, IllegalEngineMoveError, IllegalMoveError, NoGoError, Resign
from nogo.game import Reason
from nogo.primitives import Point

# On top of the limit on a move: to load a player and its imports, start an engine, begin a game.
_LOAD_SECONDS, _START_SECONDS, _NEW_GAME_SECONDS = 120, 15, 5
_MAX_REPORT = 20_000


class Loss(NamedTuple):
    reason: Reason
    report: str | None = None
    move: Point | str | None = None


class Seat:
    """A player in this process."""

    def __init__(self, player: Any, time: float | None, stop: Event | None, closes: bool) -> None:
        self._player, self._closes = player, closes
        self._choose = move_function(player)
        if time is not None and (search := search_function(player)):
            self._choose = lambda board: search(board, time=time, stop=stop).move

    def prepare(self) -> Loss | None:
        """An engine starts off the clock."""
        try:
            if isinstance(self._player, EnginePlayer):
                self._player.start()
        except Exception as error:
            return _loss_by(error)
        return None

    def begin(self, seed: int) -> Loss | None:
        # A plain function has no `new_game`, and draws on these.
        random.seed(seed)
        np.random.seed(seed)
        try:
            if hasattr(self._player, "new_game"):
                self._player.new_game(seed)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return _loss_by(error)
        return None

    def move(self, board: AnyBoard) -> tuple[Point | Loss, float]:
        """A legal move or a loss, and the seconds taken."""
        given, start = board.copy(), perf_counter()
        try:
            move = self._choose(given)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return _loss_by(error), perf_counter() - start
        seconds = perf_counter() - start
        if given.key != board.key:
            return Loss(Reason.ERROR, "It changed the board that it was given."), seconds
        try:
            given.push(move)
        except (IllegalMoveError, FormatError) as error:
            # An evaluation entered as a player returns numbers, which count as actions.
            number = f" It returned {show(move)}." if isinstance(move, int | np.integer) else ""
            return Loss(Reason.ILLEGAL, f"{error}.{number}", _portable(error, move)), seconds
        except Exception:
            return Loss(Reason.ERROR, f"It returned {show(move)}, which is not a move."), seconds
        return given.pop(), seconds

    def close(self) -> None:
        if self._closes and hasattr(self._player, "close"):
            try:
                self._player.close()
            except Exception:
                traceback.print_exc()  # the games stand


def unpickled_seat(player: bytes, time: float | None, stop: Event | None = None) -> Seat:
    return Seat(pickle.loads(player), time, stop, closes=True)


def _loss_by(error: BaseException) -> Loss:
    if isinstance(error, Resign):
        return Loss(Reason.RESIGN)
    if isinstance(error, IllegalEngineMoveError):
        return Loss(Reason.ILLEGAL, str(error), _portable(error, error.move))
    frames = error.__traceback__
    # The calls that lead to the player's code are ours, and tell its author nothing.
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith("nogo."):
        frames = frames.tb_next
    if frames is None and not isinstance(error, NoGoError | TypeError | ValueError):
        frames = error.__traceback__  # not a refusal, and so perhaps our own fault
    lines = traceback.format_exception(type(error), error, frames)
    report = "".join(lines).rstrip()
    if len(report) > _MAX_REPORT:
        report = f"{report[: _MAX_REPORT // 2]}\n...\n{report[-_MAX_REPORT // 2 :]}"
    return Loss(Reason.TIME if isinstance(error, Hang) else Reason.ERROR, report)


def _portable(error: Exception, move: Any) -> Point | str:
    """The move in types that every process has."""
    move = getattr(error, "move", move)
    try:
        return str(move)[:100] if isinstance(move, str) else Point(*map(int, move))
    except (TypeError, ValueError):
        return show(move)


class RemoteSeat:
    """A player in a child process, which serves game after game until it hangs or crashes."""

    def __init__(
        self, player: bytes, time: float | None, timeout: float | None, stop: Event
    ) -> None:
        self._player, self._time, self._timeout, self._stop = player, time, timeout, stop
        self._remote: Remote | None = None

    def prepare(self) -> Loss | None:
        if self._remote is None or not self._remote.alive:
            self.close()
            try:
                self._remote = Remote(
                    unpickled_seat,
                    self._player,
                    self._time,
                    stop=self._stop,
                    timeout=self._limit(_LOAD_SECONDS),
                )
            except (Died, TimeoutError) as error:
                return Loss(Reason.ERROR, f"While loading it, its process {error}")
        loss: Loss | None = self._call("prepare", self._limit(_START_SECONDS))
        return loss

    def begin(self, seed: int) -> Loss | None:
        loss: Loss | None = self._call("begin", self._limit(_NEW_GAME_SECONDS), seed)
        return loss

    def _limit(self, extra: float) -> float | None:
        return None if self._timeout is None else self._timeout + extra

    def move(self, board: AnyBoard) -> tuple[Point | Loss, float]:
        start = perf_counter()
        answer: Loss | tuple[Point | Loss, float] = self._call("move", self._timeout, board)
        return (answer, perf_counter() - start) if isinstance(answer, Loss) else answer

    def _call(self, method: str, timeout: float | None, *arguments: Any) -> Any:
        assert self._remote is not None
        try:
            return self._remote.call(method, *arguments, timeout=timeout)
        except TimeoutError as error:
            return Loss(Reason.TIME, f"It {error}")
        except Died as error:
            return Loss(Reason.ERROR, f"Its process {error}")

    def close(self) -> None:
        if self._remote is not None:
            self._remote.close()
