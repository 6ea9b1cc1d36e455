"""The fuzzer's targets, each of which asserts its own properties."""

import random

import pytest
from fuzzing import FOUND, TARGETS


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("path", sorted(FOUND.glob("*")), ids=lambda path: path.name)
def test_an_input_that_once_failed(path):
    TARGETS[path.name.partition("-")[0]][0](path.read_bytes())


@pytest.mark.parametrize("name", TARGETS)
def test_the_seeds_with_a_byte_changed(name):
    (run, seeds), rng = TARGETS[name], random.Random(1)
    for seed in seeds:
        run(seed)
        for at in rng.choices(range(len(seed)), k=10):
            run(seed[:at] + rng.randbytes(1) + seed[at + 1 :])
