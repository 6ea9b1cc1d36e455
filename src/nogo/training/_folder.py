"""A training run on disk. A generation counts once run.json names it, which is written last."""

from __future__ import annotations

import json
import secrets
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

from nogo._engine.network import weights_file
from nogo._support.arguments import integer, show
from nogo._support.files import exclusive, read_limited, remove_spares, write_atomically
from nogo.board import Board
from nogo.errors import FormatError
from nogo.pickles import Versioned
from nogo.rules import Rules
from nogo.training._game_files import GameFiles

_VERSION = 2
# Version 1 does not say whether a run began from the built-in network, whose checksum was this.
_FIRST_BUILT_IN = 0x65B79658
# A network plays the next games unless its wins were fewer than this share of its losses.
_FIT_TO_PLAY = 0.8
MOST_GENERATIONS = 9999
MOST_GAMES = MOST_SIMULATIONS = 10**6
_MOST_RULES = 10_000
# Of run.json, with the most generations and rules.
_MOST_BYTES, _MOST_VALUES = 2**24, 160_000

Start: TypeAlias = Literal["learned", "playouts"] | Path


@dataclass(frozen=True)
class Generation(Versioned):
    """One round of self-play, fitting and a match.

    Attributes:
        number: Which generation it is, from 1.
        layers: The depth of its network.
        games: The number of self-play games.
        positions: The number to learn from, in them and in their drills.
        simulations: The simulations for a full search in them.
        value_loss: The value's cross-entropy, over the last tenth of the fitting.
        policy_loss: The same for the policy.
        wins: The games won in its match against the best so far.
        losses: The games lost in it.
        seconds: The time that it took, since the last resumption.
        promoted: Whether its match showed it to be stronger, so that it became the best.
    """

    number: int
    layers: int
    games: int
    positions: int
    simulations: int
    value_loss: float
    policy_loss: float
    wins: int
    losses: int
    seconds: float
    promoted: bool = False

    def _set_state(self, state: dict[str, Any]) -> None:
        super()._set_state(_with_promotion(state))


def _with_promotion(record: dict[str, Any]) -> dict[str, Any]:
    """In version 1, winning the match was enough."""
    return {"promoted": record["wins"] > record["losses"]} | record


@contextmanager
def opened(
    path: Path, seed: int | None, rules: list[Rules] | None, start: Start | None
) -> Iterator[Folder]:
    """Begins or resumes the run in a folder, and locks it. `rules` replace the run's own."""
    first = None
    if not (path / "run.json").exists():
        first = _starting_weights(start or "learned")
        path.mkdir(parents=True, exist_ok=True)
        _require_empty(path)
    with exclusive(path / ".lock", path):
        folder = Folder(path.resolve())
        # Asked again, since another run may have begun it before the lock was ours.
        if not (path / "run.json").exists():
            drawn = secrets.randbits(32) if seed is None else seed
            folder.begin(drawn, rules or [Rules()], first, start in (None, "learned"))
        folder.read()
        if seed not in (None, folder.seed):
            raise ValueError(f"{path} was made with seed {folder.seed}, not {seed}")
        if start is not None and not folder.may_come_from(start):
            raise ValueError(
                f"{path} did not start from {start}: leave start out to go on, or give a new folder"
            )
        folder.mend()
        if rules is not None and rules != folder.rules:
            folder.rules = rules
            folder.write()
        yield folder


def _starting_weights(start: Start) -> bytes | None:
    if isinstance(start, Path):
        return weights_file.read(start)
    return weights_file.built_in() if start == "learned" else None


def _require_empty(path: Path) -> None:
    """Hidden files may be there, but for a `.start` that is not a killed run's."""
    for entry in path.iterdir():
        if not entry.name.startswith(".") or (entry.name == ".start" and not sound_weights(entry)):
            raise ValueError(f"{path} holds other files, and no run.json: give a new folder")


def sound_weights(file: Path) -> bytes | None:
    """A weights file's contents, or None if it is missing or damaged."""
    with suppress(FileNotFoundError, FormatError):
        return weights_file.read(file)
    return None


class Folder:
    seed: int
    rules: list[Rules]
    generations: list[Generation]
    from_playouts: bool
    is_young: bool  # its network was once fitted from nothing
    _from_built_in: bool

    def __init__(self, path: Path) -> None:
        self._path = path
        self._waiting = path / ".start"  # hidden until run.json is there, so the folder stays new
        self._best_copy = path / "best.weights"
        self.games = GameFiles(path / "games")

    def begin(self, seed: int, rules: list[Rules], start: bytes | None, is_built_in: bool) -> None:
        self.seed, self.rules, self.generations = seed, rules, []
        self.from_playouts, self._from_built_in = start is None, is_built_in
        self.is_young = self.from_playouts
        self._waiting.unlink(missing_ok=True)
        if start is not None:
            write_atomically(self._waiting, start)
        self.write()

    def write(self) -> None:
        run = {
            "version": _VERSION,
            "seed": self.seed,
            "rules": [str(Board(rules)) for rules in self.rules],
            "from_playouts": self.from_playouts,
            "from_built_in": self._from_built_in,
            "young": self.is_young,
            "generations": [*map(asdict, self.generations)],
        }
        write_atomically(self._path / "run.json", f"{json.dumps(run, indent=2)}\n".encode())

    def read(self) -> None:
        file = self._path / "run.json"
        try:
            with file.open("rb") as stream:
                data = read_limited(stream, _MOST_BYTES)
            # Counted first, since a JSON value takes many times its bytes in memory.
            if sum(map(data.count, (b",", b"[", b"{"))) > _MOST_VALUES:
                raise ValueError(f"too large: the limit is {_MOST_VALUES:,} values")
            run = json.loads(data)
            if run["version"] in (1, _VERSION):
                self.seed, self.from_playouts = int(run["seed"]), bool(run["from_playouts"])
                self.is_young = bool(run.get("young", self.from_playouts))
                self._from_built_in = bool(
                    self._has_first_built_in() if run["version"] == 1 else run["from_built_in"]
                )
                self.rules = playable(map(cache(_rules_of), run["rules"]))
                self.generations = [*map(_generation, run["generations"])]
                if any(each.number != n for n, each in enumerate(self.generations, 1)):
                    raise ValueError("a generation is missing")
                for each in self.generations:
                    integer("layers", each.layers, 0, weights_file.MOST_LAYERS)
                    integer("games", each.games, 1, MOST_GAMES)
                    integer("simulations", each.simulations, 2, MOST_SIMULATIONS)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            way_out = f"start a new folder from {self._best_copy}"
            raise FormatError(f"{file} is damaged ({error}): {way_out}") from None
        if run["version"] not in (1, _VERSION):
            raise FormatError(f"{file} is in format {show(run['version'])}: upgrade nogo")

    def _has_first_built_in(self) -> bool:
        start = sound_weights(self.weights_file(0)) or sound_weights(self._waiting)
        return start is None or weights_file.checksum(start) == _FIRST_BUILT_IN

    def may_come_from(self, start: Start) -> bool:
        """False if the run began otherwise. A file that has gone since cannot say so."""
        if self.from_playouts or start == "playouts":
            return self.from_playouts and start == "playouts"
        if start == "learned" and self._from_built_in:
            return True
        given = sound_weights(start) if isinstance(start, Path) else weights_file.built_in()
        kept = sound_weights(self.weights_file(0))
        return given is None or kept is None or given == kept

    def mend(self) -> None:
        """Finishes what a killed run left half done, and restores the best network's two files."""
        remove_spares(self._path)
        self.games.prepare()
        if self._waiting.exists():
            self._waiting.replace(self.weights_file(0))
        best = self.best_file()
        if best and not sound_weights(best) and (copy := sound_weights(self._best_copy)):
            message = f"{best} cannot be read: restoring it from {self._best_copy.name}"
            warnings.warn(message, stacklevel=5)
            write_atomically(best, copy)
        self._tidy()

    def best_file(self) -> Path | None:
        """The best network so far. None while that is the playouts."""
        return self._latest(each for each in self.generations if each.promoted)

    def player_file(self, number: int) -> Path | None:
        """The network for a generation's games: the latest before it that was not clearly worse.

        One generation's gain is too small for a match to show, and waiting for that would lose it.
        """
        earlier = self.generations[: number - 1]
        return self._latest(each for each in earlier if each.wins >= _FIT_TO_PLAY * each.losses)

    def _latest(self, generations: Iterable[Generation]) -> Path | None:
        number = max((each.number for each in generations), default=0)
        return None if self.from_playouts and not number else self.weights_file(number)

    def learner_file(self) -> Path:
        return self._path / f"{len(self.generations):04}.learner"

    def add_weights(self, number: int, weights: bytes) -> Path:
        write_atomically(self.weights_file(number), weights)
        return self.weights_file(number)

    def weights_file(self, number: int) -> Path:
        return self._path / f"{number:04}.weights"

    def finish(self, generation: Generation, learner: bytes) -> None:
        self.generations.append(generation)
        write_atomically(self.learner_file(), learner)
        self.write()
        self._tidy()

    def _tidy(self) -> None:
        if (best := self.best_file()) is not None:
            write_atomically(self._best_copy, weights_file.read(best))
        (self._path / f"{len(self.generations) - 1:04}.learner").unlink(missing_ok=True)


def playable(several: Iterable[Rules | int]) -> list[Rules]:
    mix: list[Rules] = []
    for board in map(Board, several):
        if board.is_over():
            raise ValueError("rules must give boards that have a legal move")
        if len(mix) == _MOST_RULES:
            raise ValueError(f"rules must give at most {_MOST_RULES:,} boards")
        mix.append(board.rules)
    if not mix:
        raise ValueError("rules must give at least one board")
    return mix


def _rules_of(diagram: str) -> Rules:
    return Board.from_diagram(diagram).rules


def _generation(record: dict[str, float]) -> Generation:
    kinds, record = {"int": int, "float": float, "bool": bool}, _with_promotion(record)
    return Generation(*(kinds[str(each.type)](record[each.name]) for each in fields(Generation)))
