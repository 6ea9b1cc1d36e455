import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import board_of, position_of

from nogo import Board, Color, Rules, reference


@pytest.fixture
def nogo(tmp_path):
    def run(*arguments, stdin=b""):
        command = [sys.executable, "-m", "nogo", *arguments]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    (tmp_path / "strip.txt").write_text("White to move\n...X...\n")
    (tmp_path / "ragged.txt").write_text("...\n..\n...")
    return run


def test_demo(nogo):
    status, out, err = nogo("demo", "--size", "4x3", "--time", "0.01")
    assert (status, err) == (0, "")
    assert "1. Black (MCTSPlayer) plays" in out
    assert "nodes in" in out
    assert Board.from_diagram(out.split("\n\n")[-2].split("\n", 1)[1]).is_over()


def test_demo_as_json(nogo):
    game = json.loads(nogo("demo", "--size", "4", "--time", "0.01", "--json")[1])
    board = Board(4)
    for search in game["moves"]:
        board.push(search["move"])
    assert board.winner().name.lower() == game["winner"]


def test_analyze(nogo, tmp_path):
    status, out, _ = nogo("analyze", "strip.txt", "--turn", "black", "--svg", "out.svg")
    assert status == 0
    assert "Black wins with best play" in out
    assert "Main line: B1" in out or "Main line: F1" in out
    assert ElementTree.parse(tmp_path / "out.svg").find(".//*[@class='heat']") is not None


def test_analyze_as_json_from_standard_input(nogo):
    result = json.loads(nogo("analyze", "-", "--json", stdin="...●...".encode("utf-16"))[1])
    assert (result["turn"], result["winner"], result["value"]) == ("white", "black", -1)
    assert len(result["candidates"]) == 6


def test_analyze_a_finished_game(nogo):
    status, out, _ = nogo("analyze", "-", stdin=b"X.")
    assert (status, out.splitlines()[-1]) == (0, "White to move, but cannot: Black wins")


def test_the_corpus_holds_the_references_answers(nogo):
    options = [
        "corpus",
        "--size",
        "5x3",
        "--holes",
        "A1",
        "--forbid-center-opening",
        "--count",
        "40",
    ]
    out = nogo(*options)[1]
    assert out == nogo(*options)[1] != nogo(*options, "--seed", "1")[1]
    records = [json.loads(line) for line in out.splitlines()]
    assert len(records) == 40
    reasons = set()
    for record in records:
        board = Board(Rules(5, 3, holes=["A1"], forbid_center_opening=True))
        for move in record["moves"]:
            board.push(move)
        assert (board.diagram(), board.turn) == (board_of(record).diagram(), board_of(record).turn)
        assert record["counts"] == [reference.perft(position_of(board), d) for d in (1, 2)]
        winner = reference.winner(position_of(board))
        assert record["winner"] == (winner and winner.name[0])
        for color in Color:
            position, side = position_of(board, color), color.name[0]
            assert record["legal"][side] == [list(p) for p in reference.legal_moves(position)]
            forbidden = {tuple(e["point"]): e["reason"] for e in record["forbidden"][side]}
            assert len(forbidden) + len(record["legal"][side]) == board.diagram().count(".")
            assert all(reference.why_illegal(position, p).value == r for p, r in forbidden.items())
            reasons.update(forbidden.values())
    assert reasons == {"capture", "suicide", "center_opening"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "missing.txt"], "missing.txt: No such file"),
        (["analyze", "ragged.txt"], "ragged.txt: line 2, column 3"),
        (["analyze", "strip.txt", "--time", "nan"], "time must be a number"),
        (["analyze", "strip.txt", "--svg", "strip.txt"], "would overwrite"),
        (["analyze", "strip.txt", "--svg", "no/such.svg"], "No such file"),
        (["demo", "--size", "99"], "at most 52"),
        (["demo", "--size", "big"], "not a size"),
        (["corpus", "--holes", "Z9"], "off the 9x9 board"),
        (["dance"], "invalid choice"),
    ],
)
def test_bad_input_gets_one_line(nogo, arguments, message):
    status, _, err = nogo(*arguments)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err
