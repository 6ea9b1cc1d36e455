import pickle
import threading

import pytest
from helpers import first_legal as first
from helpers import random_board

import nogo
from nogo import Board, Color, Game, MCTSPlayer, RandomPlayer, Rules, play_game


def test_a_whole_game():
    seen = []
    game = play_game(first, RandomPlayer(1), progress=seen.append)
    assert (game.black, game.white, game.reason) == ("first_legal", "RandomPlayer", "no_moves")
    assert game.winner is game.board().winner() is not None
    assert game.board(0) == Board()
    assert seen == [game.board(ply + 1) for ply in range(len(game.moves))]
    assert game.board(-1) == seen[-2]
    assert pickle.loads(pickle.dumps(game)) == game
    with pytest.raises(IndexError):
        game.board(len(game.moves) + 1)


def test_players_get_copies():
    def vandal(board):
        move = first(board)
        board.push(move)
        return move

    start = Board.from_diagram("X...|....")
    game = play_game(vandal, vandal, start)
    assert game.moves == play_game(first, first, start).moves
    assert game.board(0) == start == Board.from_diagram("X...|....")
    game.board().pop()
    assert game.board().is_over()


@pytest.mark.parametrize(("move", "recorded"), [("A9", (0, 0)), ((9, 9), (9, 9)), ("pass", "pass")])
def test_an_illegal_move_loses(move, recorded):
    game = play_game(first, lambda board: move)
    assert (game.winner, game.reason, game.losing_move) == (Color.BLACK, "illegal", recorded)
    assert game.moves == [(0, 0)]


def test_resigning_loses():
    def coward(board):
        raise nogo.Resign

    game = play_game(coward, first)
    assert (game.winner, game.reason, game.moves) == (Color.WHITE, "resign", [])


def test_a_bots_own_exceptions_propagate():
    with pytest.raises(nogo.IllegalMoveError):
        play_game(first, lambda board: board.push("A9"))
    with pytest.raises(TypeError, match="<lambda> did not return a move"):
        play_game(first, lambda board: None)


@pytest.mark.parametrize(("player", "message"), [(RandomPlayer, "is a class"), (3, "choose_move")])
def test_what_is_not_a_player(player, message):
    with pytest.raises(TypeError, match=message):
        play_game(first, player)


def test_a_seed_repeats_a_game():
    players = RandomPlayer(), MCTSPlayer(simulations=20)
    games = [play_game(*players, Board(5), seed=seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_stop_leaves_the_game_unfinished():
    stop = threading.Event()
    threading.Timer(0.05, stop.set).start()
    game = play_game(MCTSPlayer(time=1e6), first, stop=stop)
    assert (game.winner, game.reason, game.moves) == (None, None, [])


def test_from_board():
    board = random_board(Rules(4), 1, left=2)
    assert Game.from_board(board).reason is None
    game = Game.from_board(board, winner=Color.WHITE, reason="time", human=Color.BLACK)
    board.pop()
    assert (game.reason, game.human, game.board(-1)) == (nogo.Reason.TIME, Color.BLACK, board)
    for details in ({"reason": "bored"}, {"reason": "no_moves"}, {"winner": "B"}, {"black": 1}):
        with pytest.raises((TypeError, ValueError), match=next(iter(details))):
            Game.from_board(board, **details)


class Bookish(MCTSPlayer):
    def choose_move(self, board):
        return first(board)


class Homemade:
    def choose_move(self, board):
        return self.search(board, 3)

    def search(self, board, depth):
        return first(board)


@pytest.mark.parametrize("player", [Bookish(simulations=1), Homemade()])
def test_search_is_used_only_where_it_speaks_for_choose_move(player):
    assert play_game(player, first, stop=threading.Event()).moves == play_game(first, first).moves
