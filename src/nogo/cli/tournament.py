"""Rate several players by a round robin or a gauntlet, or one against the ladder."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict

import nogo
from nogo.cli import _contest
from nogo.cli._output import progress_bar

__all__: list[str] = []


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("players", nargs="+", metavar="PLAYER", help="the players' specs")
    add("--games", type=int, default=20, help="games in each pairing (default 20)")
    add("--gauntlet", action="store_true", help="only the first player's pairings")
    add("--ladder", action="store_true", help="rate one player against the built-in ladder")
    add("--rungs", type=int, metavar="N", help="only the ladder's lowest N opponents")
    _contest.add_options(parser)


def run(options: argparse.Namespace) -> None:
    arena, players, games = nogo.arena, options.players, options.games
    on_ladder = options.ladder or options.rungs is not None
    if on_ladder and len(players) > 1:
        raise ValueError(f"--ladder rates one player, not {len(players)}")
    with _contest.arguments(options) as arguments, progress_bar(0, "game") as bar:

        def show(standings: nogo.arena.Standings) -> None:
            bar.total = (games + games % 2) * len(standings.matches)
            first = standings.names[0]
            own = [result for names, result in standings.matches.items() if names[0] == first]
            tally = f"{sum(r.wins for r in own)}-{sum(r.losses for r in own)}"
            bar.set_postfix_str(f"{first} {tally}", refresh=False)
            bar.update(2)

        arguments |= {"games": games, "progress": show}
        if on_ladder:
            standings = arena.place(players[0], rungs=options.rungs, **arguments)
        else:
            standings = arena.tournament(players, gauntlet=options.gauntlet, **arguments)
    _contest.report_forfeits(standings.records)
    if options.json:
        ratings = [
            asdict(rating) | {"interval": _contest.interval_json(rating.interval)}
            for rating in standings.ratings
        ]
        matches = [*map(_contest.match_json, standings.matches.values())]
        print(json.dumps({"seed": standings.seed, "ratings": ratings, "matches": matches}))
    else:
        print(standings)
