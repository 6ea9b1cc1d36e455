import json
import signal
import subprocess
import sys
import threading
from functools import partial

import psutil
import pytest
from helpers import NOGO, eventually, first_legal, have_ended

from nogo import BusyError, FormatError, Minimax, records
from nogo.arena import match, tournament

SETTINGS = {"a": "greedy", "b": "random", "games": 8, "rules": 5, "seed": 1}


def lines(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def test_every_game_is_kept(tmp_path):
    result = match(
        **SETTINGS | {"b": lambda board: 1 / (len(board.moves) < 6) and first_legal(board)},
        out=tmp_path,
    )
    for line, game in zip(lines(tmp_path), result.records, strict=True):
        assert records.load(tmp_path / line["sgf"]) == game
        assert (line["winner"], line["reason"]) == (game.winner.name.lower(), "error")
        assert "ZeroDivisionError" in line["error"]


def test_resuming_plays_only_what_is_missing_with_the_folders_seed(tmp_path):
    starts, stop = [], threading.Event()

    def bot(board):
        starts.extend([1] * (len(board.moves) < 2))
        return first_legal(board)

    options = {"games": 6, "openings": 0, "out": tmp_path}
    assert match(bot, "random", **options, stop=stop, progress=lambda _: stop.set()).games == 2
    result = match(bot, "random", **options)
    again = match(bot, "random", **options)
    assert (len(starts), again, again.seconds_per_move) == (6, result, result.seconds_per_move)
    assert result.records == match(bot, "random", games=6, openings=0, seed=result.seed).records


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data[:-1],
        lambda data: data[:-40],
        lambda data: data[: len(data) // 3],
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n",
        lambda data: data + data,
        lambda data: b"",
    ],
)
def test_a_log_that_was_cut_short_or_edited(change, tmp_path):
    expected, log = match(**SETTINGS, out=tmp_path), tmp_path / "results.jsonl"
    log.write_bytes(change(log.read_bytes()))
    for _ in range(2):
        assert match(**SETTINGS, out=tmp_path).records == expected.records


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("results.jsonl", '{"game": 99}\n', "line 1 is damaged: there is no game 99"),
        ("results.jsonl", "{}\r{}", "line 1 is damaged"),
        ("settings.json", "[]", "settings.json is damaged"),
        ("settings.json", '{"version": 2, "seed": 1}', "upgrade nogo"),
        ("games/000002.sgf", "(;SZ[5]", "000002.sgf: .*cut off"),
    ],
)
def test_damage_is_named_and_left_alone(name, text, message, tmp_path):
    match(**SETTINGS, out=tmp_path)
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(FormatError, match=message):
        match(**SETTINGS, out=tmp_path)
    assert (tmp_path / name).read_bytes() == text.encode()


@pytest.mark.parametrize(
    "change",
    [
        {"b": "random:seed=1"},
        {"games": 10},
        {"rules": 6},
        {"seed": 2},
        {"time": 1},
        {"openings": 1},
        {"sprt": (0, 10)},
        {"move_timeout": 9},
    ],
)
def test_other_settings_are_refused(change, tmp_path):
    match(**SETTINGS, out=tmp_path)
    with pytest.raises(ValueError, match="other settings"):
        match(**SETTINGS | change, out=tmp_path)
    assert len(lines(tmp_path)) == 8


def test_an_edited_bot_is_another_player(tmp_path):
    match(lambda board: board.legal_moves()[0], "random", games=2, out=tmp_path / "a")
    with pytest.raises(ValueError, match="players was"):
        match(lambda board: board.legal_moves()[-1], "random", games=2, out=tmp_path / "a")
    (tmp_path / "bot.py").write_text("bot = lambda board: 0")
    match(f"{tmp_path}/bot.py:bot", "random", games=2, out=tmp_path / "b")
    (tmp_path / "bot.py").write_text("bot = lambda board: 10")
    with pytest.raises(ValueError, match="players was"):
        match(f"{tmp_path}/bot.py:bot", "random", games=2, out=tmp_path / "b")


def picker(index):
    return lambda board: board.legal_moves()[index]


@pytest.mark.parametrize(
    "make",
    [
        picker,
        lambda n: partial(lambda board, index: board.legal_moves()[index], index=n),
        lambda n: Minimax(depth=1, evaluate=[lambda board: 0, lambda board: 1][n]),
    ],
)
def test_what_a_player_is_made_of_counts(make, tmp_path):
    for _ in range(2):
        match(make(0), "random", games=2, rules=4, out=tmp_path)
    with pytest.raises(ValueError, match="players was"):
        match(make(-1), "random", games=2, rules=4, out=tmp_path)


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(ValueError, match="holds other files"):
        match(**SETTINGS, out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_tournament_resumes(tmp_path):
    players, stop = ["random", "greedy", first_legal], threading.Event()
    options = {"games": 4, "rules": 5, "seed": 1}
    tournament(players, **options, out=tmp_path, stop=stop, progress=lambda _: stop.set())
    assert (
        tournament(players, **options, out=tmp_path).records
        == tournament(players, **options).records
    )
    assert len(lines(tmp_path)) == 12


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_the_same_command_resumes_after_a_signal(how, tmp_path):
    # The bot waits while `hold` exists and some games are kept, so the signal comes mid-match.
    (tmp_path / "bot.py").write_text(
        "import os, time\n"
        "def bot(board):\n"
        "    while os.path.exists('hold') and len(os.listdir('out/games')) > 4:\n"
        "        time.sleep(0.01)\n"
        "    return board.legal_moves()[0]\n"
    )
    (tmp_path / "hold").touch()
    command = [
        *NOGO,
        "match",
        "bot.py:bot",
        "random",
        "--games",
        "300",
        "--size",
        "5",
        "--seed",
        "1",
    ]
    command += ["--workers", "2", "--out", "out", "--json"]
    handle = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=handle) as run:
        assert eventually(lambda: len([*tmp_path.glob("out/games/*.sgf")]) > 4)
        with pytest.raises(BusyError, match="in use"):
            match(**SETTINGS, out=tmp_path / "out")
        workers = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        run.send_signal(signal.Signals[how])
        assert b"Traceback" not in run.stderr.read()
    assert have_ended(workers)
    assert 0 < len(lines(tmp_path / "out")) < 300

    (tmp_path / "hold").unlink()
    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    expected = match(first_legal, "random", games=300, rules=5, seed=1)
    assert (result["wins"], tuple(result["pairs"])) == (expected.wins, expected.pairs)
    assert sorted(line["game"] for line in lines(tmp_path / "out")) == [*range(1, 301)]
