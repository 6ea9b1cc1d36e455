"""The loop: self-play, fitting, and a match that may promote the result."""

from __future__ import annotations

import math
import os
import random
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from time import monotonic
from typing import Any, Literal, cast

import numpy as np

from nogo._engine.network import weights_file
from nogo._engine.network.arrays import Version1, Weights
from nogo._support import arguments as check
from nogo._support.executors import feed, recall_for
from nogo._support.files import PathLike, as_path
from nogo.arena import SPRT, match
from nogo.errors import StoppedError
from nogo.pickles import Versioned
from nogo.players import MCTSPlayer
from nogo.rules import Rules
from nogo.training import _folder, _self_play
from nogo.training._folder import Folder, Generation, Start, opened, playable, sound_weights
from nogo.training._game_files import part_sizes
from nogo.training._learner import Learner
from nogo.training._positions import Positions
from nogo.training._self_play import Games

# Whose games a fitting draws on.
_MOST_GENERATIONS = 20
# Epochs and learning rate. At the first pace, a trained network forgets more than it learns.
_YOUNG_PACE, _TRAINED_PACE = (2, 0.002), (0.6, 0.0006)
_MATCH_SIMULATIONS = 32
_MATCH_TEST = SPRT(0, 40)
# Guessing scores under 7.
_MOST_LOSS = 10
_BUILT_IN = "the built-in network"


@dataclass(frozen=True)
class Progress(Versioned):
    """How far a generation has come in one of its stages. `result` is set once it has ended."""

    generation: int
    stage: Literal["self-play", "fitting", "match"]
    done: int
    total: int
    result: Generation | None = None


def train(
    folder: PathLike,
    *,
    rules: Rules | int | Sequence[Rules | int] | None = None,
    generations: int = 10,
    games: int = 1000,
    simulations: int = 160,
    start: Literal["learned", "playouts"] | os.PathLike[str] | None = None,
    layers: int | None = None,
    epochs: float | None = None,
    learning_rate: float | None = None,
    match_games: int = 1000,
    seed: int | None = None,
    executor: Executor | None = None,
    stop: Event | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> list[Generation]:
    """Train a network, and keep the best so far as `best.weights` in `folder`.

    The same call resumes. A later one may change anything but `seed` and `start`.

    Args:
        folder: Keeps the games, the networks and the state of the run.
        rules: Or several, from which each game draws; repeat one for more of it. The matches are
            on the first. By default those that the folder had last, or 9x9 in a new one.
        generations: The number to reach, with those that the folder has.
        games: Of self-play in a generation.
        simulations: For a quarter of their moves. The others get a fifth as many.
        start: "learned" goes on from the built-in network, and a Path from that file. With
            "playouts", training starts from nothing. By default the folder's, or "learned".
            Weights of version 1 only play: the fitting then goes on from the built-in network.
        layers: The network's depth; by default as it was. A deeper one goes on from what
            was learned, and a shallower one starts afresh.
        epochs: Positions drawn in fitting, for each new one. By default 0.6, or 2 for a young
            network: one that starts from nothing, or is shallower than the built-in one.
        learning_rate: The size of the fitting's steps. By default 0.0006, or 0.002 if it is young.
        match_games: The most against the best so far. A generation replaces it by passing an SPRT
            of 0 against 40 Elo, or if these end first, with a 95% interval above 0.
        seed: Makes a run repeat on one machine, however it is spread out or interrupted.
        executor: Plays the self-play games and the matches.
        stop: Ends the run when set. Finished games are kept.
        progress: Is called often in every stage.

    Returns:
        All of the folder's finished generations.
    """
    several: Sequence[Any] = rules if isinstance(rules, list | tuple) else [rules]
    mix = None if rules is None else playable(several)
    recipe = _Recipe(
        check.integer("games", games, 1, _folder.MOST_GAMES),
        check.integer("simulations", simulations, 2, _folder.MOST_SIMULATIONS),
        None if layers is None else check.integer("layers", layers, 0, weights_file.MOST_LAYERS),
        None if epochs is None else check.real("epochs", epochs, 0.001, 1000),
        None if learning_rate is None else check.real("learning_rate", learning_rate, 0, 1),
        check.integer("match_games", match_games, 1, 10**6),
    )
    generations = check.integer("generations", generations, 1, _folder.MOST_GENERATIONS)
    seed = None if seed is None else check.integer("seed", seed)
    executor = check.optional_executor(executor)
    check.optional_event(stop)
    check.optional_callback("progress", progress)
    first = None if start is None else _checked_start(start)

    with opened(as_path(folder, "folder"), seed, mix, first) as run, suppress(StoppedError):
        while len(run.generations) < generations:
            _Round(run, recipe, executor, stop or Event(), progress).play()
    return run.generations


def _checked_start(start: object) -> Start:
    if isinstance(start, os.PathLike):
        return Path(start)
    if not isinstance(start, str) or start not in ("learned", "playouts"):
        error = ValueError if isinstance(start, str) else TypeError
        raise error(f"start must be 'learned', 'playouts' or a Path, not {check.show(start)}")
    return "learned" if start == "learned" else "playouts"


@dataclass(frozen=True)
class _Recipe:
    games: int
    simulations: int
    layers: int | None
    epochs: float | None
    learning_rate: float | None
    match_games: int


@dataclass
class _Round:
    folder: Folder
    recipe: _Recipe
    executor: Executor | None
    stop: Event
    progress: Callable[[Progress], object] | None

    def play(self) -> None:
        started, folder = monotonic(), self.folder
        self.number, best = len(folder.generations) + 1, folder.best_file()
        weights = None if best is None else weights_file.read(best)
        learner = self._learner()
        # A run from nothing soon outgrows its first games. A trained network needs all it can get.
        outgrown = self.number // 2 if folder.from_playouts else 0
        oldest = max(outgrown, self.number - _MOST_GENERATIONS) + 1
        older = [self._games(number, weights) for number in range(oldest, self.number)]
        new = self._games(self.number, weights)
        positions = int(np.count_nonzero(new.choices * new.weights))
        games = Games.join([*older, new])
        unseen = (
            int(np.count_nonzero(games.choices * games.weights)) if learner.is_blank else positions
        )
        losses = self._fit(learner, games, unseen)
        wins, lost, won = self._match(folder.add_weights(self.number, learner.weights()), best)
        work = new.played, positions, self.recipe.simulations
        seconds = round(monotonic() - started, 1)
        result = Generation(self.number, learner.layers, *work, *losses, wins, lost, seconds, won)
        folder.is_young |= learner.is_blank
        folder.finish(result, learner.dumps())
        if self.progress is not None:
            self.progress(Progress(self.number, "match", wins + lost, wins + lost, result))

    def _seed(self, number: int, *purpose: object) -> int:
        return random.Random(str((self.folder.seed, number, *purpose))).getrandbits(63)

    def _report(self, stage: Literal["self-play", "fitting", "match"], done: int, of: int) -> None:
        if self.progress is not None:
            self.progress(Progress(self.number, stage, done, of))
        if self.stop.is_set():
            raise StoppedError

    def _learner(self) -> Learner:
        folder, seed = self.folder, self._seed(self.number, "learner")
        earlier, layers = folder.generations, self.recipe.layers
        if earlier and layers in (None, earlier[-1].layers):
            learner = Learner(earlier[-1].layers, seed)
            if learner.load(folder.learner_file()):
                return learner
        source, weights = self._latest_weights()
        if layers is None and earlier and source != _BUILT_IN:
            layers = earlier[-1].layers
        elif layers is None:
            layers = (weights or _built_in()).layers
        learner = Learner(layers, seed)
        if weights is not None and weights.layers <= layers:
            learner.adopt(weights)
        remedy = "the fitting starts afresh" if learner.is_blank else f"going on from {source}"
        if isinstance(_network_in(last := folder.weights_file(len(earlier))), Version1):
            problem = "is of version 1, which can play but cannot be fitted"
            warnings.warn(f"{last} {problem}: {remedy}", stacklevel=4)
        elif earlier and self.recipe.layers in (None, earlier[-1].layers):
            warnings.warn(f"{folder.learner_file()} cannot be read: {remedy}", stacklevel=4)
        return learner

    def _latest_weights(self) -> tuple[str | None, Weights | None]:
        """The name of those that a fitting can go on from, which version 1's are not, and they."""
        for file in map(self.folder.weights_file, range(self.number - 1, -1, -1)):
            if isinstance(weights := _network_in(file), Weights):
                return file.name, weights
        return (None, None) if self.folder.from_playouts else (_BUILT_IN, _built_in())

    def _games(self, number: int, best: bytes | None) -> Games:
        """A generation's self-play. What its files lack is played, as it was the first time."""
        folder, is_earlier = self.folder, number < self.number
        wanted = folder.generations[number - 1] if is_earlier else self.recipe
        parts, sizes = folder.games.parts(number), part_sizes(wanted.games)
        lacking = {
            part: size
            for part, size in enumerate(sizes)
            if part not in parts or (not is_earlier and parts[part].played < size)
        }
        for part in sorted(lacking.keys() - parts):
            if (file := folder.games.file(number, part)).exists() or is_earlier:
                warnings.warn(f"{file} cannot be read: playing its games again", stacklevel=4)
        if lacking or not is_earlier:
            then = folder.player_file(number)
            weights = None if then is None else sound_weights(then)
            if then is not None and weights is None:
                warnings.warn(f"{then} cannot be read: the best so far plays", stacklevel=4)
                weights = best
            job = partial(_self_play.Job, weights, folder.rules)
            jobs = {
                part: job(size, wanted.simulations, self._seed(number, "games", part))
                for part, size in lacking.items()
            }
            parts |= self._play_parts(number, jobs, wanted.games)
        return Games.join([parts[part] for part in sorted(parts)])

    def _play_parts(
        self, number: int, jobs: dict[int, _self_play.Job], total: int
    ) -> dict[int, Games]:
        played, done = {}, total - sum(job.games for job in jobs.values())
        with closing(_results(jobs, self.executor, self.stop)) as results:
            self._report("self-play", done, total)
            for part, games in results:
                self.folder.games.add(number, part, games)
                played[part] = games
                done += games.played
                self._report("self-play", done, total)
        return played

    def _fit(self, learner: Learner, games: Games, count: int) -> tuple[float, float]:
        epochs, rate = self._pace(learner)
        steps, history = math.ceil(epochs * count / learner.BATCH), []
        for losses in learner.fit(Positions(games), steps, rate, self._seed(self.number, "fit")):
            history.append(losses)
            self._report("fitting", len(history), steps)
        value, policy = np.mean(history[-math.ceil(steps / 10) :], 0).round(4).tolist()
        if not value + policy < _MOST_LOSS:
            raise ValueError("the fitting diverged: go on with a lower learning_rate")
        return value, policy

    def _pace(self, learner: Learner) -> tuple[float, float]:
        """The fitting's epochs and learning rate."""
        is_young = self.folder.is_young or learner.is_blank or learner.layers < _built_in().layers
        epochs, rate = _YOUNG_PACE if is_young else _TRAINED_PACE
        return (
            epochs if self.recipe.epochs is None else self.recipe.epochs,
            rate if self.recipe.learning_rate is None else self.recipe.learning_rate,
        )

    def _match(self, candidate: Path, best: Path | None) -> tuple[int, int, bool]:
        games = self.recipe.match_games
        effort = _MATCH_SIMULATIONS * (1 if best else _self_play.PLAYOUTS_PER_SIMULATION)
        result = match(
            MCTSPlayer(evaluate=candidate, simulations=_MATCH_SIMULATIONS),
            MCTSPlayer(evaluate=best or "playouts", simulations=effort),
            games=games,
            sprt=_MATCH_TEST,
            rules=self.folder.rules[0],
            seed=self._seed(self.number, "match"),
            executor=self.executor,
            stop=self.stop,
            progress=lambda so_far: self._report("match", so_far.games, games + games % 2),
        )
        if self.stop.is_set():
            raise StoppedError
        is_stronger = result.verdict == "H1" if result.verdict else result.elo_interval[0] > 0
        return result.wins, result.losses, is_stronger


def _network_in(file: Path) -> Weights | Version1 | None:
    data = sound_weights(file)
    return None if data is None else weights_file.loads(data)


def _built_in() -> Weights:
    return cast(Weights, weights_file.loads(weights_file.built_in()))


def _results(
    jobs: dict[int, _self_play.Job], executor: Executor | None, stop: Event
) -> Generator[tuple[int, Games]]:
    if executor is None:
        yield from ((part, _self_play.play(job, stop)) for part, job in jobs.items())
        return
    recall = recall_for(executor)
    tasks = ((part, partial(_self_play.play, job, recall)) for part, job in jobs.items())
    with closing(feed(executor, lambda _: tasks, recall)) as rounds:
        for finished in rounds:
            yield from ((part, future.result()) for part, future in finished)
            if stop.is_set():
                raise StoppedError
