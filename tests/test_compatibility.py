"""What a released program calls, and what its users stored, must keep working."""

import copy
import gzip
import json
import pickle
import pickletools
import pkgutil
import re
import shutil
import threading
from importlib import import_module
from itertools import pairwise

import pytest
import stored
from helpers import DATA, ROOT, python
from stored import STORED

import nogo
from nogo import Board, Color, FormatError, Rules, arena, pickles, records, rl
from nogo._engine.network import weights_file


def unpickled(name):
    return pickle.loads((STORED / name).read_bytes())


def test_every_public_module_says_what_it_exports():
    found = pkgutil.walk_packages(nogo.__path__, "nogo.")
    public = [module.name for module in found if "._" not in module.name]
    assert [name for name in public if not hasattr(import_module(name), "__all__")] == []


def test_the_public_surface_is_the_recorded_one():
    now = python(ROOT / "tools" / "surface.py").splitlines()
    recorded = (DATA / "surface.txt").read_text().splitlines()
    assert [line for line in recorded if line not in now] == [], "this may break users' programs"
    assert [line for line in now if line not in recorded] == [], "add these to surface.txt"


def test_pickled_values():
    old, new = unpickled("values-1.pickle"), stored.values()
    assert old == new
    assert [board.history for board in old["boards"]] == [board.history for board in new["boards"]]
    assert [board.key for board in old["boards"]] == [0xFF6AC32FB6C734FD, 0xD33F8F707665E94C]
    assert old["match"].records == stored.games()
    assert str(old["standings"]) == str(new["standings"])
    assert unpickled("batch-1.pickle").board(0) == stored.board()


def test_pickled_players():
    for old, new in zip(unpickled("players-1.pickle"), stored.players(), strict=True):
        assert type(old) is type(new)
        if hasattr(old, "command"):
            assert (old.command, old.timeout, old.name) == (new.command, new.timeout, new.name)
        else:
            board = stored.gomoku_board() if "gomoku" in old.__module__ else Board()
            assert old.choose_move(board) == new.choose_move(board)


def test_pickled_small_values():
    old, new = unpickled("small-values-1.pickle"), stored.small_values()
    assert (old, [*map(type, old)]) == (new, [*map(type, new)])


def test_pickled_search_details():
    old, new = unpickled("search-details-1.pickle"), stored.search_details()
    assert old == new
    assert (old[0].prior, old[0].pv, old[0].winner) == (0.25, new[0].pv, Color.BLACK)
    first = unpickled("values-1.pickle")["search"].candidates[0]
    assert (first.prior, first.pv, first.winner) == (None, (first.move,), None)


def test_pickled_regions():
    assert unpickled("regions-1.pickle") == stored.regions()


def test_a_pickled_review_of_many_games():
    assert unpickled("bulk-review-1.pickle") == stored.bulk_review()


def test_a_pickled_tree(monkeypatch):
    old, new = unpickled("tree-1.pickle"), stored.tree()
    assert (old.path, records.dumps(old)) == (new.path, records.dumps(new))
    monkeypatch.setattr(pickles, "PICKLE_VERSION", 0)
    with pytest.raises(FormatError, match="format 1: upgrade nogo"):
        unpickled("tree-1.pickle")


def test_pickled_engine_parts():
    old, new = unpickled("engine-parts-1.pickle"), stored.engine_parts()
    assert (old[:2], old[2].weight) == (new[:2], new[2].weight)
    for player, twin in zip(old[3:], new[3:], strict=True):
        assert player.search(Board(5)).candidates == twin.search(Board(5)).candidates


def test_pickled_errors():
    for old, new in zip(unpickled("errors-1.pickle"), stored.errors(), strict=True):
        assert (type(old), str(old), vars(old)) == (type(new), str(new), vars(new))


# Gymnasium's spaces hold arrays, which the oldest NumPy pickled under its own old names.
@pytest.mark.filterwarnings("ignore:numpy.core:DeprecationWarning")
def test_pickled_environments():
    new, old = stored.environments(), unpickled("environments-1.pickle")
    for environment, state, _ in (old, new):
        environment.step(0)
        state.apply_action(0)
    assert (old[0].last()[0]["observation"] == new[0].last()[0]["observation"]).all()
    assert (str(old[1]), old[2].num_distinct_actions()) == (str(new[1]), 81)


def test_pickled_players_with_functions():
    players = unpickled("function-players-1.pickle"), stored.players_with_functions()
    for old, new, board in zip(*players, [Board(), stored.gomoku_board(), Board()], strict=True):
        assert old.search(board).candidates == new.search(board).candidates


@pytest.mark.parametrize(
    "value", [*stored.values().values(), *stored.players()], ids=lambda value: type(value).__name__
)
def test_a_pickle_from_a_later_release_is_refused(value, monkeypatch):
    assert type(copy.deepcopy(value)) is type(value)
    data = pickle.dumps(value)
    monkeypatch.setattr(pickles, "PICKLE_VERSION", 0)
    with pytest.raises(FormatError, match="format 1: upgrade nogo"):
        pickle.loads(data)


def test_a_pickle_names_only_public_paths():
    with pytest.raises(records.AmbiguousRecordError) as ambiguous:
        records.loads("(;B[aa])")
    error = ambiguous.value.with_traceback(None)  # which Dask would have pickled too
    newer = [records.PartialRules(9), error, rl.BoardBatch.from_boards([Board()])]
    newer += stored.tuning(), stored.bulk_review(), stored.tree(), stored.regions()
    kinds = stored.small_values, stored.errors, stored.environments, stored.players
    for value in [
        *stored.values().values(),
        *stored.players_with_functions(),
        *stored.search_details(),
        *stored.engine_parts(),
        *(value for make in kinds for value in make()),
        *newer,
    ]:
        data = pickle.dumps(value)
        assert type(pickle.loads(data)) is type(value)
        texts = [text for _, text, _ in pickletools.genops(data) if isinstance(text, str)]
        for module, name in pairwise(texts):
            if re.fullmatch(r"nogo\.[\w.:]+", module):
                assert not re.search(r"[.:]_", module if ":" in module else f"{module}.{name}")


def test_sgf_with_our_options():
    assert records.load_all(STORED / "games-1.sgf") == stored.games()


def test_samples():
    assert rl.Samples.load(STORED / "samples-1.npz") == stored.samples()


def test_a_match_folder_resumes(tmp_path):
    folder = shutil.copytree(STORED / "match-1", tmp_path / "match")
    log = folder / "results.jsonl"
    kept = b"".join(log.read_bytes().splitlines(keepends=True)[:2])
    log.write_bytes(kept)
    result = arena.match("greedy", nogo.Minimax(depth=1), out=folder, **stored.MATCH)
    assert result.games == 4
    assert result.records[0] == records.load(STORED / "match-1" / "games" / "000001.sgf")
    assert log.read_bytes().startswith(kept)


def test_a_tuning_folder_resumes_and_its_result_opens(tmp_path):
    folder = shutil.copytree(STORED / "tuning-1", tmp_path / "tuning")
    log, old = (folder / "results.jsonl").read_bytes(), unpickled("tuning-1.pickle")
    resumed = stored.tuning(folder)
    assert (folder / "results.jsonl").read_bytes() == log
    assert (old.best, old.match) == (resumed.best, resumed.match)
    assert [trial.score for trial in old.history] == [trial.score for trial in resumed.history]
    assert "<polyline" in old.svg()


def test_a_ladder_folder_resumes(tmp_path):
    folder = shutil.copytree(STORED / "ladder-1", tmp_path / "ladder")
    log = (folder / "results.jsonl").read_bytes()
    assert arena.place("random", out=folder, **stored.LADDER).games == 4
    assert (folder / "results.jsonl").read_bytes() == log


def test_a_pickled_player_needs_neither_its_weights_file_nor_its_system():
    old = pickle.loads(gzip.decompress((STORED / "weights-player-1.pickle.gz").read_bytes()))
    assert (old.evaluate.name, old.search(Board()).value) == ("mine.weights", 0)
    assert not re.search(rb"pathlib|numpy", pickle.dumps([old, stored.values()]))


def test_a_corpus_keeps_its_fields():
    old = json.loads((STORED / "corpus-1.json").read_bytes())
    assert old.items() <= nogo.corpus.describe(stored.board()).items()


def test_a_checkpoint_and_a_proof(tmp_path):
    checkpoint = shutil.copy(STORED / "checkpoint-1.json", tmp_path)
    solution = nogo.solve(Board(4), checkpoint=checkpoint)
    assert (solution.winner, solution.nodes) == (Color.WHITE, 0)
    proof = nogo.solver.check_proof(STORED / "proof-1.txt")
    assert (proof.position.rules, proof.winner) == (Rules(3, 2), Color.WHITE)


def test_a_training_folder_of_version_2(tmp_path):
    shutil.unpack_archive(STORED / "training-2.zip", tmp_path)
    games = (tmp_path / "games" / "0001-00000.npz").read_bytes()
    generations = nogo.training.train(tmp_path, generations=2, **stored.TRAINING)
    assert [(each.number, each.layers) for each in generations] == [(1, 0), (2, 0)]
    assert (tmp_path / "games" / "0001-00000.npz").read_bytes() == games


def test_weights_and_a_training_folder(tmp_path):
    shutil.unpack_archive(STORED / "training-1.zip", tmp_path)
    network = weights_file.network_of((tmp_path / "0001.weights").read_bytes())
    assert network.logits(stored.board())[0] == pytest.approx(-0.022467613)
    assert nogo.Minimax(depth=1, evaluate=tmp_path / "0001.weights").search(Board(4)).nodes
    stop, options = threading.Event(), stored.TRAINING | {"rules": 5}
    stop.set()
    # The first call changes the rules, and so rewrites run.json before it is stopped.
    for event in stop, None:
        with pytest.warns(UserWarning, match=r"0001\.weights is of version 1.*starts afresh"):
            generations = nogo.training.train(tmp_path, generations=2, stop=event, **options)
    assert [(each.number, each.layers) for each in generations] == [(1, 1), (2, 1)]
