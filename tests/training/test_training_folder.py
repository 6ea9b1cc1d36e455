"""A training folder after damage and kills, and the workers of `nogo train`."""

import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from helpers import NOGO, eventually, have_ended, noise

from nogo import FormatError, StoppedError
from nogo._engine.network import weights_file
from nogo.cli import main
from nogo.gomoku import _weights as gomoku_weights
from nogo.training import _gomoku, _self_play, train

TINY = {"rules": 5, "games": 25, "simulations": 4, "epochs": 0.5, "match_games": 2, "seed": 1}


def contents(folder):
    files = [*folder.glob("*.weights"), *folder.glob("games/*")]
    return {file.name: file.read_bytes() for file in files}


def stop_in(stage):
    stop = threading.Event()
    return {"stop": stop, "progress": lambda now: now.stage == stage and stop.set()}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A run stopped in the fitting of its third generation, and the same run finished."""
    stopped, finished = (tmp_path_factory.mktemp(name) / "run" for name in ("stopped", "finished"))
    train(stopped, generations=2, **TINY)
    train(stopped, generations=3, **TINY, **stop_in("fitting"))
    shutil.copytree(stopped, finished)
    train(finished, generations=3, **TINY)
    return stopped, finished


@pytest.fixture
def folder(runs, tmp_path):
    return shutil.copytree(runs[0], tmp_path / "run")


def cut_off(file):
    file.write_bytes(file.read_bytes()[:200])


def inflate(file):
    with np.load(file) as stored:
        arrays = {**stored, "starts": stored["starts"].astype("S1000000")}
    np.savez_compressed(file, **arrays)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("0001-00000.npz", cut_off),
        ("0002-00001.npz", cut_off),
        ("0002-00000.npz", lambda file: file.unlink()),
        ("0003-00000.npz", cut_off),
        ("0003-00001.npz", inflate),
    ],
)
def test_lost_games_are_played_again_as_they_were(name, damage, folder, runs):
    damage(folder / "games" / name)
    with pytest.warns(UserWarning, match=f"{name} cannot be read: playing its games again"):
        train(folder, generations=3, **TINY)
    assert contents(folder) == contents(runs[1])


def test_a_run_from_nothing_does_not_need_its_first_games(tmp_path):
    train(tmp_path, generations=1, start="playouts", layers=1, **TINY)
    (tmp_path / "games" / "0001-00000.npz").unlink()
    assert len(train(tmp_path, generations=2, **TINY)) == 2
    assert not (tmp_path / "games" / "0001-00000.npz").exists()


def test_each_copy_of_the_best_network_restores_the_other(folder):
    before = contents(folder)
    promoted = [each.number for each in train(folder, generations=2) if each.promoted]
    best = f"{max(promoted, default=0):04}.weights"
    cut_off(folder / best)
    with pytest.warns(UserWarning, match="restoring it from best.weights"):
        train(folder, generations=2)
    cut_off(folder / "best.weights")
    train(folder, generations=2)
    assert contents(folder) == before


def test_the_command_says_what_it_mended(folder):
    cut_off(folder / "games" / "0003-00001.npz")
    options = "--generations 3 --games 25 --simulations 4 --epochs 0.1 --match-games 2"
    done = subprocess.run(
        [*NOGO, "train", folder, *options.split()], capture_output=True, text=True
    )
    assert done.returncode == 0
    assert done.stderr.splitlines()[0].endswith("00001.npz cannot be read: playing its games again")
    assert "Warning" not in done.stderr


def test_what_a_kill_left_is_cleared(folder):
    ours = [folder / ".run.json.0123456789ab.tmp", folder / "games" / ".1.npz.0123456789ab.tmp"]
    for file in [*ours, folder / ".notes.tmp"]:
        file.touch()
    train(folder, generations=2)
    assert [*folder.rglob("*.tmp")] == [folder / ".notes.tmp"]


def test_a_huge_run_file_is_refused_unparsed(folder):
    (folder / "run.json").write_text(f"[{'{},' * 200_000}0]")
    with pytest.raises(FormatError, match=r"run\.json.*160,000 values.*best\.weights"):
        train(folder)


def test_an_unfinished_generation_gets_the_games_that_are_asked_for(folder):
    assert train(folder, generations=3, **TINY | {"games": 40})[-1].games == 40


def test_another_start_is_refused(folder, tmp_path):
    other = noise(1, 8)
    (tmp_path / "other.weights").write_bytes(weights_file.dumps(other))
    for start in ("playouts", tmp_path / "other.weights"):
        with pytest.raises(ValueError, match="did not start from"):
            train(folder, generations=2, start=start)
    assert len(train(folder, generations=2, start="learned")) == 2


def test_a_hidden_file_of_the_users_is_kept(tmp_path):
    (tmp_path / ".start").write_text("mine")
    with pytest.raises(ValueError, match="holds other files"):
        train(tmp_path, generations=1, **TINY)
    assert (tmp_path / ".start").read_text() == "mine"


def test_a_stopped_run_calls_its_threads_back(tmp_path, monkeypatch):
    stop, called_back = threading.Event(), []

    def play(job, ended=None):
        stop.set()
        called_back.append(ended is not None and ended.wait(60))
        raise StoppedError

    monkeypatch.setattr(_self_play, "play", play)
    with ThreadPoolExecutor(1) as pool:
        train(tmp_path, executor=pool, stop=stop, **TINY | {"games": 1})
    assert called_back == [True]


@pytest.mark.parametrize("options", ["--share 3", "--workers 2 --scheduler tcp://127.0.0.1:0"])
def test_an_option_that_would_do_nothing_is_refused(options, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["train", str(tmp_path), *options.split()])
    assert options.split()[0] in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="no signals to send")
@pytest.mark.parametrize("kind", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_command(kind, tmp_path):
    options = "--size 5 --games 100000 --simulations 8 --workers 2"
    with subprocess.Popen([*NOGO, "train", tmp_path, *options.split()]) as process:
        try:
            assert eventually(lambda: any(tmp_path.glob("games/*.npz")))
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(getattr(signal, kind))
    try:
        assert len(children) >= 2
        assert have_ended([child.pid for child in children])
    finally:
        for child in filter(psutil.Process.is_running, children):
            child.kill()


def test_the_gomoku_fitter_replaces_only_weights(tmp_path, monkeypatch, capsys):
    def fit(out):
        options = "--generations 1 --games 2 --nodes 20"
        monkeypatch.setattr(sys, "argv", ["fit", str(out), *options.split()])
        _gomoku.main()

    shutil.copy(gomoku_weights.FILE, ours := tmp_path / "weights.json")
    fit(ours)
    assert ours.read_bytes() != gomoku_weights.FILE.read_bytes()

    monkeypatch.setattr("nogo.gomoku.fitting.self_play", lambda *_: pytest.fail("the games began"))
    (other := tmp_path / "package.json").write_text("{}")
    for out in (other, tmp_path / "missing" / "weights.json"):
        with pytest.raises(SystemExit):
            fit(out)
        assert out.name in capsys.readouterr().err
    assert other.read_text() == "{}"
