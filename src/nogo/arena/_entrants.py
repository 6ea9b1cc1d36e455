"""The players of a contest: their names and their pickles."""

from __future__ import annotations

import pickle
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from nogo._games import KINDS
from nogo._pickling import for_worker
from nogo._player_calls import move_function, player_name
from nogo.search import PlayerLike
from nogo.specs import load_player, refuse_while_loading

#: A player, a function of the board, or a spec.
Entry: TypeAlias = PlayerLike | str


class Entrant(NamedTuple):
    name: str
    player: Any
    is_ours: bool  # made here, and so closed here

    def pickled(self) -> bytes:
        return for_worker(self.name, self.player)


def enter(entries: Iterable[tuple[str | None, Entry]], game: str) -> list[Entrant]:
    """Entrants with distinct names and distinct players."""
    refuse_while_loading("plays a match")
    entrants: list[Entrant] = []
    for name, entry in entries:
        player: Any = load_player(entry, game) if isinstance(entry, str) else entry
        move_function(player)
        if name is None:
            name = entry if isinstance(entry, str) else _name(player)
        if not plays(player, game):
            raise ValueError(f"{name} does not play {KINDS[game].title}")
        taken = {entrant.name for entrant in entrants}
        options = (name if i == 1 else f"{name} ({i})" for i in range(1, len(taken) + 2))
        entrant = Entrant(next(o for o in options if o not in taken), player, player is not entry)
        # One object on both sides would share its tree and its random stream.
        if hasattr(player, "new_game") and any(other.player is player for other in entrants):
            entrant = Entrant(entrant.name, pickle.loads(entrant.pickled()), True)
        entrants.append(entrant)
    return entrants


def plays(player: object, game: str) -> bool:
    """False only for one of our players, since a user's does not say what it plays."""
    board = KINDS[game].get("Board")
    return getattr(type(player), "_board_type", board) is board


def _name(player: object) -> str:
    """A built-in player's settings are part of its name."""
    is_built_in = type(player).__module__.startswith(("nogo.players", "nogo.gomoku.minimax"))
    return repr(player) if is_built_in else player_name(player)
