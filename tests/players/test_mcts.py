import math
import threading

import pytest
from helpers import after, mover_wins, random_board

from nogo import Board, Color, GreedyPlayer, MCTSPlayer, Rules, mobility, play_game


def total_visits(result):
    return sum(candidate.visits for candidate in result.candidates)


def squeezed(board):
    return math.tanh(mobility(board) / 3)


def guided(board):
    return squeezed(board), {
        m: 1 + board.is_legal(m, board.turn.other) for m in board.legal_moves()
    }


@pytest.mark.parametrize("evaluate", ["playouts", "learned", squeezed, guided])
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("simulations", [1, 17, 3001])
def test_every_simulation_is_counted_once(evaluate, threads, simulations):
    player = MCTSPlayer(simulations=simulations, threads=threads, evaluate=evaluate)
    result = player.search(Board(7))
    assert result.nodes == total_visits(result) == simulations
    assert sorted(c.move for c in result.candidates) == sorted(Board(7).legal_moves())
    assert all(-1 <= candidate.value <= 1 for candidate in result.candidates)
    most = max(candidate.visits for candidate in result.candidates)
    if evaluate == "learned":
        tried = [each for each in result.candidates if each.visits >= 0.15 * most]
        bounds = [each.value - 1 / math.sqrt(each.visits) for each in tried]
        assert (tried[0], bounds[0]) == (result.candidates[0], max(bounds))
    else:
        assert result.candidates[0].visits == most


@pytest.mark.parametrize("evaluate", ["playouts", "learned"])
def test_a_proven_win_lends_nothing_to_untried_moves(evaluate):
    untried = 0
    for seed in range(40):
        board = random_board(Rules(5), seed, left=8)
        result = MCTSPlayer(simulations=2000, evaluate=evaluate, seed=1).search(board)
        others = [each for each in result.candidates if each.winner is None]
        visits = sum(each.visits for each in others)
        for each in others:
            if result.winner is board.turn and not each.visits:
                untried += 1
                if visits:
                    mean = sum(other.value * other.visits for other in others) / visits
                    assert each.value == pytest.approx(mean, abs=1e-6)
                else:
                    assert each.value < 1
    assert untried > 5


@pytest.mark.parametrize("evaluate", ["playouts", "learned", guided])
def test_the_expected_line_is_the_tree_s_best(evaluate):
    for seed in range(10):
        player = MCTSPlayer(simulations=500, evaluate=evaluate, seed=1)
        result, node = player.search(random_board(Rules(7), seed, left=30)), player.tree()
        for move in result.pv:
            node = node.children[0]
            assert node.move == move
        assert all(child.winner is child.color.other for child in node.children)


def test_a_position_has_one_node_however_it_is_reached():
    player = MCTSPlayer(simulations=1500, evaluate="learned", seed=1)
    player.search(random_board(Rules(7), 1, left=24))
    replies = {}
    for first in player.tree().children:
        for second in first.children:
            for third in filter(lambda node: node.children, second.children):
                stones = frozenset([first.move, third.move]), second.move
                replies.setdefault(stones, []).append([(n.move, n.visits) for n in third.children])
    twice = [ways for ways in replies.values() if len(ways) == 2]
    assert twice
    # The index may forget a node now and then.
    assert sum(one == other for one, other in twice) >= 0.7 * len(twice)


@pytest.mark.parametrize("evaluate", ["playouts", "learned", squeezed, guided])
@pytest.mark.parametrize("threads", [1, 2])
def test_proofs_are_right_through_whole_games_on_one_tree(evaluate, threads):
    player = MCTSPlayer(simulations=300_000, threads=threads, evaluate=evaluate, seed=1)
    for seed in range(15):
        board, known = random_board(Rules(5, 4), seed, left=6), {}
        while not board.is_over():
            result, wins = player.search(board), mover_wins(board, known)
            assert result.winner is (board.turn if wins else board.turn.other)
            assert result.value == (1 if wins else -1)
            board.push(result.move)
            assert not (wins and mover_wins(board, known))


@pytest.mark.parametrize("evaluate", ["playouts", "learned"])
def test_the_tree_is_kept_whatever_the_history(evaluate):
    player, board = MCTSPlayer(simulations=50_000, evaluate=evaluate, seed=1), Board(6)
    first = player.search(board)
    assert total_visits(player.search(board, simulations=10)) == 50_010
    for move in first.pv[:2]:
        board.push(move)
    second = player.search(Board.from_diagram(board.diagram()), simulations=10)
    assert second.nodes == 10
    assert total_visits(second) > 200
    assert second.pv[:2] == first.pv[2:4]


def test_the_tree_is_dropped_where_it_does_not_apply():
    start = Board.from_diagram("X....|.....|.....|....O")
    others = [
        Board.from_diagram(start.diagram(), Color.WHITE),
        Board.from_diagram("O....|.....|.....|....X"),
        Board.from_diagram("X....|..#..|.....|....O"),
        Board(Rules(5, 4)),
    ]
    player = MCTSPlayer(simulations=2000, seed=1)
    for other in others:
        player.search(start)
        assert total_visits(player.search(other)) == 2000
    player.new_game()
    assert total_visits(player.search(others[-1])) == 2000


@pytest.mark.parametrize("evaluate", ["playouts", "learned", squeezed, guided])
def test_a_full_tree_goes_on_searching(evaluate):
    player = MCTSPlayer(simulations=5000, max_memory_mb=0.001, evaluate=evaluate, threads=2)
    result = player.search(Board())
    assert result.nodes == total_visits(result) == 5000
    assert result.depth <= 5


def test_memory_is_used_again_after_each_move():
    player = MCTSPlayer(simulations=20_000, evaluate="playouts", max_memory_mb=0.2, seed=1)
    board = Board(7)
    while not board.is_over():
        result = player.search(board)
        assert result.depth >= 2 or result.winner
        board.push(result.move)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_full_learned_tree_makes_room_for_the_lines_that_matter(threads):
    player = MCTSPlayer(evaluate="learned", max_memory_mb=0.1, threads=threads, seed=1)
    board = random_board(Rules(7), 1, left=25)
    result = player.search(board, simulations=30_000, progress=repr)
    assert result.nodes == total_visits(result) == 30_000
    # Without pruning, the tree would be full after a hundred simulations, and that line shorter.
    assert result.depth >= 5
    for move in result.pv:
        board.push(move)


@pytest.mark.parametrize("threads", [1, 3])
def test_progress_is_reported_while_a_tree_is_pruned_again_and_again(threads):
    """The reports end this search long before its limit, so the machine's speed does not matter."""
    player = MCTSPlayer(evaluate="learned", max_memory_mb=0.1, threads=threads, seed=1)
    stop, reports = threading.Event(), []

    def progress(result):
        # The tree is first full after about a hundred simulations.
        if result.nodes > 2000:
            reports.append(result.nodes)
        if len(reports) == 2:
            stop.set()

    result = player.search(Board(9), time=120, stop=stop, progress=progress)
    assert len(reports) == 3
    assert reports == sorted(reports)
    assert reports[-1] == result.nodes == total_visits(result)


def test_proofs_are_right_in_a_tree_that_is_pruned():
    player, proofs = MCTSPlayer(simulations=5000, evaluate="learned", max_memory_mb=0.03, seed=1), 0
    for seed in range(20):
        board = random_board(Rules(5, 4), seed, left=7)
        result = player.search(board)
        assert result.winner in (None, board.turn if mover_wins(board) else board.turn.other)
        proofs += result.winner is not None and result.nodes > 200
    assert proofs


def test_priors_steer_the_search():
    def evaluate(board):
        return 0.0, {"C3": 1e300, (0, 0): 1e297, 7: False}

    result = MCTSPlayer(simulations=50, evaluate=evaluate).search(Board(5))
    assert result.move == (2, 2)
    assert result.candidates[0].visits > 40


def test_values_steer_the_search():
    def evaluate(board):
        owner = board["C3"]
        return 0.0 if owner is None else 0.8 if owner is board.turn else -0.8

    result = MCTSPlayer(simulations=500, evaluate=evaluate).search(Board(5))
    assert (result.move, round(result.value, 6)) == ((2, 2), 0.8)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (math.nan, "not NaN"),
        (1.5, r"in \[-1, 1\], not 1.5: math.tanh"),
        (None, "must be a number"),
        ((0, "A1"), "must map moves"),
        ((0, [1]), r"must have shape \(3, 3\) or \(9,\)"),
        ((0, {0: -1}), "prior for A3 must be at least 0"),
        ((0, {0: math.inf}), "finite"),
        ((0, {99: 1}), "off the 3x3 board"),
    ],
)
def test_bad_answers_from_evaluate(answer, message):
    with pytest.raises((TypeError, ValueError), match=message):
        MCTSPlayer(simulations=9, evaluate=lambda board: answer).search(Board(3))


def test_an_exception_on_a_helper_thread_reaches_the_caller():
    def evaluate(board):
        return 1 / (threading.current_thread() is threading.main_thread()) - 1

    with pytest.raises(ZeroDivisionError):
        MCTSPlayer(time=math.inf, threads=2, evaluate=evaluate).search(Board())


@pytest.mark.parametrize(("size", "games"), [(7, 10), pytest.param(15, 2, marks=pytest.mark.slow)])
def test_beats_the_greedy_player(size, games):
    player, greedy = MCTSPlayer(simulations=3000, evaluate="playouts"), GreedyPlayer()
    winners = [play_game(greedy, player, Board(size), seed=seed).winner for seed in range(games)]
    assert winners.count(Color.WHITE) >= 0.9 * games


def test_rave_helps():
    with_rave, without = (
        MCTSPlayer(simulations=1000, evaluate="playouts", rave=rave) for rave in (True, False)
    )
    winners = [play_game(without, with_rave, Board(7), seed=seed).winner for seed in range(30)]
    assert winners.count(Color.WHITE) >= 20


def test_signature(simd):
    """A change that is not meant to alter the search must not alter this."""
    player, board = MCTSPlayer(simulations=20_000, evaluate="playouts", seed=1), Board()
    board = after(board, player.choose_move(board))
    best = player.search(board).candidates[0]
    assert (board.moves[0], best.move, best.visits) == ((0, 8), (0, 0), 4941)
