"""Builds the tables of `_lines.pxd` from the definitions of the patterns."""

from libc.stdint cimport uint32_t

cdef uint8_t FREESTYLE[1 << 16]
cdef uint8_t EXACT[1 << 20]
cdef uint8_t LEVELS[1 << 16]
cdef bint[2] is_built = [False, False]
cdef int[16] PLAIN = [
    NONE, ONE, OPEN_ONE, OPEN_ONE, TWO, TWO, OPEN_TWO, OPEN_TWO, OPEN_TWO, THREE, THREE,
    OPEN_THREE, OPEN_THREE, FOUR, OPEN_FOUR, FIVE,
]


cdef const uint8_t* grades_for(bint exact) except NULL:
    # Holds the GIL, so no thread sees half a table.
    cdef uint8_t* table = &EXACT[0] if exact else &FREESTYLE[0]
    cdef uint32_t swapped
    cdef int window, reach = reach_of(exact), count = 1 << 4 * reach
    if not is_built[exact]:
        # Downwards, since a further black stone makes the number greater.
        for window in range(count - 1, -1, -1):
            table[window] = _grade(table, window, reach, exact)
        for window in range(count):
            swapped = (window & 0x55555) << 1 | (window >> 1 & 0x55555)
            table[window] |= (table[swapped] & 15) << 4
        is_built[exact] = True
    return table


cdef int _grade(const uint8_t* table, int window, int reach, bint exact) noexcept:
    cdef int i, grade, before = 0, after = 0, best = NONE, ways = 0
    while before < reach and window >> 2 * (reach - 1 - before) & 3 == 1:
        before += 1
    while after < reach and window >> 2 * (reach + after) & 3 == 1:
        after += 1
    if before + after >= 4:
        return NONE if exact and before + after > 4 else FIVE
    for i in range(2 * reach):
        if window >> 2 * i & 3 == 0:
            grade = PLAIN[table[window | 1 << 2 * i]]
            if grade > best:
                best, ways = grade, 0
            ways += grade == best
    if best == FIVE:
        return OPEN_FOUR if ways > 1 else FOUR
    if best == OPEN_FOUR:
        return OPEN_THREE + (ways > 1)
    if best == FOUR:
        return THREE + (ways > 2)
    if best == OPEN_THREE:
        return OPEN_TWO + (ways > 2) + (ways > 3)
    if best == THREE:
        return TWO + (ways > 3)
    if best == OPEN_TWO:
        return OPEN_ONE + (ways > 4)
    return ONE if best == TWO else NONE


cdef const uint8_t* levels() noexcept nogil:
    return LEVELS


cdef int _level(int grades) noexcept:
    cdef int direction, grade, first = NONE, second = NONE
    for direction in range(4):
        grade = grades >> 4 * direction & 15
        first, second = max(first, grade), max(second, min(first, grade))
    if first == FIVE:
        return MAKES_FIVE
    if first == OPEN_FOUR or second == FOUR:
        return WINNING
    if first == FOUR:
        return MAKES_FOUR + (second >= THREE) + (second >= OPEN_THREE)
    return MAKES_THREE if first >= OPEN_THREE else QUIET


cdef void _fill_levels() noexcept:
    cdef int grades
    for grades in range(1 << 16):
        LEVELS[grades] = _level(grades)


_fill_levels()

#: By grade, the number of its `Pattern`.
PATTERN_OF_GRADE = tuple([sorted(set(PLAIN)).index(plain) for plain in PLAIN])
