"""Calls that would never end by themselves. How soon they stop is in benchmarks/limits.py."""

import math
import threading

import pytest
from helpers import interrupted

import nogo
from nogo import Board, MCTSPlayer, Minimax, perft, playouts

PLAYERS = {
    "mcts": lambda: MCTSPlayer(time=math.inf),
    "mcts on threads": lambda: MCTSPlayer(time=math.inf, threads=2),
    "mcts with playouts": lambda: MCTSPlayer(time=math.inf, threads=2, evaluate="playouts"),
    "mcts that prunes": lambda: MCTSPlayer(time=math.inf, threads=2, max_memory_mb=0.1),
    "mcts with evaluate": lambda: MCTSPlayer(time=math.inf, threads=2, evaluate=lambda board: 0),
    "minimax": lambda: Minimax(depth=60),
    "minimax with mobility": lambda: Minimax(depth=60, evaluate="mobility"),
    "minimax with callbacks": lambda: Minimax(depth=60, evaluate=nogo.mobility, order=lambda *_: 0),
}


@pytest.fixture(params=PLAYERS)
def player(request):
    return PLAYERS[request.param]()


@pytest.fixture
def stop():
    event = threading.Event()
    timer = threading.Timer(0.1, event.set)
    timer.start()
    yield event
    timer.join()


def test_stop_ends_a_search(player, stop):
    assert Board().is_legal(player.search(Board(), stop=stop).move)
    assert stop.is_set()
    assert Board().is_legal(player.search(Board(), stop=stop).move)


@pytest.mark.parametrize("seconds", [0, 0.05])
def test_time_ends_a_search(player, seconds):
    result = player.search(Board(19), time=seconds)
    assert Board(19).is_legal(result.move)
    assert result.seconds >= seconds


def test_ctrl_c_ends_a_search_and_the_player_still_works(player):
    board = Board()
    assert interrupted(lambda: player.search(board))
    assert board == Board()
    assert player.search(Board(2)).winner is nogo.Color.BLACK


def test_an_exception_in_progress_ends_a_search(player):
    with pytest.raises(ZeroDivisionError):
        player.search(Board(), progress=lambda result: 1 / 0)
    assert player.search(Board(2)).winner is nogo.Color.BLACK


def test_progress_sees_the_search_grow(player):
    stop, nodes = threading.Event(), []

    def progress(result):
        nodes.append(result.nodes)
        if len(nodes) == 3:
            stop.set()

    player.search(Board(), stop=stop, progress=progress)
    assert nodes[0] < nodes[1] < nodes[2]


@pytest.mark.parametrize("threads", [1, 2])
def test_playouts_stop_with_what_they_have(stop, threads):
    reports = []
    stats = playouts(Board(), 10**12, stop=stop, threads=threads, progress=reports.append)
    assert stats.n < 10**12
    assert reports[-1].n == stats.n
    assert interrupted(lambda: playouts(Board(19), 10**12, threads=threads))


def test_perft_gives_no_partial_count(stop):
    with pytest.raises(nogo.StoppedError):
        perft(Board(), 12, stop=stop)
    assert interrupted(lambda: perft(Board(), 81))
