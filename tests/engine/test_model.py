import math
import pickle
import random
import subprocess
import sys
import zlib

import numpy as np
import pytest
from helpers import after, any_board, mover_wins, negamax, noise, random_board, small_open_board
from hypothesis import given
from hypothesis import strategies as st

import nogo
from nogo import Board, Color, FormatError, MCTSPlayer, Minimax, Network, Rules
from nogo._engine.network import arrays, weights_file
from nogo._engine.network.arrays import Version1, Weights

BUILT_IN = weights_file.built_in()
NETWORK = weights_file.network_of(BUILT_IN)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my net.weights"
    path.write_bytes(weights_file.dumps(noise(1, 8)))
    return path


@pytest.mark.parametrize(
    "weights",
    [
        weights_file.loads(BUILT_IN),
        noise(1, 8),
        noise(2, 64),
        noise(3, 64, layers=0),
        noise(1, 500, kind=Version1),
        noise(2, 32768, kind=Version1),
    ],
)
@given(board=any_board)
def test_every_path_gives_the_same_bits_even_when_sums_overflow(weights, board):
    network, answers = arrays.network(weights), []
    with pytest.MonkeyPatch.context() as patch:
        for path in nogo.simd_paths():
            patch.setenv("NOGO_SIMD", path)
            answers.append(network.logits(board))
    assert all(answer == answers[0] for answer in answers)
    assert len(answers[0][1]) == board.count_legal()


@given(any_board, st.data())
def test_symmetry_colour_and_history_change_nothing(board, data):
    rules = board.rules
    symmetry = data.draw(st.sampled_from(rules.symmetries))
    other = board.transformed(symmetry)
    other = Board.from_numpy(-other.to_numpy(), other.turn.other, rules=rules)
    (value, logits), (other_value, other_logits) = NETWORK.logits(board), NETWORK.logits(other)
    assert value == other_value
    moves = [rules.transform(move, symmetry) for move in board.legal_moves()]
    ours = dict(zip(moves, logits, strict=True))
    theirs = dict(zip(other.legal_moves(), other_logits, strict=True))
    assert all(ours[move] == theirs[move] for move in ours.keys() & theirs.keys())


@pytest.mark.parametrize("size", [13, 16, 19])
def test_on_a_large_board_it_is_no_handicap_to_have_the_move(size):
    board, chance, values = Board(size), random.Random(1), []
    for _ in range(60):
        values.append(Network()(board)[0])
        board.push(chance.choice(board.legal_moves()))
    # The sides take turns, so either's lead cancels.
    assert abs(np.mean(values)) < 0.2


def test_the_built_in_network_knows_who_wins_an_endgame():
    boards = [random_board(Rules(9), seed, left=10) for seed in range(100)]
    right = [(NETWORK.logits(b)[0] > 0) == (nogo.solve(b).winner is b.turn) for b in boards]
    assert sum(right) >= 80


@pytest.mark.parametrize("size", [7, 9])
@pytest.mark.slow
def test_auto_beats_playouts_that_have_ten_times_the_simulations(size):
    players = MCTSPlayer(simulations=30), MCTSPlayer(simulations=300, evaluate="playouts")
    assert nogo.arena.match(*players, games=20, rules=size, seed=1).wins >= 17


@pytest.mark.parametrize("rules", [Rules(30, 1), Rules(15, 2)])
def test_auto_takes_the_network_even_on_a_strip(rules):
    auto, named = (
        MCTSPlayer(evaluate=name, simulations=200, seed=1).search(Board(rules)).candidates
        for name in ("auto", "learned")
    )
    assert auto == named


@pytest.mark.slow
def test_minimax_auto_beats_mobility():
    players = Minimax(depth=1), Minimax(depth=2, evaluate="mobility")
    assert nogo.arena.match(*players, games=20, seed=1).wins >= 18


@given(small_open_board, st.integers(1, 3))
def test_minimax_at_a_depth_is_plain_negamax(board, depth):
    expected = negamax(board, depth, lambda leaf: NETWORK.logits(leaf)[0])
    assert Minimax(depth=depth, evaluate="learned").search(board).value == expected


@pytest.mark.parametrize("seed", range(30))
def test_selective_minimax_proves_rightly_whatever_the_network(seed, file):
    board = random_board(Rules(5, 4), seed, left=7)
    result = Minimax(time=math.inf, evaluate=file, solver=False).search(board)
    wins = mover_wins(board)
    assert result.winner is (board.turn if wins else board.turn.other)
    assert not (wins and mover_wins(after(board, result.move)))


@pytest.mark.parametrize(("kind", "limit"), [(MCTSPlayer, "simulations"), (Minimax, "depth")])
def test_a_file_is_used_and_travels_in_a_pickle(kind, limit, file):
    options = {limit: 2} | ({"seed": 1} if kind is MCTSPlayer else {})
    player = kind(evaluate=file, **options)
    pickled = pickle.dumps(player)
    expected = player.search(Board(5)).candidates
    assert expected != kind(evaluate="learned", **options).search(Board(5)).candidates
    file.unlink()
    copy = pickle.loads(pickled)
    assert copy.search(Board(5)).candidates == expected
    assert copy.evaluate == file


@pytest.mark.parametrize(("kind", "limit"), [(MCTSPlayer, "simulations"), (Minimax, "depth")])
def test_a_new_setting_keeps_the_weights_that_were_read(kind, limit, file):
    player = kind(evaluate=file, **{limit: 1}, **({"seed": 1} if kind is MCTSPlayer else {}))
    value = player.search(Board(5)).value
    file.unlink()
    player.max_memory_mb = 8
    assert (player.evaluate, player.search(Board(5)).value) == (file, value)
    player.evaluate = "learned"
    assert player.search(Board(5)).value != value


def test_a_spec_names_a_file(file):
    assert nogo.load_player(f"mcts:evaluate={file},time=0").evaluate == file


def test_a_match_is_not_resumed_with_other_weights(file, tmp_path):
    def play():
        player = MCTSPlayer(simulations=2, evaluate=file)
        return nogo.arena.match(player, "random", games=2, rules=4, out=tmp_path / "out")

    assert play().records == play().records
    file.write_bytes(BUILT_IN)
    with pytest.raises(ValueError, match=r"change in the file my net\.weights"):
        play()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a weights file"),
        (lambda data: b"PK" + data, "not a weights file"),
        (lambda data: data[:10], "cut short"),
        (lambda data: data[:-1], "damaged weights: .* bytes"),
        (lambda data: data + b"\n", "damaged weights: .* bytes"),
        (lambda data: data[:8] + b"\3" + data[9:], "version 3"),
        (lambda data: data[:10] + b"\xff\xff" + data[12:], "damaged weights"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data * 20, "too large"),
        (lambda data: weights_file.dumps(noise(1, 66)), "a number beyond 64"),
    ],
)
@pytest.mark.parametrize("kind", [MCTSPlayer, Minimax])
def test_a_bad_file_is_refused_at_once(kind, damage, message, file):
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(FormatError, match=f"my net.weights: .*{message}"):
        kind(evaluate=file)


def test_a_missing_file_and_a_name_that_is_not_a_path(tmp_path):
    with pytest.raises(FileNotFoundError):
        MCTSPlayer(evaluate=tmp_path / "none")
    with pytest.raises(ValueError, match=r"the pathlib\.Path of a weights file"):
        MCTSPlayer(evaluate="best.weights")


def test_the_native_network_checks_its_arrays():
    weights = noise(1, 9)
    with pytest.raises(ValueError, match="not the arrays"):
        arrays.network(weights._replace(patterns=weights.patterns[1:]))


def test_files_of_version_1_keep_their_meaning():
    sizes = [math.prod(shape) for shape, _ in Version1.forms(2)]
    numbers = np.arange(sum(sizes), dtype=np.int64) ** 2 % 1009 - 504
    body = numbers.astype("<i2").tobytes()
    data = b"NOGOEVAL\1\0\2\0" + zlib.crc32(body).to_bytes(4, "little") + body
    board = Board.from_diagram("X.XO...|.X.O.O.|XOO.#..|..XX.O.|O.X...X", Color.WHITE)
    value, logits = weights_file.network_of(data).logits(board)
    assert (value * 2**20, sum(logits) * 2**20) == (-80136, 103587435)


def test_files_of_version_2_keep_their_meaning():
    patterns, matrices, heads = (
        np.arange(math.prod(shape), dtype=np.int64) ** 2 % 1009 - 504
        for shape, _ in Weights.forms(2)
    )
    body = b"".join([patterns.astype("<i2"), (matrices // 40).astype("i1"), heads.astype("<i2")])
    data = b"NOGOEVAL\2\0\2\0" + zlib.crc32(body).to_bytes(4, "little") + body
    boards = [random_board(Rules(9, holes=["C3"]), 1, left) for left in range(5, 80, 5)]
    values, logits = zip(*map(weights_file.network_of(data).logits, boards), strict=True)
    assert (sum(values) * 2**20, sum(map(sum, logits)) * 2**20) == (-4926421, -606168758)


def test_the_weights_are_small_and_load_on_first_use():
    assert len(BUILT_IN) <= 2_500_000
    code = (
        "import sys, nogo; player = nogo.MCTSPlayer(simulations=2);"
        "assert 'nogo._engine.network.weights_file' not in sys.modules;"
        "player.search(nogo.Board());"
        "assert 'nogo._engine.network.weights_file' in sys.modules and 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
