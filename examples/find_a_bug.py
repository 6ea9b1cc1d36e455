"""From "my rules" to a found bug. Needs the `testing` extra."""

from nogo import Rules
from nogo.testing import CheckFailure, check_rules

Pair = tuple[int, int]


class MyGame:
    def __init__(self, rules: Rules) -> None:
        self.grid: dict[Pair, int] = dict.fromkeys(rules.points, 0)
        self.turn = 1

    def neighbors(self, point: Pair) -> list[Pair]:
        x, y = point
        return [p for p in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if p in self.grid]

    def group(self, point: Pair) -> list[Pair]:
        stones = [point]
        for stone in stones:
            same = [p for p in self.neighbors(stone) if self.grid[p] == self.grid[point]]
            stones += [p for p in same if p not in stones]
        return stones

    def liberties(self, point: Pair) -> int:
        # The bug: a point next to two stones of the group is counted twice.
        return len([p for s in self.group(point) for p in self.neighbors(s) if not self.grid[p]])

    def is_legal(self, point: Pair) -> bool:
        if self.grid[point]:
            return False
        around = self.neighbors(point)
        if any(self.grid[p] == -self.turn and self.liberties(p) == 1 for p in around):
            return False
        return any(
            not self.grid[p] or (self.grid[p] == self.turn and self.liberties(p) > 1)
            for p in around
        )

    def play(self, point: Pair) -> None:
        self.grid[point] = self.turn
        self.turn = -self.turn


class Mended(MyGame):
    def liberties(self, point: Pair) -> int:
        return len({p for s in self.group(point) for p in self.neighbors(s) if not self.grid[p]})


if __name__ == "__main__":
    try:
        check_rules(new=MyGame, play=MyGame.play, is_legal=MyGame.is_legal, seed=1)
    except CheckFailure as failure:
        print(failure, end="\n\n")
    check_rules(new=Mended, play=Mended.play, is_legal=Mended.is_legal, max_examples=20)
    print("The mended rules pass.")
