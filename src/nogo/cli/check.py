"""Test an engine or a player on random games. The exit status is 1 if it has a fault."""

from __future__ import annotations

import argparse
import json
import shutil

from nogo.cli._output import progress_bar
from nogo.cli._player import engine_player
from nogo.cli._rules import add_rules_options, rules_from

__all__: list[str] = []


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("engine", nargs="+", help="a GTP engine's command line, or any player's spec")
    parser.epilog = "To test a Python class of rules, call nogo.testing.check_rules."
    add_rules_options(parser)
    add("--games", type=int, default=12, help="random games to use (default 12)")
    add("--seed", type=int, help="makes the games repeat")
    add("--timeout", type=float, default=30, help="seconds to wait for a reply (default 30)")
    add("--no-refusals", action="store_true", help="send a GTP engine no illegal moves")
    add("--json", action="store_true", help="print the result as one JSON object")


def run(options: argparse.Namespace) -> int:
    from nogo.testing import CheckFailure

    try:
        _check(options)
    except CheckFailure as failure:
        report = str(failure)
    else:
        report = ""
    if options.json:
        print(json.dumps({"passed": not report, "report": report or None}))
    else:
        print(report or f"No fault found in {options.games} games.")
    return 1 if report else 0


def _check(options: argparse.Namespace) -> None:
    from nogo._arguments import integer
    from nogo.botzone import BotzonePlayer
    from nogo.gtp import GTPPlayer
    from nogo.specs import is_spec
    from nogo.testing import check_gtp, check_player

    rules, games = rules_from(options), integer("--games", options.games, 1)
    command = options.engine if len(options.engine) > 1 else options.engine[0]
    if isinstance(command, str) and command.endswith(".py") and not shutil.which(command):
        raise ValueError(
            f'give a player as {command}:name, or a GTP engine as "python {command}"; '
            "for a class of rules, call nogo.testing.check_rules"
        )
    if isinstance(command, str) and is_spec(command):
        with engine_player(command) as player:
            if not isinstance(player, GTPPlayer):
                if isinstance(player, BotzonePlayer):
                    player.timeout = options.timeout
                check_player(player, rules=rules, max_examples=6 * games, seed=options.seed)
                return
            command = player.command
    with progress_bar(games, "game") as bar:
        check_gtp(
            command,
            rules=rules,
            max_examples=games,
            seed=options.seed,
            timeout=options.timeout,
            refusals=not options.no_refusals,
            progress=lambda done: bar.update(),
        )
