"""What a player is, and what a search returns."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

from nogo._arguments import show
from nogo.primitives import Color, MoveLike, Point

__all__ = [
    "Candidate",
    "Player",
    "PlayerLike",
    "SearchResult",
    "move_function",
    "player_name",
    "search_function",
]


@runtime_checkable
class Player(Protocol):
    """Anything that chooses moves. `choose_move` may raise `Resign`.

    These methods are optional, and used when present:

    - `search(board, *, time, stop)`, returning a `SearchResult`, so that a clock can be kept;
    - `new_game(seed)`, to clear what was kept. A seed of None keeps the random stream going;
    - `close()`, to release what the player holds.
    """

    def choose_move(self, board: Any, /) -> MoveLike: ...


#: Wherever a player is taken, a plain function of the board will do.
PlayerLike: TypeAlias = Player | Callable[[Any], MoveLike]


def move_function(player: PlayerLike) -> Callable[[Any], MoveLike]:
    """The function that gives a player's move."""
    if isinstance(player, type):
        raise TypeError(f"{player.__name__} is a class: a player is made by {player.__name__}()")
    function = getattr(player, "choose_move", player)
    if not callable(function):
        raise TypeError(f"a player has choose_move or is a function, unlike {show(player)}")
    return function


def search_function(player: object) -> Callable[..., SearchResult] | None:
    """A player's `search(board, *, time, stop)`, if that speaks for its `choose_move`."""
    search: Callable[..., SearchResult] | None = getattr(player, "search", None)
    if not callable(search):
        return None
    try:
        inspect.signature(search).bind(None, time=None, stop=None)
    except (TypeError, ValueError):
        return None  # a helper of the same name

    def is_built_in(method: object) -> bool:
        return str(getattr(method, "__module__", "")).startswith("nogo.")

    # A subclass that adds an opening book to a built-in player must not be passed over.
    passed_over = is_built_in(search) and not is_built_in(getattr(player, "choose_move", search))
    return None if passed_over else search


def player_name(player: object) -> str:
    """Its `name`, or else the name of its function or class."""
    name = getattr(player, "name", None) or getattr(player, "__name__", None)
    return name if isinstance(name, str) else type(player).__name__


class Candidate(NamedTuple):
    """A move at the root, its value for the side that makes it, and the work spent on it."""

    move: Point
    value: float
    visits: int


@dataclass(frozen=True)
class SearchResult:
    """The outcome of a search. Values are for the side to move.

    Attributes:
        move: The move to play.
        value: In [-1, 1] from MCTS. From Minimax, in the evaluation's units, and infinite when
            the game is decided.
        winner: The winner with perfect play, only when that is proven.
        pv: The expected line of play, starting with `move`.
        candidates: The moves considered, best first. From Minimax, every value after the first
            is an upper bound.
        nodes: This call's simulations (MCTS) or positions (Minimax).
        depth: The length of `pv` (MCTS), or the last depth that was finished (Minimax).
        seconds: The time taken.
    """

    move: Point
    value: float
    winner: Color | None
    pv: tuple[Point, ...]
    candidates: tuple[Candidate, ...]
    nodes: int
    depth: int
    seconds: float
