"""Train a learned evaluation by self-play."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from nogo import NoGoError, Rules
from nogo._support.arguments import integer
from nogo.cli._cluster import cluster
from nogo.cli._output import progress_bar, resumable
from nogo.cli._rules import add_rules_options, rules_from, size

__all__: list[str] = []

if TYPE_CHECKING:
    from nogo.training import Generation, Progress

_RECIPE = {
    "generations": (int, "the number to reach (default 10)"),
    "games": (int, "of self-play in each (default 1000)"),
    "simulations": (int, "for a quarter of their moves (default 160)"),
    "layers": (int, "the network's depth (default: as it was)"),
    "epochs": (float, "positions drawn in fitting, for each new one (default 0.6; 2 from nothing)"),
    "learning_rate": (
        float,
        "the size of the fitting's steps (default 0.0006; 0.002 from nothing)",
    ),
    "match_games": (int, "the most against the best so far (default 1000)"),
    "seed": (int, "makes the run repeat"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="keeps the run and its best.weights; the same command resumes")
    add_rules_options(parser)
    add("--share", type=int, default=1, metavar="N", help="that board counts N times in the draw")
    add(
        "--also",
        type=_other_rules,
        action="append",
        default=[],
        metavar="SIZE[:HOLES]",
        help="draw some games on this board, such as 7 or 9:E5,E4; may be repeated",
    )
    add("--start", help="learned (the default in a new folder), playouts or a weights file")
    for name, (kind, text) in _RECIPE.items():
        add(f"--{name.replace('_', '-')}", type=kind, metavar="N", help=text)
    add("--workers", type=int, default=1, help="processes to play in (default 1)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")
    add("--json", action="store_true", help="print each generation as a line of JSON")


def _other_rules(text: str) -> Rules:
    sides, _, holes = text.partition(":")
    try:
        return Rules(*size(sides), holes=holes.replace(",", " ").split())
    except (ValueError, IndexError) as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(options: argparse.Namespace) -> None:
    from nogo.training import train

    rules = _rules(options)
    recipe = {name: value for name in _RECIPE if (value := getattr(options, name)) is not None}
    start = options.start if options.start in (None, "learned", "playouts") else Path(options.start)
    workers = integer("--workers", options.workers, 1, 1024)
    if workers > 1 and options.scheduler:
        raise ValueError("give --workers or --scheduler: a cluster has its own workers")
    with ExitStack() as stack:
        executor = options.scheduler and stack.enter_context(cluster(options.scheduler))
        if workers > 1:
            executor = stack.enter_context(_processes(workers))
        stack.enter_context(resumable())
        bar = stack.enter_context(progress_bar(1, ""))
        stack.enter_context(warnings.catch_warnings())
        # What was mended in the folder is news for the user, who needs no line of source with it.
        warnings.showwarning = lambda message, *_: bar.write(str(message), sys.stderr)

        def show(progress: Progress) -> None:
            if progress.result is not None:
                bar.clear()
                print(_line(progress.result, options.json), flush=True)
            if bar.total != progress.total or bar.n > progress.done:
                bar.reset(progress.total)
            bar.set_description_str(f"{progress.generation}: {progress.stage}", refresh=False)
            bar.update(progress.done - bar.n)

        recipe |= {"rules": rules, "start": start, "executor": executor, "progress": show}
        generations = train(options.folder, **recipe)
    best = options.folder / "best.weights"
    if any(generation.promoted for generation in generations):
        print(f"The best is {best}.", file=sys.stderr)
    else:
        start_text = f"the start, which {best} still holds" if best.exists() else "the playouts"
        print(f"No generation has beaten {start_text}.", file=sys.stderr)


def _rules(options: argparse.Namespace) -> list[Rules] | None:
    """None leaves the choice to the folder."""
    share = integer("--share", options.share, 1, 1000)
    given = options.size, options.holes, options.forbid_center_opening, options.also
    if share > 1 and not any(given):
        raise ValueError("--share weighs a board against others: give them with --also")
    return [rules_from(options)] * share + options.also if any(given) else None


@contextmanager
def _processes(count: int) -> Iterator[ProcessPoolExecutor]:
    """Ctrl-C is for this process, which ends the others rather than wait for their games."""
    before = multiprocessing.active_children()
    with ProcessPoolExecutor(
        count, multiprocessing.get_context("spawn"), _start_worker
    ) as executor:
        try:
            yield executor
        except BaseException as error:
            for child in {*multiprocessing.active_children()} - {*before}:
                child.terminate()
            if isinstance(error, BrokenExecutor):
                raise NoGoError("a worker died: the same command goes on from here") from None
            raise


def _start_worker() -> None:
    """Makes a worker deaf to Ctrl-C, and ends it with the command, however that dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _line(generation: Generation, as_json: bool) -> str:
    if as_json:
        return json.dumps(asdict(generation))
    return (
        f"Generation {generation.number}: {generation.positions:,} positions, "
        f"value loss {generation.value_loss:.3f}, policy loss {generation.policy_loss:.3f}, "
        f"{generation.wins}-{generation.losses} against the best, "
        f"{'promoted, ' * generation.promoted}{generation.seconds:.0f} s"
    )
