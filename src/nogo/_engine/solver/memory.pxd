# All that a solver remembers, and how it shares out its limit.

cimport cython
from libc.stdint cimport int64_t, uint64_t

from nogo._core cimport Position
from nogo._engine.solver.broods cimport WIDE_PLACE, Rest
from nogo._engine.solver.graph cimport Grid
from nogo._engine.solver.keys cimport NARROW_KEY, SHAPE, WIDE_KEY, Sum, place_key, wide_key
from nogo._engine.solver.table cimport WholeKeyTable, locate, read, write
from nogo._engine.solver.values cimport Values
from nogo._support.control cimport Control


cdef enum:
    BUSY_SLOTS = 1024
    SMALL_POINTS = 9   # the most live points of a Sum with a SMALL_PLACE key


@cython.final
cdef class Memory:
    cdef size_t limit              # in bytes, for all the stores together
    cdef WholeKeyTable small       # outcomes under SMALL_PLACE keys
    cdef WholeKeyTable narrow      # outcomes under NARROW_PLACE keys
    cdef WholeKeyTable wide        # outcomes under the other keys, and the values of regions
    cdef void* tables[SHAPE + 1]   # those three, by the kind of key
    cdef Values values             # the forms
    cdef Rest stars[2]             # of 0, and of a star
    cdef object geometry           # that the grid is for, or None
    cdef Grid grid                 # the numbering that every Graph uses
    cdef bint is_strip             # the board is one row or one column
    cdef int valued_points         # the points in the largest region that gets a value
    cdef bint has_large_values     # regions that are costly to value are in `wide`
    cdef int split_from            # the fewest live points of a brood's child that is split
    cdef int shape_key_from        # the fewest live points of a Sum with a shape key
    cdef int64_t busy[BUSY_SLOTS]  # the threads that are in a position, by its hash

    cdef int renumber(self, geometry, const Position* position) except -1
    cdef size_t size(self) noexcept nogil
    # Memory grows only while no search is running, so a search that sees this must pause.
    cdef bint wants_growth(self) noexcept nogil
    cdef int grow(self, Control control) except -1
    cdef size_t next_size(self, size_t size, size_t most) noexcept nogil
    cdef size_t next_table_size(self, WholeKeyTable table, int share) noexcept nogil
    cdef size_t next_values_size(self) noexcept nogil


cdef inline bint recall(Memory memory, const Sum* total, int64_t* fact) noexcept nogil:
    cdef uint64_t key[WIDE_KEY]
    cdef void* table = memory.tables[total.key_kind]
    cdef int64_t* entry = locate(<WholeKeyTable>table, total.hash)
    if entry == NULL:
        return False
    if total.key_kind < WIDE_PLACE:
        place_key(total, key, NARROW_KEY)
        return read(<WholeKeyTable>table, entry, key, NARROW_KEY, fact)
    return wide_key(total, &memory.grid, key) and read(memory.wide, entry, key, WIDE_KEY, fact)


cdef inline void remember(Memory memory, const Sum* total, int64_t fact, int work) noexcept nogil:
    cdef uint64_t key[WIDE_KEY]
    if total.key_kind < WIDE_PLACE:
        place_key(total, key, NARROW_KEY)
        write(<WholeKeyTable>memory.tables[total.key_kind], total.hash, key, NARROW_KEY, fact, work)
    elif wide_key(total, &memory.grid, key):
        write(memory.wide, total.hash, key, WIDE_KEY, fact, work)
