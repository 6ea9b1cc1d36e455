"""Looking into a search, and steering it: `moves`, `lines`, candidates and the tree."""

import copy
import math
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import after, mover_wins, negamax, random_board

import nogo
from nogo import Board, Candidate, Color, MCTSPlayer, Minimax, Point, Rules, gomoku, mobility
from nogo.rl import NetworkPlayer


def flat(planes, masks):
    return np.zeros(masks.shape), np.zeros(len(masks))


def by_column(board):
    return 0.0, {move: 1.0 + move.x for move in board.legal_moves()}


TREES = {
    "network": lambda n=300: MCTSPlayer(simulations=n, seed=1),
    "playouts": lambda n=300: MCTSPlayer(simulations=n, seed=1, evaluate="playouts"),
    "function": lambda n=300: MCTSPlayer(simulations=n, seed=1, evaluate=by_column),
    "batches": lambda n=300: NetworkPlayer(flat, simulations=n, seed=1),
}
OTHERS = {
    "minimax": lambda: Minimax(depth=2, beam=2),
    "greedy": nogo.GreedyPlayer,
    "random": nogo.RandomPlayer,
}
each_tree = pytest.mark.parametrize("make", TREES.values(), ids=TREES)
each_player = pytest.mark.parametrize("make", (TREES | OTHERS).values(), ids=TREES | OTHERS)


def moves_of(result):
    return {candidate.move for candidate in result.candidates}


def winner_after(board, move):
    return board.turn.other if mover_wins(after(board, move)) else board.turn


def test_a_candidate_is_still_a_triple():
    move = Point(1, 2)
    candidate = Candidate(move, 0.5, 3, 0.25, (move, Point(0, 0)), Color.BLACK)
    assert candidate == (move, 0.5, 3) == Candidate._make([move, 0.5, 3])
    for same in pickle.loads(pickle.dumps(candidate)), copy.copy(candidate), candidate._replace():
        assert (same, same.prior, same.pv) == (candidate, 0.25, candidate.pv)
        assert same.winner is Color.BLACK
    plain = Candidate(move, 0.5, 3)
    assert (plain.prior, plain.pv, plain.winner) == (None, (move,), None)
    with pytest.raises(AttributeError):
        candidate.prior = 1


@each_player
def test_only_the_given_moves_are_searched(make):
    player, board = make(), Board(5)
    everything = moves_of(player.search(board))
    for moves in (["A1", (4, 0), 12, "a1"], ["A1"], ["B2", "A1"]):
        given = {*map(board.rules.point, moves)}
        assert moves_of(player.search(board, moves=iter(moves))) == given
    assert len(moves_of(player.search(board))) == len(everything)


@each_player
@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        ([], ValueError, "moves is empty"),
        ("A1", TypeError, "list of moves"),
        (Point(1, 1), TypeError, "list of moves"),
        (3, TypeError, "list of moves"),
        (["C3"], nogo.IllegalMoveError, "C3: the point is occupied"),
        (["Z9"], nogo.IllegalMoveError, "not a point"),
    ],
)
def test_bad_moves_are_refused(make, moves, error, words):
    with pytest.raises(error, match=words):
        make().search(after(Board(5), "C3"), moves=moves)


@each_tree
def test_narrowing_keeps_what_the_tree_knows_of_the_moves(make):
    player, board = make(), Board(5)
    kept = player.search(board).candidates[1:3]
    result = player.search(board, moves=[each.move for each in kept], simulations=50)
    assert sum(each.visits for each in result.candidates) == sum(each.visits for each in kept) + 50


@pytest.mark.parametrize(
    "make", [*(lambda make=make: make(10**5) for make in TREES.values()), lambda: Minimax(time=60)]
)
def test_proofs_hold_whichever_moves_are_searched(make):
    player = make()
    for seed in range(15):
        board = random_board(Rules(4), seed, left=1 + seed % 5)
        legal = board.legal_moves()
        for moves in (legal, *([move] for move in legal), legal[::2], legal):
            result = player.search(board, moves=moves)
            assert result.move in moves
            wins = any(winner_after(board, move) is board.turn for move in moves)
            assert result.candidates[0].winner is (board.turn if wins else board.turn.other)
            assert result.winner in (None, board.turn if mover_wins(board) else board.turn.other)
            assert result.winner is not None or not (wins or moves == legal)
            for each in result.candidates:
                assert each.winner in (None, winner_after(board, each.move))


@each_tree
def test_each_candidate_has_a_legal_line(make):
    result = make(2000).search(board := random_board(Rules(5), 1, left=16))
    assert result.pv == result.candidates[0].pv
    assert len(result.candidates[1].pv) > 1
    for candidate in result.candidates:
        line = board.copy()
        for move in candidate.pv:
            line.push(move)
        assert candidate.pv[0] == candidate.move


def test_candidates_show_their_priors():
    for each in TREES["function"]().search(Board(3)).candidates:
        assert each.prior == pytest.approx((1 + each.move.x) / 18)
    narrowed = TREES["function"]().search(Board(5), moves=["A1", "C1"]).candidates
    assert sorted(each.prior for each in narrowed) == pytest.approx([0.25, 0.75])
    assert {each.prior for each in TREES["playouts"]().search(Board()).candidates} == {None}


def test_the_search_flattens_a_networks_priors():
    board = random_board(Rules(9), 1, left=55)
    flattened = nogo.Network()(board)[1] ** 0.85
    candidates = MCTSPlayer(simulations=50).search(board).candidates
    expected = [flattened.flat[board.rules.index(each.move)] for each in candidates]
    assert [each.prior for each in candidates] == pytest.approx(expected / sum(expected), abs=1e-3)


@pytest.mark.parametrize("lines", [1, 3, 1000])
def test_the_lines_of_minimax_are_exact(lines):
    for seed in range(12):
        board = random_board(Rules(4), seed, left=2 + seed)
        exact = {move: -negamax(after(board, move), 2, mobility) for move in board.legal_moves()}
        result = Minimax(depth=3, evaluate="mobility").search(board, lines=lines)
        best = result.candidates[:lines]
        assert [each.value for each in best] == sorted(exact.values(), reverse=True)[:lines]
        assert all(each.value >= exact[each.move] for each in result.candidates)
        for each in best:
            assert each.value == exact[each.move]
            if math.isfinite(each.value):
                end = after(after(after(board, each.pv[0]), each.pv[1]), each.pv[2])
                assert -mobility(end) == each.value


def test_the_solver_leaves_minimax_its_other_lines():
    board = random_board(Rules(4), 3, left=7)
    result = Minimax(time=60).search(board, lines=100)
    expected = {move: winner_after(board, move) for move in board.legal_moves()}
    assert {each.move: each.winner for each in result.candidates} == expected


def test_gomoku_takes_moves_and_lines():
    board, rng = gomoku.Board(gomoku.Rules(7)), random.Random(1)
    while not board.is_over():
        result = gomoku.Minimax(depth=2).search(board, lines=3)
        values = [each.value for each in result.candidates[:3]]
        assert values == sorted(values, reverse=True)
        for each in result.candidates[:3]:
            alone = gomoku.Minimax(depth=2).search(board, moves=[each.move])
            assert (alone.move, alone.value) == (each.move, each.value)
        moves = rng.sample(board.legal_moves(), 2)
        result = gomoku.Minimax(depth=2).search(board, moves=moves)
        assert moves_of(result) == {*moves}
        assert result.winner is not board.turn.other
        board.push(moves[0])


@each_tree
def test_the_tree_agrees_with_the_result(make):
    player, board = make(), Board(5)
    assert player.tree() is None
    result, root = player.search(board), player.tree()
    assert (root.move, root.visits, root.value, root.winner) == (None, 300, result.value, None)
    assert [(n.move, n.value, n.visits, n.prior, n.winner) for n in root.children] == [
        (*each, each.prior, each.winner) for each in result.candidates if each.visits
    ]

    sharers = {}  # by their children, the moves that reach one position

    def check(node, board):
        sharers.setdefault(id(node.children), {})[id(node)] = node
        for child in node.children:
            assert child.color is board.turn
            check(child, after(board, child.move))

    check(root, board)
    for nodes in ([*each.values()] for each in sharers.values()):
        assert sum(child.visits for child in nodes[0].children) <= sum(n.visits for n in nodes)
    assert root.children[0].children
    assert [child.children for child in player.tree(1).children] == [()] * len(root.children)
    before = pickle.loads(pickle.dumps(root))
    player.search(board)
    player.new_game()
    assert (root, player.tree()) == (before, None)
    with pytest.raises(AttributeError):
        root.visits = 0


def test_the_tree_has_a_picture():
    player = TREES["playouts"](2000)
    result, root = player.search(Board()), player.tree()
    for text, count in (root._repr_svg_(), 30), (root.svg(nodes=2), 2):
        nodes = ElementTree.fromstring(text).findall("{*}g")
        assert len(nodes) == count
        assert nodes[1][0].text.startswith(f"{Rules().vertex(result.move)}: ")
        assert len({(node[1].get("cx"), node[1].get("cy")) for node in nodes}) == count
    with pytest.raises(ValueError, match="nodes must be at least 1"):
        root.svg(nodes=0)
