"""Self-play: its arguments, its spreading over an executor, and its samples."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from threading import Event
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from nogo._support import arguments as check
from nogo._support.control import Control
from nogo._support.executors import feed, recall_for, worker_count
from nogo.board import Board
from nogo.players.network import Network
from nogo.rl import _games
from nogo.rl._buffers import check_version, planes_shape
from nogo.rl._encoding import PLANES
from nogo.rl._network import MOST_BATCH_SIZE, Evaluate, Floats, require_evaluate
from nogo.rl._openings import Opening, starts_of
from nogo.rl._planes import encode_history
from nogo.rl._samples import Samples
from nogo.rules import Rules

# More than MCTSPlayer's, whose search flattens the priors instead.
_NETWORK_EXPLORATION = 0.55

#: By number, each game's actions and their policies.
_Played: TypeAlias = dict[int, tuple[list[int], Floats]]


class _Job(NamedTuple):
    starts: list[Board]
    settings: dict[str, float]
    exploration: float | None
    batch_size: int
    seed: int


def self_play(
    evaluate: Evaluate | Network,
    *,
    rules: Rules | int | None = None,
    games: int,
    simulations: int,
    openings: Iterable[Opening] | None = None,
    batch_size: int = 256,
    seed: int | None = None,
    temperature: float = 1.0,
    temperature_moves: int | None = None,
    noise: float = 0.25,
    noise_concentration: float = 10.0,
    exploration: float | None = None,
    root: Literal["puct", "gumbel"] = "puct",
    version: int = 1,
    executor: Executor | None = None,
    stop: Event | None = None,
    progress: Callable[[int], object] | None = None,
) -> Samples:
    """Play games by tree search on a network, and give a sample for each move.

    Args:
        evaluate: `evaluate(planes, masks)` gives policy logits of the masks' shape, and a value in
            [-1, 1] for each position's side to move. No number may be NaN. Or a `Network`, which
            runs natively and without the GIL.
        rules: A `Rules` or a size. By default those of the openings, or else 9x9.
        games: The number to play.
        simulations: New ones for each move, on top of the kept tree. A proof ends a search early.
        openings: Positions that the games start from in turn: boards, games or lists of moves.
            Their own moves give no samples.
        batch_size: Games played at once, so the most positions in one call of `evaluate`, up to
            65,536. A `Network` takes one at a time, so for it this only sizes an executor's shares.
        seed: Makes the games repeat, whatever `batch_size` and `executor` are.
        temperature: Moves are drawn by visits to the power of one over this; 0 takes the most.
        temperature_moves: With so many stones on the board it is 0. By default, a third of the
            points.
        noise: The share of Dirichlet noise in the root's priors.
        noise_concentration: Its alpha, times the number of legal moves.
        exploration: The weight of the priors, for values scaled to [0, 1]; by default 1.25, or
            0.55 with a `Network`.
        root: "gumbel" suits a few simulations. It brings noise of its own to every move, which
            a temperature of 0 turns off. It refuses other settings of temperature and noise.
        version: Of the planes.
        executor: Shares the games out. Unless it is a thread pool, `evaluate` is pickled.
        stop: Ends the call early, with the games that are finished.
        progress: Gets the number of games finished.

    >>> flat = lambda planes, masks: (np.zeros(masks.shape), np.zeros(len(masks)))
    >>> self_play(flat, rules=Rules(3, 1), games=2, simulations=8).policy
    array([[0., 1., 0.],
           [0., 1., 0.]], dtype=float32)
    """
    if not isinstance(evaluate, Network):
        require_evaluate(evaluate)
    elif type(evaluate).__call__ is not Network.__call__:
        raise TypeError("self-play runs a Network natively, and would pass over this `__call__`")
    elif exploration is None:
        exploration = _NETWORK_EXPLORATION
    check_version(version)
    check.optional_event(stop)
    check.optional_callback("progress", progress)
    executor = check.optional_executor(executor)
    starts = starts_of(openings, rules)
    rules = starts[0].rules
    if not isinstance(root, str) or root not in ("puct", "gumbel"):
        raise ValueError(f"root must be 'puct' or 'gumbel', not {check.show(root)}")
    if root == "gumbel":
        _require_gumbel_settings(temperature, temperature_moves, noise, noise_concentration)
    if temperature_moves is None:
        temperature_moves = -(-len(rules.points) // 3)
    settings = {
        "simulations": check.integer("simulations", simulations, 1, 10**7),
        "gumbel": root == "gumbel",
        "temperature": check.real("temperature", temperature, 0, 1e6),
        "temperature_moves": min(check.integer("temperature_moves", temperature_moves, 0), 1000),
        "noise": check.real("noise", noise, 0, 1),
        "noise_total": check.real("noise_concentration", noise_concentration, 1e-3, 1e6),
    }
    numbers = range(check.integer("games", games, 1, 10**9))
    batch_size = min(check.integer("batch_size", batch_size, 1), len(numbers))
    job = _Job(
        starts,
        settings,
        None if exploration is None else check.real("exploration", exploration, 0, 1e6),
        check.integer("batch_size", batch_size, 1, MOST_BATCH_SIZE),
        check.generator(seed).getrandbits(64),
    )
    if executor is None:
        return _samples(starts, _play(evaluate, job, numbers, stop, progress))
    return _samples(starts, _spread(evaluate, job, numbers, executor, stop, progress))


def _require_gumbel_settings(
    temperature: float, temperature_moves: int | None, noise: float, concentration: float
) -> None:
    """Refuses what a Gumbel root cannot follow: anything but the defaults, or none at all."""
    is_followed = {
        "temperature": temperature in (0, 1),
        "temperature_moves": temperature_moves is None,
        "noise": noise in (0, 0.25),
        "noise_concentration": concentration == 10,
    }
    for name, followed in is_followed.items():
        if not followed:
            raise ValueError(f"this {name} is for root='puct': 'gumbel' has noise of its own")


def _play(
    evaluate: Evaluate | Network | bytes,
    job: _Job,
    numbers: range,
    stop: Event | None = None,
    progress: Callable[[int], object] | None = None,
) -> _Played:
    played: _Played = {}
    width = job.starts[0].rules.width

    def finished(number: int, board: Board, policies: Floats) -> None:
        played[number] = [y * width + x for x, y in board.moves], policies
        if progress is not None:
            progress(len(played))

    network = pickle.loads(evaluate) if isinstance(evaluate, bytes) else evaluate
    control = Control(None, stop)
    if isinstance(network, Network):
        _games.play_natively(
            job.starts,
            numbers,
            network._native,
            finished,
            control,
            job.settings,
            job.exploration,
            job.seed,
        )
    else:
        _games.play(job.starts, numbers, network, finished, control, *job[1:])
    return played


def _spread(
    evaluate: Evaluate | Network,
    job: _Job,
    numbers: range,
    executor: Executor,
    stop: Event | None,
    progress: Callable[[int], object] | None,
) -> _Played:
    from nogo._support.pickling import for_worker

    recall = recall_for(executor)
    task = partial(
        _play, evaluate if recall else for_worker("evaluate", evaluate), job, stop=recall
    )
    # One batch a share, unless that would leave workers idle. A share in another process cannot be
    # called back, so it must not grow with the games.
    count = min(max(len(numbers) // job.batch_size, worker_count(executor)), len(numbers))
    shares = ((i, partial(task, numbers[i::count])) for i in range(count))
    played: _Played = {}
    with closing(feed(executor, lambda _: shares, recall)) as rounds:
        for finished in rounds:
            for _, future in finished:
                played |= future.result()
                if progress is not None:
                    progress(len(played))
            if stop is not None and stop.is_set():
                if recall is None:
                    break
                # Threads hand in the games that they have finished.
                recall.set()
                shares.close()
    return played


def _samples(starts: list[Board], played: _Played) -> Samples:
    rules = starts[0].rules
    count, cells = sum(len(actions) for actions, _ in played.values()), rules.width * rules.height
    planes = np.empty(planes_shape(count, rules), np.float32)
    policy, value = np.empty((count, cells), np.float32), np.ones(count, np.float32)
    action, game = np.empty(count, np.int64), np.empty(count, np.int64)
    start = 0
    for number in sorted(played):
        actions, policies = played.pop(number)
        rows, board = slice(start, start + len(actions)), starts[number % len(starts)].copy()
        for move in actions:
            board.push(move)
        encode_history(board, planes[rows])
        policy[rows], action[rows], game[rows] = policies, actions, number
        # Whoever moved last has won.
        value[rows][-2::-2] = -1
        start = rows.stop
    mask = planes[:, PLANES[1].index("own_legal")].reshape(count, cells) > 0
    return Samples(planes, mask, policy, value, action, game, rules)
