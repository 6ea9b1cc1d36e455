"""The Gomocup protocol of Piskvork: be an engine, or use one as a player."""

from nogo.gomoku.gomocup._player import GomocupPlayer
from nogo.gomoku.gomocup._server import serve

__all__ = ["GomocupPlayer", "serve"]
