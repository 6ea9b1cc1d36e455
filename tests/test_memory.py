"""Each test runs in a fresh process, whose peak size is its own."""

import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.unsanitized,
]

PRELUDE = """
import re
from nogo import *
def peak():
    with open("/proc/self/status") as status:
        return int(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1]) / 1024
"""


def megabytes_added(warm_up, work):
    code = f"{PRELUDE}\n{warm_up}\nbefore = peak()\n{work}\nprint(peak() - before)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def test_memory_is_flat_over_ten_thousand_games():
    games = """
kept = MCTSPlayer(simulations=20), Minimax(depth=2)
def games(count):
    for i in range(count):
        fresh = MCTSPlayer(simulations=5, evaluate=lambda b: (0, {0: 1})), Minimax(
            depth=1, evaluate=mobility, order=lambda b, m: 0)
        game = play_game(*(kept if i % 2 else fresh), Board(Rules(4, 3, holes=[i % 12])))
        playouts(game.board(0), 2), perft(game.board(0), 2)
games(1000)
"""
    assert megabytes_added(games, "games(10_000)") < 1.5


@pytest.mark.parametrize(
    "search",
    [
        "MCTSPlayer(simulations=400_000, evaluate='playouts', threads=2, max_memory_mb=8)",
        "MCTSPlayer(simulations=20_000, evaluate='learned', threads=2, max_memory_mb=8)",
        "Minimax(depth=7, evaluate='mobility', max_memory_mb=8)",
    ],
)
def test_the_cap_is_reached_and_kept(search):
    warm_up = "MCTSPlayer(simulations=1).search(Board())"  # loads the weights
    assert 4 < megabytes_added(warm_up, f"{search}.search(Board())") < 10
