"""Let the library search, and supply only the judgement of a position."""

import math

from nogo import Board, Color, MCTSPlayer, Minimax, Point, RandomPlayer, mobility, play_game


def evaluate(board: Board) -> float:
    """For the side to move: the lead in legal moves, squeezed into [-1, 1] as MCTS needs."""
    return math.tanh(mobility(board) / 3)


def order(board: Board, move: Point) -> float:
    """Points that the opponent could take are urgent. The others will keep."""
    return board.is_legal(move, board.turn.other)


def evaluate_with_priors(board: Board) -> tuple[float, dict[Point, float]]:
    """Priors steer MCTS as `order` steers Minimax. They need not sum to 1."""
    return evaluate(board), {move: 1 + 9 * order(board, move) for move in board.legal_moves()}


if __name__ == "__main__":
    players = (
        Minimax(depth=3, evaluate=evaluate, order=order, beam=20),
        MCTSPlayer(simulations=300, evaluate=evaluate, seed=1),
        MCTSPlayer(simulations=300, evaluate=evaluate_with_priors, seed=1),
    )
    for player in players:
        games = [play_game(player, RandomPlayer(seed), Board(7)) for seed in range(5)]
        wins = sum(game.winner is Color.BLACK for game in games)
        print(f"{player} won {wins} of 5 games against RandomPlayer")
