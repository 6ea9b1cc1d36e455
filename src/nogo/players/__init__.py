"""The built-in players."""

from nogo.players.baselines import GreedyPlayer, RandomPlayer
from nogo.players.mcts import MCTSPlayer
from nogo.players.minimax import Minimax

__all__ = ["GreedyPlayer", "MCTSPlayer", "Minimax", "RandomPlayer"]
