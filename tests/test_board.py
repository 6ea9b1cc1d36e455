import pickle
import random
import threading

import numpy as np
import pytest
from helpers import random_board

import nogo
from nogo import Board, Color, Illegal, Point, Rules, Symmetry

BLACK, WHITE = Color.BLACK, Color.WHITE


@pytest.mark.parametrize(
    "move",
    [Point(1, 3), (1, 3), [1, 3], "B1", "b1", 16, np.int8(16), np.array([1, 3]), (np.uint64(1), 3)],
)
def test_every_form_of_a_move(move):
    board = Board(Rules(5, 4))
    board.push(move)
    assert board.history == [(BLACK, Point(1, 3))]
    assert type(board.moves[0].x) is int
    assert board[move] is board[1, 3] is BLACK
    assert board.to_numpy()[Point(1, 3).yx] == 1


@pytest.mark.parametrize(
    "move",
    [
        *[-1, 81, 2**32, 2**64, (-1, 0), (0, -1), (9, 0), (2**64, 0), "K1", "A0", "A10", "E5"],
        pytest.param(10**5000, id="huge"),
    ],
)
def test_off_the_board_and_holes(move):
    board = Board(Rules(holes=["E5"]))
    assert not board.is_legal(move)
    assert board.why_illegal(move) is Illegal.OFF_BOARD
    with pytest.raises(nogo.IllegalMoveError, match="not a point"):
        board.push(move)
    with pytest.raises(IndexError):
        board[move]


@pytest.mark.parametrize(
    "move",
    [1.0, True, np.True_, None, (1.0, 2), (True, 0), (1,), (1, 2, 3), b"E5", {1, 2}, "E5".strip],
)
@pytest.mark.parametrize("method", ["push", "is_legal", "why_illegal", "__getitem__", "group"])
def test_what_is_not_a_move(method, move):
    with pytest.raises(TypeError):
        getattr(Board(), method)(move)


@pytest.mark.parametrize("text", ["", "pass", "I5", "5E", "E5 E6", "E\u0665", "\u212a5"])
def test_what_is_not_a_vertex(text):
    with pytest.raises(nogo.FormatError, match="not a vertex"):
        Board().push(text)


@pytest.mark.parametrize("color", [1, "black", True])
def test_what_is_not_a_colour(color):
    with pytest.raises(TypeError, match="a colour is"):
        Board().push("E5", color)


def test_a_move_that_captures_and_is_suicide_counts_as_a_capture():
    board = Board.from_diagram("O.", BLACK)
    assert board.why_illegal("B1") is Illegal.CAPTURE
    assert board.why_illegal("B1", WHITE) is Illegal.SUICIDE


def test_the_centre_ban_binds_black_on_the_empty_board_only():
    board = Board(Rules(3, forbid_center_opening=True))
    assert board.why_illegal("B2") is Illegal.CENTER_OPENING
    assert board.is_legal("B2", WHITE)
    board.push("A1")
    assert board.is_legal("B2", BLACK)
    board.pop()
    assert not board.is_legal("B2")
    assert Board(Rules(3, 4, forbid_center_opening=True)).count_legal() == 12


def test_pop_stops_at_the_set_up():
    with pytest.raises(IndexError, match="no move"):
        Board.from_diagram("X..").pop()


def test_group_of_an_empty_point():
    with pytest.raises(ValueError, match="no stone on E5"):
        Board().group("E5")


def test_boards_are_not_hashable_or_iterable():
    for misuse in (hash, iter, list, lambda board: (0, 0) in board):
        with pytest.raises(TypeError):
            misuse(Board())


def test_results_are_the_callers_own():
    board = random_board(Rules(5), 1, left=5)
    before = board.copy()
    board.to_numpy()[:] = 0
    board.legal_mask()[:] = False
    board.moves.clear()
    assert board == before
    assert board.moves
    assert board.legal_mask().any()


def test_keys_never_change():
    board = Board(Rules(9, holes=["A1"], forbid_center_opening=True))
    board.push("C3")
    assert (Board().key, board.key, board.canonical_key) == (
        0xEC98974B696D2748,
        0x32144FD4E6021A84,
        0x32144FD4E6021A84,
    )


@pytest.mark.parametrize(
    ("array", "turn", "message"),
    [
        ([[1, 1, 0]], None, "give turn"),
        ([[-1, 0, 0]], None, "give turn"),
        ([[1, -1, 0]], BLACK, "black group at A1 has no liberty"),
        ([[0, 1, -1]], BLACK, "white group at C1 has no liberty"),
        ([[1, 1]], BLACK, "black group at B1 has no liberty"),
        ([[0, 257]], BLACK, r"array\[0, 1\] is 257"),
        ([[0, 0.5]], BLACK, "is 0.5"),
        ([[0, np.nan]], BLACK, "is nan"),
        ([0, 0], BLACK, "two dimensions"),
        ([[0, 0], [0]], BLACK, "equally long"),
        (np.zeros((0, 3)), BLACK, "height must be at least 1"),
        (np.broadcast_to(0, (10**6, 10**6)), BLACK, "at most 52"),
    ],
)
def test_invalid_positions(array, turn, message):
    with pytest.raises(nogo.InvalidPositionError, match=message):
        Board.from_numpy(array, turn)


def test_a_position_must_fit_its_rules():
    with pytest.raises(nogo.InvalidPositionError, match="3x1, but the rules are for 9x9"):
        Board.from_numpy([[0, 0, 0]], rules=Rules())
    with pytest.raises(nogo.InvalidPositionError, match="hole at A1"):
        Board.from_numpy([[1, 0, 0]], rules=Rules(3, 1, holes=[0]))
    with pytest.raises(nogo.InvalidPositionError, match="whether A1 is a hole"):
        Board.from_diagram("#..", rules=Rules(3, 1))


def test_arrays_in_any_memory_order():
    board = random_board(Rules(6), 2)
    assert Board.from_numpy(board.to_numpy().T.astype(float)) == board.transformed(
        Symmetry.TRANSPOSE
    )


def test_a_symmetry_that_the_rules_lack():
    with pytest.raises(ValueError, match="does not keep"):
        Board(Rules(5, 4)).transformed(Symmetry.ROTATE_90)


class Annotated(Board):
    def __init__(self, note):
        super().__init__(5)
        self.note = note


def test_subclasses_survive_copying():
    board = Annotated("mine")
    for other in (board.copy(), pickle.loads(pickle.dumps(board)), board.transformed(Symmetry(1))):
        assert (type(other), other.note, other) == (Annotated, "mine", board)


def test_a_board_that_was_never_initialised():
    board = Board.__new__(Board)
    uses = [str, pickle.dumps, Board.legal_moves, Board.pop, nogo.mobility, Board().__eq__]
    for use in [*uses, lambda b: b.push(0), lambda b: nogo.playouts(b, 1)]:
        with pytest.raises(TypeError, match="no rules yet"):
            use(board)


def test_a_board_cannot_change_its_rules():
    with pytest.raises(TypeError, match="already has"):
        Board(19).__init__(2)


def test_rules_forced_out_of_range_reach_no_memory():
    rules = Rules()
    object.__setattr__(rules, "width", 5000)
    with pytest.raises(ValueError, match="no 5000x9 board"):
        Board(rules)


def test_a_damaged_pickle_gives_an_error_or_a_sound_board():
    restore, arguments, _ = random_board(Rules(4), 3).__reduce__()
    junk = [None, -1, 2**70, b"\x07" * 16, b"\x01" * 16, b"", "x", [(1, 99)], [(1, 0)] * 2, int]
    for index in range(len(arguments)):
        for value in junk:
            try:
                board = restore(*arguments[:index], value, *arguments[index + 1 :])
            except nogo.FormatError:
                continue
            assert Board.from_diagram(str(board)) == board


def test_threads_that_share_a_board_leave_it_sound():
    board, surprises = Board(5), []

    def meddle(seed):
        rng = random.Random(seed)
        for _ in range(20_000):
            try:
                rng.choice([board.pop, board.groups, lambda: board.push(rng.randrange(25))])()
            except (IndexError, nogo.IllegalMoveError):
                pass
            except Exception as error:
                surprises.append(error)

    threads = [threading.Thread(target=meddle, args=(seed,)) for seed in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not surprises
    assert board.groups() == Board.from_diagram(str(board)).groups()


@pytest.mark.parametrize(
    "error",
    [
        nogo.IllegalMoveError("no", Point(1, 2), Illegal.CAPTURE),
        nogo.FormatError("no", 3, 4),
        *(getattr(nogo, name)("no") for name in ("InvalidPositionError", "GameOverError")),
        *(getattr(nogo, name)("no") for name in ("EngineError", "OffBoardError", "Resign")),
    ],
)
def test_errors_pickle(error):
    other = pickle.loads(pickle.dumps(error))
    assert isinstance(other, nogo.NoGoError)
    assert (type(other), str(other), vars(other)) == (type(error), str(error), vars(error))


@pytest.mark.parametrize("name", ["legal_moves", "winner", "pop", "copy", "is_legal", "push"])
def test_a_method_called_on_something_else(name):
    for arguments in ([None], ["E5", 0], [(0, 0)]):
        with pytest.raises(TypeError):
            getattr(Board, name)(*arguments)
