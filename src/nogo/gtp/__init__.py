"""The Go Text Protocol: `serve` makes a player an engine, and `GTPPlayer` an engine a player."""

from nogo.gtp._player import GTPPlayer
from nogo.gtp._server import serve

__all__ = ["GTPPlayer", "serve"]
