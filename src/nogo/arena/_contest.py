"""What matches and tournaments share: checked settings, the folder, and pairs of games in order."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain
from random import SystemRandom
from threading import Event
from typing import Any

from nogo import _arguments as check
from nogo._files import PathLike, as_path
from nogo._grid import Grid
from nogo._protocols.player import require_program
from nogo.arena._entrants import Entrant
from nogo.arena._folder import Folder
from nogo.arena._identity import identity
from nogo.arena._plan import Plan
from nogo.arena._referee import Outcome
from nogo.arena._scheduler import outcomes
from nogo.game import Game


class Contest:
    """The arguments are those of `match`, with `rules` and `starts` from `read_openings`."""

    def __init__(
        self,
        entrants: list[Entrant],
        pairings: Sequence[tuple[int, int]],
        *,
        games: int,
        rules: Grid,
        seed: int | None,
        time: float | None,
        starts: int | tuple[Game, ...],
        workers: int,
        executor: Executor | None,
        move_timeout: float | None,
        out: PathLike | None,
        stop: Event | None,
    ) -> None:
        rounds = (check.integer("games", games, 1) + 1) // 2
        self._seed = None if seed is None else check.integer("seed", seed)
        self._time = None if time is None else check.finite("time", time, 0)
        self._workers = check.integer("workers", workers, 1, 1024)
        executor = check.optional_executor(executor)
        if move_timeout is not None:
            move_timeout = check.finite("move_timeout", move_timeout, 0)
            if move_timeout <= (self._time or 0):
                raise ValueError(f"move_timeout must be more than {self._time or 0:g} s")
        check.optional_event(stop)
        for entrant in entrants if executor is None else ():
            require_program(entrant.player)
        self._entrants, self._executor, self._move_timeout = entrants, executor, move_timeout
        self._out = None if out is None else as_path(out, "out")
        self._stop = Event() if stop is None else stop
        fresh_seed = SystemRandom().getrandbits(31) if self._seed is None else self._seed
        self.plan = Plan(tuple(pairings), rounds, rules, fresh_seed, starts)

    def pairs(self, **settings: Any) -> Generator[tuple[Outcome, Outcome]]:
        """In the order of their numbers, so that a stopping rule does not favour quick games.

        `settings` are further ones for the folder to compare.
        """
        with ExitStack() as stack:
            folder, stored = None, []
            if self._out is not None:
                folder = Folder(self._out, self._settings() | settings, self.plan.seed)
                stack.callback(folder.close)
                self.plan = replace(self.plan, seed=folder.seed)
                stored = [*folder.finished(self.plan.games)]
            plan, known = self.plan, {outcome.number for outcome in stored}
            fixtures = (plan.fixture(n) for n in range(plan.games) if n not in known)
            limits = self._time, self._move_timeout
            played = outcomes(
                fixtures, self._entrants, *limits, self._workers, self._executor, self._stop
            )
            waiting: dict[int, Outcome] = {}
            first = 0
            for outcome in chain(stored, stack.enter_context(closing(played))):
                if folder is not None and outcome.number not in known:
                    folder.add(outcome)
                waiting[outcome.number] = outcome
                while first in waiting and first + 1 in waiting:
                    yield waiting.pop(first), waiting.pop(first + 1)
                    first += 2

    def _settings(self) -> dict[str, Any]:
        plan = self.plan
        return {
            "players": [identity(entrant.player) for entrant in self._entrants],
            "names": [entrant.name for entrant in self._entrants],
            "pairings": plan.pairings,
            "games": 2 * plan.rounds,
            "rules": repr(plan.rules),
            "seed": self._seed,
            "openings": plan.describe_openings(),
            "time": self._time,
            "move_timeout": self._move_timeout,
        }
