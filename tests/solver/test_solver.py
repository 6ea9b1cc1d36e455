"""`solve` against plain search. Each class of position is here for one of the solver's ideas."""

from functools import cache

import pytest
from helpers import SHARED, after, board_of, mover_wins, random_board, read_jsonl
from hypothesis import given, settings
from hypothesis import strategies as st

from nogo import Board, Color, Minimax, Rules, solve
from nogo._engine.solver.solver import Solver, count_live
from nogo.testing import strategies


def plain_search(board):
    """Minimax to a depth shares nothing with the solver but the board."""
    return not board.is_over() and Minimax(depth=361).search(board).winner is board.turn


@st.composite
def endgames(draw, rules, live):
    """Either side may move twice running, so that lopsided positions come up too."""
    board, random = Board(draw(rules)), draw(st.randoms(use_true_random=True))
    left = draw(st.integers(live // 2, live))
    while count_live(board) > left:
        color = board.turn if random.random() < 0.8 else board.turn.other
        if moves := board.legal_moves(color):
            board.push(random.choice(moves), color)
    return board._with_turn(draw(st.sampled_from(Color)))


def sizes(widths, heights):
    return st.builds(Rules, st.integers(*widths), st.integers(*heights))


def check_solution(board, **options):
    solution = solve(board, all_moves=True, **options)
    winning = tuple(move for move in board.legal_moves() if not plain_search(after(board, move)))
    assert solution.winning_moves == winning
    for found in (solution, solve(board, **options)):
        assert found.winner is (board.turn if winning else board.turn.other)
        assert found.move in (winning or [None])


@settings(max_examples=300)
@given(endgames(strategies.rules(), 10))
def test_any_rules(board):
    check_solution(board)


@settings(max_examples=150)
@given(endgames(sizes((7, 13), (7, 13)), 12))
def test_safe_moves_and_safe_groups(board):
    check_solution(board)


@settings(max_examples=100)
@given(endgames(sizes((3, 9), (2, 9)), 7), st.integers(-3, 3))
def test_the_margin_is_in_spare_moves(board, guess):
    def rows(position):
        return position._with_turn(Color.BLACK).diagram()

    @cache
    def wins(diagram, turn, spare):
        """`spare` moves are the mover's, or if negative the opponent's."""
        now = Board.from_diagram(diagram, turn)
        options = [(rows(after(now, move)), -spare) for move in now.legal_moves()]
        options += [(diagram, 1 - spare)] * (spare > 0)
        return any(not wins(then, turn.other, left) for then, left in options)

    answer = Solver(16).margin(board, 10**9, guess)
    assert (answer is None) == (not board.to_numpy().any())
    if answer is not None:
        margin, best = answer
        assert wins(rows(board), board.turn, 1 - margin)
        assert not wins(rows(board), board.turn, -margin)
        replies = (rows(after(board, move)) for move in board.legal_moves())
        assert best == [not wins(reply, board.turn.other, margin - 1) for reply in replies]


@settings(max_examples=150)
@given(endgames(sizes((15, 52), (1, 2)), 13))
def test_sums_of_regions(board):
    check_solution(board)


@settings(max_examples=30)
@given(endgames(sizes((4, 9), (4, 9)), 16), st.sampled_from([1, 3]), st.integers(0, 9))
def test_threads_seeds_and_tables_that_overflow(board, threads, seed):
    solution = solve(board, threads=threads, seed=seed, max_memory_mb=0.01)
    assert (solution.winner is board.turn) == plain_search(board)


@settings(max_examples=20)
@given(st.lists(endgames(sizes((3, 8), (1, 6)), 12), min_size=20, max_size=20))
def test_what_one_position_teaches_holds_for_others(boards):
    solver = Solver(16)
    for board in boards:
        assert solver.decide(board)[0] == plain_search(board)


@settings(max_examples=15)
@given(st.integers(0, 2**32))
def test_the_large_values_of_a_long_strip(seed):
    solver, board = Solver(16), random_board(Rules(36, 1), seed, left=11)
    solver.focus(Board(board.rules))
    assert solver.decide(board)[0] == plain_search(board)


def test_stones_that_no_longer_matter_are_merged():
    solver = Solver(16)
    wins, _ = solver.decide(Board.from_diagram("..X......O........", Color.BLACK))
    for rows, turn in [("..XXX......OO........", Color.BLACK), ("........X......O..", Color.WHITE)]:
        assert solver.known(Board.from_diagram(rows, turn)) is wins is not None


def test_the_helper_agrees_with_the_definition():
    for seed in range(20):
        board = random_board(Rules(3), seed, left=5)
        assert plain_search(board) == mover_wins(board)


@pytest.mark.parametrize(
    ("height", "widest", "second_player_wins"),
    [(1, 24, {1, 4}), (2, 9, {3, 4, 9}), (3, 6, {2, 4}), (4, 4, {1, 2, 3, 4})],
)
def test_published_empty_boards(height, widest, second_player_wins):
    for width in range(1, widest + 1):
        winner = Color.WHITE if width in second_player_wins else Color.BLACK
        assert solve(Board(Rules(width, height))).winner is winner, width


@pytest.mark.parametrize("width", [3, 7])
def test_the_centre_ban(width):
    board = Board(Rules(width, 1, forbid_center_opening=True))
    assert solve(board).winner is Color.WHITE
    assert solve(board._with_turn(Color.WHITE)).winner is Color.WHITE


def test_a_position_with_more_points_than_the_grid():
    # Black has one move in each ".X.", and White has none.
    board = Board.from_diagram("\n".join([".X.#" * 10, "#" * 40] * 4), Color.BLACK)
    assert count_live(board) == 80
    assert solve(board._with_turn(Color.WHITE)).winner is Color.BLACK
    assert board.is_legal(solve(board).move)


def test_the_work_repeats():
    assert [solve(Board(4), seed=seed).nodes for seed in (None, 1)] == [182781, 180203]


@pytest.mark.skipif(not (SHARED / "solved.jsonl").exists(), reason="no outside data")
def test_published_positions():
    for record in read_jsonl(SHARED / "solved.jsonl"):
        board = board_of(record)
        if count_live(board) <= (25 if board.rules.height == 1 else 18):
            assert (solve(board).winner is board.turn) == record["mover_wins"], record
