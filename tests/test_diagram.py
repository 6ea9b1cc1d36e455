import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nogo import Board, Color, FormatError, InvalidPositionError, diagram

ROWS = "X.O.\n.#..\n.XO."


@pytest.mark.parametrize(
    "text",
    [
        "x.o.\n.#..\n.xo.",
        "B+W+\n+#++\n+bw+",
        "●·○·\n·#··\n·●○·",
        "Ｘ．Ｏ．\n．＃．．\n．ＸＯ．",
        "\ufeff\r\n\t X . O . \r\n\r\n\t . # . .\r\n\t . X\xa0O .\r\n\r\n",
        "X.O.\r.#..\r.XO.",
        "X.O.|.#..|.XO.",
        "X.O.|.#..|\n.XO.",
        "Problem 12\n" + ROWS,
        "Game\n" + ROWS,
        "Box of tricks...\n" + ROWS,
        "# 4x3\n" + ROWS,
        "死活题\n" + ROWS,
        "No. 7\n" + ROWS,
        "Ko\n" + ROWS,
        "1. X . O .\n2. . # . .\n3. . X O .",
        "----\n" + ROWS + "\n----",
        "```\n" + ROWS + "\n```",
        "  A B C D\n3 X . O . 3\n2 . # . . 2\n1 . X O . 1\n  A B C D",
        "A title\n abcd\n1X.O.\n2.#..\n3.XO.",
        "   0 1 2 3\n0: X . O .\n1: . # . .\n2: . X O .",
        "  1 2 3 4\na X . O .\nb . # . .\nc . X O .",
        "  +---------+\n3 | X . O . |\n2 | . # . . |\n1 | . X O . |\n  +---------+\n    A B C D",
        "|X|.|O|.|\n|.|#|.|.|\n|.|X|O|.|",
        ROWS + "\nBlack to play.",
    ],
)
def test_forms_that_people_type(text):
    board = Board.from_diagram(text)
    assert (board.diagram(), board.turn) == (ROWS, Color.BLACK)


@pytest.mark.parametrize(
    "line", ["White (O) to move", "O to move", "W to play", "To move: White", "Turn: W", "白先"]
)
def test_ways_to_give_the_turn(line):
    assert Board.from_diagram(f"{line}\n{ROWS}").turn is Color.WHITE


def test_a_title_that_names_an_earlier_move():
    assert Board.from_diagram("After Black's move 1\nX..\n...").turn is Color.WHITE


def test_a_row_of_letters_is_not_a_title():
    assert Board.from_diagram("BoB\n...\n...").diagram() == "XOX\n...\n..."


def test_the_turn_comes_from_the_argument_the_text_or_the_stones():
    assert Board.from_diagram("X..").turn is Color.WHITE
    assert Board.from_diagram("Problem 1: Black to move\nX..").turn is Color.BLACK
    assert Board.from_diagram("X..\nBlack to move", Color.WHITE).turn is Color.WHITE


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("...\n..\n...", 2, 3, "2 points, where others have 3"),
        ("....\n...\n...", 1, 4, "4 points"),
        ("...|..|...", 1, 7, "2 points"),
        ("\n  . . .\n  . Z .", 3, 5, "unknown character 'Z'"),
        ("..Z\n...\n...", 1, 3, "unknown character 'Z'"),
        ("ZZ.\n...\n...", 1, 1, "unknown character 'Z'"),
        ("..Z.\n...\n...", 1, 3, "unknown character 'Z'"),
        ("XZZ\n...\n...", 1, 2, "unknown character 'Z'"),
        ("---\n.X.\n.O.", 1, 1, "not '-'"),
        ("0..\n...\n...", 1, 1, "unknown character '0'"),
        ("...\n...\nand so on", 3, 1, "unknown character 'a'"),
        ("4 ...\n2 ...\n1 ...", 2, 1, "numbered 2, where 3"),
        ("4 ...\n3 ...", 2, None, "some are missing"),
        ("A B C D\n. . .", 1, 1, "4 columns are labelled"),
        ("X.. White to move\n...\n...", 1, None, "line of their own"),
        ("White to move\n...\nBlack to move", 3, None, "other side"),
        ("", None, None, "no board"),
        ("." * 53, None, None, "at most 52"),
        pytest.param("." * 10**7, None, None, "at most 100,000", id="huge"),
    ],
)
def test_faults_are_placed(text, line, column, message):
    with pytest.raises(FormatError, match=message) as caught:
        Board.from_diagram(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gbk", "big5"]
)
def test_encodings(encoding):
    data = "死活\r\n●.○.\r\n.#..\r\n.●○.".encode(encoding)
    assert Board.from_diagram(diagram.decode(data)).diagram() == ROWS


def test_a_western_encoding():
    data = "Problème\nX·O·\n·#··\n·XO·".encode("cp1252")
    assert Board.from_diagram(diagram.decode(data)).diagram() == ROWS


@given(st.text() | st.text("XO.#| \n\n123ABC-+:") | st.binary())
def test_any_input_is_read_or_refused(data):
    with contextlib.suppress(FormatError, InvalidPositionError):
        board = Board.from_diagram(data if isinstance(data, str) else diagram.decode(data))
        assert Board.from_diagram(str(board)) == board
