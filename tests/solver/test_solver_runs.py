"""Long runs: limits, checkpoints, executors, proofs, the players and the commands."""

import json
import math
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from helpers import NOGO, after, eventually, random_board

from nogo import Board, Color, FormatError, MCTSPlayer, Minimax, Rules, StoppedError, solve
from nogo.cli import main
from nogo.cli.solve import _seconds_left
from nogo.solver import Solution, check_proof


def after_b1():
    return after(Board(4), "B1")


class StopAfter:
    """An event that is set once it has been asked so often."""

    def __init__(self, times):
        self.times = times

    def is_set(self):
        self.times -= 1
        return self.times < 0


@pytest.mark.parametrize("size", [6, 9, 19])
@pytest.mark.parametrize("threads", [1, 2])
def test_limits(size, threads):
    board, stop, seen = Board(size), threading.Event(), []

    def progress(solution):
        seen.append(solution)
        stop.set()

    stopped = solve(board, threads=threads, stop=stop, progress=progress)
    assert seen[-1] == stopped
    assert stopped.nodes > 0
    for solution in (stopped, solve(board, threads=threads, time=0.05, all_moves=True)):
        assert (solution.winner, solution.move, solution.winning_moves) == (None, None, None)
    assert board == Board(size)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("board", 5, TypeError),
        ("time", -1, ValueError),
        ("threads", 0, ValueError),
        ("max_memory_mb", 0, ValueError),
        ("all_moves", "yes", TypeError),
        ("executor", 2, TypeError),
        ("checkpoint", 1, TypeError),
        ("proof", 1, TypeError),
        ("seed", 0.5, TypeError),
        ("stop", 1, TypeError),
        ("progress", 1, TypeError),
    ],
)
def test_bad_arguments(name, value, error):
    with pytest.raises(error, match=name):
        solve(**{"board": Board(2), name: value})


@pytest.mark.parametrize("name", ["proof", "checkpoint"])
def test_a_path_that_cannot_be_written_fails_before_the_search(name, tmp_path):
    with pytest.raises(FileNotFoundError):
        solve(Board(9), **{name: tmp_path / "missing" / "file"})


@pytest.mark.parametrize("all_moves", [False, True])
def test_a_run_in_many_pieces(tmp_path, all_moves):
    board, path, runs = Board(Rules(6, 3)), tmp_path / "work.json", []
    options = {"checkpoint": path, "all_moves": all_moves}
    while not runs or runs[-1].trying is not None or runs[-1].winner is None:
        runs.append(solve(board, **options, stop=StopAfter(20 + 20 * len(runs)), seed=len(runs)))
    again = solve(board, **options)
    assert len(runs) > 1
    assert again.winner is Color.BLACK
    assert again.nodes < 1000
    assert again.winning_moves == runs[-1].winning_moves
    assert solve(after(board, again.move)).winner is Color.BLACK


def test_an_exception_leaves_a_checkpoint(tmp_path):
    def interrupt(solution):
        if solution.refuted:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(Board(Rules(7, 3)), checkpoint=tmp_path / "work", progress=interrupt)
    assert solve(Board(Rules(7, 3)), checkpoint=tmp_path / "work", time=0).refuted > 0


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "not a whole"),
        (lambda text: text.replace('"white"', '"black"'), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "later release"),
    ],
)
def test_a_bad_checkpoint_is_left_alone(tmp_path, damage, message):
    path = tmp_path / "work.json"
    solve(after_b1(), checkpoint=path)
    with pytest.raises(FormatError, match="another position"):
        solve(Board(4), checkpoint=path)
    path.write_text(text := damage(path.read_text()))
    with pytest.raises(FormatError, match=message):
        solve(after_b1(), checkpoint=path)
    assert path.read_text() == text


@pytest.mark.parametrize("kind", ["threads", "processes"])
def test_executors(kind):
    spawn = multiprocessing.get_context("spawn")
    with ThreadPoolExecutor(3) if kind == "threads" else ProcessPoolExecutor(2, spawn) as executor:
        assert solve(Board(Rules(9, 2)), executor=executor).winner is Color.WHITE
        assert solve(after_b1(), executor=executor, all_moves=True).winning_moves == ((2, 0),)
        assert solve(Board(7), executor=executor, time=0.2).winner is None


@pytest.mark.parametrize(
    "board",
    [
        after_b1(),
        Board(Rules(4, 3)),
        Board(1),
        Board(Rules(7, 1, forbid_center_opening=True)),
        Board.from_diagram("X.#.|....|..O.", Color.WHITE),
    ],
    ids=["4x4", "4x3", "over", "ban", "hole"],
)
def test_proofs(board, tmp_path):
    solution = solve(board, proof=tmp_path / "proof")
    checked = check_proof(solution.proof)
    assert checked.winner is solution.winner
    assert (checked.position.rules, checked.position.turn) == (board.rules, board.turn)


def test_every_line_of_a_proof_is_needed(tmp_path):
    path = solve(Board(Rules(3, 2)), proof=tmp_path / "proof").proof
    header, *lines = path.read_text().splitlines()
    damaged = [[header.replace('"winner": "white"', '"winner": "black"'), *lines], lines, []]
    for i, line in enumerate(lines):
        occupied = Rules(3, 2).vertex(line.index("X"))
        for wrong in ([], [f"{line[:6]} {occupied}"], [line[:6]]):
            damaged.append([header, *lines[:i], *wrong, *lines[i + 1 :]])
    for text in damaged:
        path.write_text("\n".join(text))
        with pytest.raises(FormatError):
            check_proof(path)
    path.write_text("\r\n".join([header, *lines]), encoding="utf-16")
    assert check_proof(path).positions == len(lines) > 5
    with pytest.raises(StoppedError):
        check_proof(path, stop=StopAfter(0))


def test_a_proof_keeps_to_the_memory(tmp_path):
    with pytest.warns(UserWarning, match="max_memory_mb"):
        solution = solve(after_b1(), proof=tmp_path / "proof", max_memory_mb=0.2)
    assert (solution.winner, solution.proof, [*tmp_path.iterdir()]) == (Color.WHITE, None, [])


@pytest.mark.parametrize(("kind", "win"), [(MCTSPlayer, 1), (Minimax, math.inf)])
def test_players_solve_endgames(kind, win):
    winners = set()
    for seed in range(8):
        board = random_board(Rules(9), seed, left=12)
        solution, stop = solve(board, all_moves=True), threading.Event()
        result = kind(time=600).search(board, stop=stop, progress=lambda _, stop=stop: stop.set())
        assert result.winner is solution.winner
        assert result.value == (win if solution.winning_moves else -win)
        assert result.move in (solution.winning_moves or board.legal_moves())
        assert result.candidates[0][:2] == (result.pv[0], result.value)
        winners.add(result.winner is board.turn)
    assert winners == {True, False}


@pytest.mark.parametrize(
    "player",
    [Minimax(time=600, depth=1), MCTSPlayer(time=600, simulations=9), Minimax(solver=False)],
)
def test_players_that_must_not_solve(player):
    stop = threading.Event()
    assert player.search(after_b1(), stop=stop, progress=lambda _: stop.set()).winner is None


def test_the_commands(tmp_path, capsys):
    proof = str(tmp_path / "proof")
    assert main(["solve", "4", "--moves", "B1", "--all-moves", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["winning_moves"] == ["C4"]
    (tmp_path / "board.txt").write_text("X..\n...")
    main(["solve", str(tmp_path / "board.txt"), "--proof", proof])
    main(["verify", proof])
    assert capsys.readouterr().out.count("White wins") == 2
    main(["verify", proof, "--json"])
    assert json.loads(capsys.readouterr().out)["winner"] == "white"


def test_a_missing_proof_fails_the_command(tmp_path, capsys):
    assert main(["solve", "7", "--time", "0", "--proof", str(tmp_path / "proof")]) == 1
    assert "no proof" in capsys.readouterr().err


def test_the_methods_of_a_subclass_are_not_called(tmp_path):
    class Touchy(Board):
        push = __str__ = None

    for _ in range(2):
        files = {"checkpoint": tmp_path / "work", "proof": tmp_path / "proof"}
        assert solve(Touchy(3), all_moves=True, **files).winner is Color.BLACK


@pytest.mark.skipif(sys.platform == "win32", reason="no signals to send")
@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_says_unknown(tmp_path, kind):
    command = [*NOGO, "solve", "7x7", "--checkpoint", tmp_path / "work"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert eventually((tmp_path / "work").exists)
        finally:
            process.send_signal(kind)
        assert "Winner unknown" in process.communicate()[0]
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("total", "refuted_by_second"),
    [
        (618, {72: 0.05, 131: 0.108, 280: 0.185, 428: 0.333, 547: 0.556}),
        (896, {99: 0.105, 208: 0.263, 409: 0.348, 506: 0.415, 672: 0.474, 795: 0.549}),
        (5198, {421: 0.041, 901: 0.11, 1682: 0.153, 2282: 0.249, 3003: 0.441, 4204: 0.664}),
    ],
    ids=["7x4", "10x3", "6x5"],
)
def test_the_time_to_go_of_a_recorded_run_is_right_within_a_factor_of_3(total, refuted_by_second):
    start = Solution(None, None, None, 0, 0.0)
    for seconds, refuted in refuted_by_second.items():
        now = Solution(None, None, None, 0, seconds, refuted=refuted)
        assert 1 / 3 < _seconds_left(start, now) / (total - seconds) < 3
        assert _seconds_left(now, now) is None
