# What a stone would make on one line, looked up from the cells on both sides of it.
#
# A cell is two bits: 0 empty, 1 Black, 2 White, 3 off the board. A window is `reach` cells on
# each side, without the middle one.

from libc.stdint cimport uint8_t


cdef enum:           # Grades: the public patterns, some split by how many ways they can grow
    NONE
    ONE
    OPEN_ONE         # and 3
    TWO = 4          # and 5
    OPEN_TWO = 6     # to 8
    THREE = 9        # and 10
    OPEN_THREE = 11  # and 12
    FOUR = 13
    OPEN_FOUR
    FIVE

cdef enum:           # Levels: what the four grades of a point come to
    QUIET
    MAKES_THREE      # an open one
    MAKES_FOUR
    FOUR_AND_MORE    # with a three on another line, so that a further four can follow
    FOUR_AND_THREE   # an open one
    WINNING          # an open four, or two fours
    MAKES_FIVE


cdef inline int reach_of(bint exact) noexcept nogil:
    # The sixth stone of an overline can be five cells away.
    return 4 + exact


# By window, Black's grade and above it White's.
cdef const uint8_t* grades_for(bint exact) except NULL
# By a point's four grades, four bits each.
cdef const uint8_t* levels() noexcept nogil
