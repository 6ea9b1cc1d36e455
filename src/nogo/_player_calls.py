"""How to call anything that counts as a player."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from nogo._arguments import show
from nogo.primitives import MoveLike
from nogo.search import PlayerLike, SearchResult


def move_function(player: PlayerLike) -> Callable[[Any], MoveLike]:
    """The function that gives a player's move."""
    if isinstance(player, type):
        raise TypeError(f"{player.__name__} is a class: a player is made by {player.__name__}()")
    if isinstance(player, str):
        raise TypeError(f"{show(player)} is a str: a player is made from it by load_player")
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
