"""The players of a contest: their names, their identities for a folder, and their pickles."""

from __future__ import annotations

import hashlib
import inspect
import pickle
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from nogo._pickling import for_worker
from nogo._protocols.player import EnginePlayer
from nogo.errors import EngineError
from nogo.search import PlayerLike, move_function, player_name
from nogo.specs import load_player, source_of

#: A player, a function of the board, or a spec.
Entry: TypeAlias = PlayerLike | str


class Entrant(NamedTuple):
    name: str
    player: Any
    is_ours: bool  # made here, and so closed here

    def pickled(self) -> bytes:
        return for_worker(self.name, self.player)

    def identity(self) -> str:
        """What tells this player from another, or from an edited one, in a later run."""
        player = self.player
        if (source := source_of(player)) is not None:
            return f"{source.name}:{player.__name__} {_digest(source.read_bytes())}"
        if inspect.isroutine(player) or _has_plain_repr(player):
            code = player if inspect.isroutine(player) else type(player)
            return f"{code.__qualname__} {_digest(_text_of(code).encode(errors='replace'))}"
        return re.sub(r" at 0x[0-9A-Fa-f]+", "", repr(player))

    def require_program(self) -> None:
        """A slip in a command should not be scored as a match full of forfeits."""
        if isinstance(self.player, EnginePlayer):
            program = self.player.command[0]
            if not shutil.which(program) and not shutil.which(Path(self.player.cwd or "", program)):
                raise EngineError(f"cannot start {self.name}: there is no program {program}")


def enter(entries: Iterable[tuple[str | None, Entry]]) -> list[Entrant]:
    """Entrants with distinct names and distinct players."""
    entrants: list[Entrant] = []
    for name, entry in entries:
        player: Any = load_player(entry) if isinstance(entry, str) else entry
        move_function(player)
        if name is None:
            name = entry if isinstance(entry, str) else _name(player)
        taken = {entrant.name for entrant in entrants}
        options = (name if i == 1 else f"{name} ({i})" for i in range(1, len(taken) + 2))
        entrant = Entrant(next(o for o in options if o not in taken), player, player is not entry)
        # One object on both sides would share its tree and its random stream.
        if hasattr(player, "new_game") and any(other.player is player for other in entrants):
            entrant = Entrant(entrant.name, pickle.loads(entrant.pickled()), True)
        entrants.append(entrant)
    return entrants


def _has_plain_repr(player: object) -> bool:
    return not any("__repr__" in vars(kind) for kind in type(player).__mro__[:-1])


def _name(player: object) -> str:
    """A built-in player's settings are part of its name."""
    is_built_in = type(player).__module__.startswith("nogo.players")
    return repr(player) if is_built_in else player_name(player)


def _text_of(code: Any) -> str:
    compiled = getattr(code, "__code__", None)
    try:
        # Several lambdas can share a line.
        if code.__name__ != "<lambda>":
            return inspect.getsource(code)
    except (OSError, TypeError):
        pass
    if compiled is None:
        return ""
    constants = [c for c in compiled.co_consts if isinstance(c, int | float | str)]
    return repr((compiled.co_code, compiled.co_names, constants))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
