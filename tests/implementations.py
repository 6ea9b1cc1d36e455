"""Rules as people write them: two right ones, and the slips that check_rules must catch."""

from nogo import Color

STEPS = [(0, -1), (-1, 0), (1, 0), (0, 1)]


class Flood:
    """A grid changed in place, judged by flood fill."""

    def __init__(self, rules):
        self.rules, self.grid, self.turn = rules, dict.fromkeys(rules.points, 0), 1

    def neighbors(self, x, y):
        return [p for dx, dy in STEPS if (p := (x + dx, y + dy)) in self.grid]

    def breathes(self, point):
        group = [point]
        for stone in group:
            for other in self.neighbors(*stone):
                if not self.grid[other]:
                    return True
                if self.grid[other] == self.grid[point] and other not in group:
                    group.append(other)
        return False

    def captures(self, point):
        return any(
            self.grid[p] == -self.turn and not self.breathes(p) for p in self.neighbors(*point)
        )

    def suicide(self, point):
        return not self.breathes(point)

    def banned(self, point):
        center = (self.rules.width - 1) / 2, (self.rules.height - 1) / 2
        return self.rules.forbid_center_opening and point == center and not any(self.grid.values())

    def is_legal(self, point):
        if self.grid.get(point) != 0 or self.banned(point):
            return False
        self.grid[point] = self.turn
        legal = not self.captures(point) and not self.suicide(point)
        self.grid[point] = 0
        return legal

    def legal(self):
        return [point for point in self.grid if self.is_legal(point)]

    def play(self, point):
        self.grid[point], self.turn = self.turn, -self.turn

    def undo(self, point):
        self.grid[point], self.turn = 0, -self.turn

    def winner(self):
        return None if any(map(self.is_legal, self.grid)) else Color(-self.turn)


class Sets(Flood):
    """Each stone knows its group's stones and liberties."""

    undo = None

    def __init__(self, rules):
        super().__init__(rules)
        self.stones, self.liberties = {}, {}

    def is_legal(self, point):
        if self.grid.get(point) != 0 or self.banned(point):
            return False
        around = [(self.grid[p], len(self.liberties.get(p, ()))) for p in self.neighbors(*point)]
        return (-self.turn, 1) not in around and any(
            color == 0 or (color == self.turn and count > 1) for color, count in around
        )

    def inherited(self, friends):
        return [liberty for friend in friends for liberty in self.liberties[friend]]

    def collect(self, liberties):
        return list(set(liberties))

    def play(self, point):
        around = self.neighbors(*point)
        for other in around:
            if self.grid[other]:
                self.liberties[other][:] = [p for p in self.liberties[other] if p != point]
        friends = sorted({min(self.stones[p]) for p in around if self.grid[p] == self.turn})
        stones = {point}.union(*(self.stones[friend] for friend in friends))
        liberties = self.collect([p for p in around if not self.grid[p]] + self.inherited(friends))
        for stone in stones:
            self.stones[stone], self.liberties[stone] = stones, liberties
        super().play(point)


class SuicideAllowed(Flood):
    def suicide(self, point):
        return False


class CaptureAllowed(Flood):
    def captures(self, point):
        return False


class CaptureOfSingleStonesOnly(Flood):
    def captures(self, point):
        return any(
            self.grid[p] == -self.turn
            and all(self.grid[q] == self.turn for q in self.neighbors(*p))
            for p in self.neighbors(*point)
        )


class EveryEyeIsSuicide(Flood):
    def suicide(self, point):
        return all(self.grid[p] for p in self.neighbors(*point))


class SharedLibertyCountedTwice(Sets):
    def collect(self, liberties):
        return liberties


class MergeOfThreeLosesLiberties(Sets):
    def inherited(self, friends):
        return super().inherited(friends[:2])


class MergeOfFourLosesLiberties(Sets):
    def inherited(self, friends):
        return super().inherited(friends[:3])


class EdgesWrap(Flood):
    def neighbors(self, x, y):
        """As list[-1] does."""
        return [(a % 9, b % 9) for dx, dy in STEPS if (a := x + dx) < 9 and (b := y + dy) < 9]


class RowsWrap(Flood):
    def neighbors(self, x, y):
        return [(i % 9, i // 9) for step in (-9, -1, 1, 9) if 0 <= (i := y * 9 + x + step) < 81]


class Diagonals(Flood):
    def neighbors(self, x, y):
        square = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
        return [point for point in square if point in self.grid]


class AxesSwapped(Flood):
    def legal(self):
        return [(y, x) for x, y in super().legal()]


class StaleCache(Flood):
    """Forgets answers only next to the stone just played."""

    undo = None

    def __init__(self, rules):
        super().__init__(rules)
        self.cache = {}

    def is_legal(self, point):
        if (point, self.turn) not in self.cache:
            self.cache[point, self.turn] = super().is_legal(point)
        return self.cache[point, self.turn]

    def play(self, point):
        super().play(point)
        near = [point, *self.neighbors(*point)]
        self.cache = {key: legal for key, legal in self.cache.items() if key[0] not in near}


class UndoKeepsTheTurn(Flood):
    def undo(self, point):
        self.grid[point] = 0


class UndoKeepsALibertyTaken(Sets):
    """Takes back a lone stone cheaply, forgetting its opposing neighbours."""

    def __init__(self, rules):
        super().__init__(rules)
        self.moves = []

    def play(self, point):
        super().play(point)
        self.moves.append(point)

    def undo(self, point):
        self.moves.pop()
        if len(self.stones[point]) == 1:
            del self.liberties[point]
            Flood.undo(self, point)
        else:
            moves = self.moves
            self.__init__(self.rules)
            for move in moves:
                self.play(move)


class WrongWinner(Flood):
    def winner(self):
        return super().winner() and Color(self.turn)


class LargeGroupsAlwaysBreathe(Flood):
    def breathes(self, point):
        group = [point]
        for stone in group:
            same = [p for p in self.neighbors(*stone) if self.grid[p] == self.grid[point]]
            group += [p for p in same if p not in group]
        return len(group) >= 8 or super().breathes(point)


RIGHT = [Flood, Sets]
WRONG = [
    SuicideAllowed,
    CaptureAllowed,
    CaptureOfSingleStonesOnly,
    EveryEyeIsSuicide,
    SharedLibertyCountedTwice,
    MergeOfThreeLosesLiberties,
    MergeOfFourLosesLiberties,
    EdgesWrap,
    RowsWrap,
    Diagonals,
    AxesSwapped,
    StaleCache,
    UndoKeepsTheTurn,
    UndoKeepsALibertyTaken,
    WrongWinner,
    LargeGroupsAlwaysBreathe,
]


def arguments(kind):
    return {name: getattr(kind, name) for name in ("play", "legal", "winner", "undo")} | {
        "new": kind
    }
