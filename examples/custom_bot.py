"""A bot of your own is a function from a board to a move."""

from nogo import Board, Color, Point, RandomPlayer, mobility, play_game


def my_bot(board: Board) -> Point:
    """Keep as many moves as possible, and take as many as possible from the opponent."""

    def score(move: Point) -> int:
        board.push(move)
        value = -mobility(board)  # it is the opponent's turn now
        board.pop()
        return value

    return max(board.legal_moves(), key=score)


if __name__ == "__main__":
    opponent = RandomPlayer(seed=1)
    wins = 0
    for _ in range(10):
        wins += play_game(my_bot, opponent).winner is Color.BLACK
        wins += play_game(opponent, my_bot).winner is Color.WHITE
    print(f"my_bot won {wins} of 20 games against RandomPlayer")
