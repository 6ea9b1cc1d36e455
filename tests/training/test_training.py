import itertools
import json
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from helpers import after, mover_wins
from stored import STORED

import nogo
from nogo import Board, BusyError, FormatError, MCTSPlayer, Rules
from nogo._engine.network import weights_file
from nogo.cli import main
from nogo.training import _self_play, train

TINY = {"rules": 4, "games": 25, "simulations": 8, "epochs": 1, "match_games": 4, "seed": 1}


def outcome(folder, generations):
    files = {file.name: file.read_bytes() for file in folder.glob("*.weights")}
    return [replace(each, seconds=0) for each in generations], files


@pytest.mark.parametrize("weights", [None, weights_file.built_in()], ids=["playouts", "learned"])
def test_self_play_records_exact_values_where_the_solver_reaches(weights):
    rules = [Rules(3), Rules(4, 2), Rules(5, 2)]
    games = _self_play.play(_self_play.Job(weights, rules, 30, 20, 1))
    moves, values, choices = map(iter, (games.moves, games.values, games.choices))
    policies = iter(np.split(games.visits, np.cumsum(games.choices)))
    for start, length in zip(games.starts, games.lengths, strict=True):
        board = Board.from_diagram(start.decode())
        for _ in range(length):
            value, count, policy = next(values), next(choices), next(policies)
            if count:
                assert (value, count) == (1 if mover_wins(board) else -1, board.count_legal())
                wins = [not mover_wins(after(board, move)) for move in board.legal_moves()]
                if value == 1:
                    assert policy.any()
                    assert not policy[np.logical_not(wins)].any()
            board = after(board, next(moves))
        assert board.is_over()


def test_drills_are_other_endings_with_exact_margins():
    games = _self_play.play(_self_play.Job(weights_file.built_in(), [Rules(7)], 2, 10, 1))
    assert (games.played, len(games.drills)) == (2, 18)
    arrays = games.moves, games.choices, games.values, games.margins
    parts = zip(*(np.split(array, np.cumsum(games.lengths)[:-1]) for array in arrays), strict=True)
    endings = set()
    for moves, choices, values, margins in itertools.compress(parts, games.drills):
        first = np.flatnonzero(choices)[0]
        board = Board(7)
        for move in moves[:first].tolist():
            board.push(move)
        wins = nogo.solve(board).winner is board.turn
        assert (values[first] == 1, margins[first] > 0) == (wins, wins)
        endings.add(moves.tobytes())
    assert len(endings) > 12


def test_a_network_learns_from_nothing(tmp_path):
    options = {"games": 100, "simulations": 40, "epochs": 8, "learning_rate": 0.01, "layers": 1}
    train(tmp_path, rules=5, generations=1, start="playouts", match_games=2, seed=1, **options)
    player = MCTSPlayer(simulations=1, evaluate=tmp_path / "0001.weights")
    assert nogo.arena.match(player, "random", games=100, rules=5, seed=1).wins >= 85


@pytest.mark.parametrize(
    ("network", "epochs", "rate"),
    [({}, 0.6, 0.0006), ({"start": "playouts"}, 2, 0.002), ({"layers": 1}, 2, 0.002)],
    ids=["trained", "from nothing", "shallower"],
)
def test_a_trained_network_is_fitted_more_gently_by_default(network, epochs, rate, tmp_path):
    def run(name, epochs=None, rate=None):
        options = TINY | network | {"epochs": epochs, "learning_rate": rate}
        return outcome(tmp_path / name, train(tmp_path / name, generations=2, **options))

    default = run("default")
    assert default == run("given", epochs, rate)
    assert default != run("longer", epochs=6)
    assert default != run("faster", rate=0.004)


@pytest.mark.parametrize("stage", ["self-play", "fitting", "match"])
def test_a_run_is_the_same_however_it_is_stopped_or_spread(stage, tmp_path):
    expected = outcome(tmp_path / "a", train(tmp_path / "a", generations=2, **TINY))
    stop = threading.Event()

    def progress(now):
        if (now.generation, now.stage) == (2, stage) and now.done:
            stop.set()

    assert len(train(tmp_path / "b", generations=2, stop=stop, progress=progress, **TINY)) == 1
    with ThreadPoolExecutor(2) as executor:
        generations = train(tmp_path / "b", generations=2, executor=executor, **TINY)
    assert outcome(tmp_path / "b", generations) == expected


def test_only_a_winner_is_promoted(tmp_path):
    options = TINY | {"rules": 7, "games": 1, "match_games": 10}
    [untrained] = train(tmp_path, generations=1, layers=0, **options)
    assert untrained.wins < untrained.losses
    assert not untrained.promoted
    assert (tmp_path / "best.weights").read_bytes() == weights_file.built_in()


@pytest.mark.parametrize(
    ("match_games", "promoted", "ends_early"),
    [(2, False, False), (16, True, False), (400, True, True)],
    ids=["too few games", "by the interval", "by the SPRT"],
)
def test_a_winner_is_promoted_once_its_match_shows_it(match_games, promoted, ends_early, tmp_path):
    shutil.unpack_archive(STORED / "training-1.zip", tmp_path / "old")
    weak, folder = tmp_path / "old" / "0001.weights", tmp_path / "run"
    options = TINY | {"rules": 7, "games": 1, "match_games": match_games}
    with pytest.warns(UserWarning, match="version 1.*going on from the built-in network"):
        [new] = train(folder, generations=1, start=weak, **options)
    assert new.wins > new.losses
    assert (new.promoted, new.wins + new.losses < match_games) == (promoted, ends_early)
    best = folder / "0001.weights" if promoted else weak
    assert (folder / "best.weights").read_bytes() == best.read_bytes()


def set_first_match(folder, wins, losses):
    run = json.loads((folder / "run.json").read_text())
    run["generations"][0] |= {"wins": wins, "losses": losses, "promoted": False}
    (folder / "run.json").write_text(json.dumps(run))


@pytest.fixture
def players(monkeypatch):
    """The weights that play each batch of self-play."""
    seen, play = [], _self_play.play
    monkeypatch.setattr(_self_play, "play", lambda job, _: seen.append(job.weights) or play(job))
    return seen


@pytest.mark.parametrize(("wins", "player"), [(8, "0001.weights"), (7, "0000.weights")])
def test_a_network_plays_on_unless_it_was_clearly_worse(wins, player, players, tmp_path):
    train(tmp_path, generations=1, layers=0, **TINY)
    set_first_match(tmp_path, wins, 10)
    train(tmp_path, generations=2, **TINY)
    assert players[-1] == (tmp_path / player).read_bytes()


def test_the_best_plays_in_place_of_a_damaged_network(players, tmp_path):
    train(tmp_path, generations=1, layers=0, **TINY)
    set_first_match(tmp_path, 10, 10)
    (tmp_path / "0001.weights").write_bytes(b"nonsense")
    with pytest.warns(UserWarning, match=r"0001\.weights cannot be read: the best so far plays"):
        train(tmp_path, generations=2, **TINY)
    assert players[-1] == weights_file.built_in()


def test_a_network_that_began_afresh_stays_young_when_deepened(tmp_path):
    def run(name, epochs, rate):
        options = TINY | {"epochs": epochs, "learning_rate": rate}
        train(tmp_path / name, generations=1, layers=1, **options)
        return outcome(tmp_path / name, train(tmp_path / name, generations=2, layers=20, **options))

    assert run("default", None, None) == run("given", 2, 0.002)


def test_a_board_with_few_choices_has_something_to_fit(tmp_path):
    holes = [(x, y) for x in range(7) for y in range(7) if (x + y) % 2 and (x, y) != (1, 0)]
    [generation] = train(tmp_path, generations=1, **TINY | {"rules": Rules(7, holes=holes)})
    assert generation.positions >= generation.games


@pytest.mark.parametrize("name", ["run.json", "0000.weights"])
def test_a_damaged_file_that_nothing_can_replace_is_named(name, tmp_path):
    train(tmp_path, generations=1, **TINY | {"layers": 0, "rules": 7, "games": 1})
    (tmp_path / "best.weights").unlink()
    (tmp_path / name).write_bytes(b"PK\3\4 nonsense")
    with pytest.raises(FormatError, match=name):
        train(tmp_path, generations=2, **TINY)


def test_a_lost_start_is_not_taken_for_playouts(tmp_path):
    train(tmp_path, generations=1, **TINY | {"layers": 0, "rules": 7, "games": 1})
    (tmp_path / "0000.weights").unlink()
    (tmp_path / "best.weights").unlink()
    with pytest.raises(FileNotFoundError, match=r"0000\.weights"):
        train(tmp_path, generations=2, **TINY)


def test_a_run_goes_on_without_its_learner_or_its_start(tmp_path):
    start, folder = tmp_path / "start.weights", tmp_path / "run"
    start.write_bytes(weights_file.built_in())
    train(folder, generations=1, start=start, **TINY)
    start.unlink()
    data = bytearray((folder / "0001.learner").read_bytes())
    data[100_000:100_008] = b"\xff" * 8
    (folder / "0001.learner").write_bytes(data)
    with pytest.warns(UserWarning, match=r"going on from 0001\.weights"):
        assert train(folder, generations=2, start=start, **TINY)[1].value_loss < 1


def test_a_run_goes_on_without_its_learner_and_its_last_weights(tmp_path):
    options = TINY | {"rules": 7, "games": 1, "match_games": 10}
    assert not train(tmp_path, generations=1, layers=0, **options)[0].promoted
    for file in tmp_path.glob("0001.*"):
        file.unlink()
    with pytest.warns(UserWarning, match="starts afresh"):
        assert len(train(tmp_path, generations=2, **options)) == 2


def test_a_fit_that_diverges_is_not_kept(tmp_path):
    with pytest.raises(ValueError, match="diverged"):
        train(tmp_path, generations=1, **TINY | {"learning_rate": 1, "layers": 40, "epochs": 40})
    assert train(tmp_path, generations=1, **TINY)[0].value_loss < 1


def test_a_folder_is_not_misused(tmp_path):
    def again(_):
        with pytest.raises(BusyError):
            train(tmp_path / "run")

    train(tmp_path / "run", generations=1, progress=again, **TINY)
    with pytest.raises(ValueError, match="seed 1, not 2"):
        train(tmp_path / "run", seed=2)
    with pytest.raises(ValueError, match="holds other files"):
        train(tmp_path)


@pytest.mark.parametrize(
    "options",
    [
        {"rules": []},
        {"rules": 1},
        {"games": 0},
        {"simulations": 2.5},
        {"layers": 65},
        {"start": "best.weights"},
        {"learning_rate": float("nan")},
        {"executor": 2},
    ],
)
def test_bad_arguments_leave_no_folder(options, tmp_path):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        train(tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_training_needs_no_framework(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert len(train(tmp_path, generations=1, **TINY)) == 1


def test_the_command(tmp_path, capsys):
    options = "--size 4x3 --also 3:B2 --generations 1 --games 30 --simulations 4 --match-games 2"
    assert main(["train", str(tmp_path), *options.split(), "--workers", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["games"] == 30
    starts = {start for file in tmp_path.glob("games/*") for start in np.load(file)["starts"]}
    rules = {Board.from_diagram(start.decode()).rules for start in starts}
    assert rules == {Rules(4, 3), Rules(3, holes=["B2"])}
    assert MCTSPlayer(simulations=9, evaluate=tmp_path / "best.weights").search(Board(4)).nodes == 9


def test_a_run_keeps_its_rules_until_it_is_given_others(tmp_path, capsys):
    def boards_of(number, *options):
        tiny = f"--generations {number} --games 2 --simulations 2 --match-games 2 --layers 0"
        assert main(["train", str(tmp_path), *tiny.split(), *options]) == 0
        starts = np.load(tmp_path / "games" / f"{number:04}-00000.npz")["starts"]
        return {Board.from_diagram(start.decode()).rules for start in starts}

    first = {Rules(3, holes=["A1"], forbid_center_opening=True)}
    assert boards_of(1, "--size", "3", "--holes", "A1", "--forbid-center-opening") == first
    assert boards_of(2) == first
    assert boards_of(3, "--size", "4") == boards_of(4) == {Rules(4)}
