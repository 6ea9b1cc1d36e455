"""Grows each of a solver's stores as it fills, within one limit."""

cimport cython

from nogo._engine.solver.broods cimport NARROW_PLACE, SMALL_PLACE
from nogo._engine.solver.forms cimport measure
from nogo._engine.solver.graph cimport count_live, is_numbered, number
from nogo._engine.solver.keys cimport NARROW_KEY, PLACE_POINTS, Valued
from nogo._engine.solver.values cimport MOST_BYTES, STAR
from nogo._support.platform cimport atomic_load

cdef size_t FIRST_SIZE = 8192
cdef size_t GROWTH = 4
# The percentages at which a table grows. By the higher it has lost many entries, but those cost
# less to search again than much fresh memory does, unless they are the values of large regions.
cdef int EARLY_FILL = 40, LATE_FILL = 95
cdef size_t CHEAP_SIZE = 4 << 20
# Small positions come again soon or not at all, so their table stays near the processor's caches:
# at this size, until it is a sixteenth of the other two.
cdef size_t CACHED_SIZE = 2 << 20
# The most that each store takes, in sixteenths of the limit. No position fills them all.
cdef int SMALL_SHARE = 4, NARROW_SHARE = 8, WIDE_SHARE = 10, VALUES_SHARE = 2, MEMO_SHARE = 1


@cython.final
cdef class Memory:
    def __cinit__(self, double megabytes, int threads):
        cdef Valued star
        cdef int count
        self.limit = <size_t>min(max(megabytes, 0) * 2**20, <double>(<size_t>-1 // 16))
        # Most positions are cheap to search again, so they get one cache line and no choice.
        self.small = WholeKeyTable(NARROW_KEY, 1, FIRST_SIZE, threads)
        self.narrow = WholeKeyTable(NARROW_KEY, 2, FIRST_SIZE, threads)
        self.wide = WholeKeyTable(WIDE_KEY, 2, FIRST_SIZE, threads)
        self.values = Values(FIRST_SIZE, threads)
        star.number, star.forms[0] = 0, STAR
        for count in range(2):
            star.count = count
            measure(self.values, self.stars + count, &star)
        self.tables[<int>SMALL_PLACE] = <void*>self.small
        self.tables[<int>NARROW_PLACE] = <void*>self.narrow
        self.tables[<int>WIDE_PLACE] = self.tables[<int>SHAPE] = <void*>self.wide

    cdef int renumber(self, geometry, const Position* position) except -1:
        # Unless the grid already serves the position.
        if geometry is self.geometry and is_numbered(&self.grid, position):
            if self.is_strip or not count_live(position) <= PLACE_POINTS < self.grid.count:
                return 0
        if self.geometry is not None:
            self.small.resize(FIRST_SIZE, None)
            self.narrow.resize(FIRST_SIZE, None)
        self.geometry = geometry
        number(&self.grid, position)
        # A line has few shapes, which come again and again. Other boards have too many to value.
        self.is_strip = min(position.shape.width, position.shape.height) == 1
        self.valued_points = min(max(self.grid.count // 3, 4), 12) if self.is_strip else 4
        self.has_large_values = self.is_strip
        # Among many stones, positions of the same shape are too rare to repay a shape key.
        is_open = position.ply < self.grid.count
        # On an open board, a small position is quicker to search than to split.
        self.split_from = 8 if is_open else 0
        if self.is_strip:
            self.shape_key_from = 0
        else:
            self.shape_key_from = 15 if is_open else PLACE_POINTS + 1
        return 0

    cdef size_t size(self) noexcept nogil:
        return (
            self.small.size() + self.narrow.size() + self.wide.size()
            + self.values.size() + self.values.memo.size()
        )

    cdef size_t next_size(self, size_t size, size_t most) noexcept nogil:
        # 0 for no growth. The old store and the new one must fit at the same time. A step that
        # would leave only a small one to come is shortened, so that the last ends at `most`.
        cdef size_t room = self.limit - min(self.size(), self.limit), wanted = GROWTH * size
        if wanted < most < GROWTH * wanted:
            wanted = max(most // GROWTH, 2 * size)
        wanted = min(wanted, most, room)
        return wanted if 2 * wanted >= 3 * size else 0

    cdef size_t next_table_size(self, WholeKeyTable table, int share) noexcept nogil:
        cdef size_t most = self.limit // 16 * share
        if table is self.small:
            most = min(most, max(CACHED_SIZE, (self.narrow.size() + self.wide.size()) // 16))
        cdef size_t size = self.next_size(table.size(), most)
        cdef bint is_early = size <= CHEAP_SIZE or (table is self.wide and self.has_large_values)
        return size if size and table.is_fuller(EARLY_FILL if is_early else LATE_FILL) else 0

    cdef size_t next_values_size(self) noexcept nogil:
        if not atomic_load(&self.values.refusals):
            return 0
        cdef size_t most = min(self.limit // 16 * VALUES_SHARE, <size_t>MOST_BYTES)
        return self.next_size(self.values.size(), most)

    cdef bint wants_growth(self) noexcept nogil:
        return (
            self.next_values_size() != 0
            or self.next_table_size(self.values.memo, MEMO_SHARE) != 0
            or self.next_table_size(self.wide, WIDE_SHARE) != 0
            or self.next_table_size(self.narrow, NARROW_SHARE) != 0
            or self.next_table_size(self.small, SMALL_SHARE) != 0
        )

    cdef int grow(self, Control control) except -1:
        cdef WholeKeyTable table
        cdef size_t size = self.next_values_size()
        if size:
            self.values.resize(size)
        for table, share in (
            (self.values.memo, MEMO_SHARE), (self.wide, WIDE_SHARE),
            (self.small, SMALL_SHARE), (self.narrow, NARROW_SHARE),
        ):
            size = self.next_table_size(table, share)
            if size:
                table.resize(size, control)
        return 0
