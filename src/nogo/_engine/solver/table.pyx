"""The memory of a WholeKeyTable, which starts small so that a small position costs little."""

cimport cython
from libc.stdlib cimport calloc, free

from nogo._support.platform cimport atomic_add, prefer_huge_pages

cdef size_t ALIGNMENT = 128
cdef size_t SAMPLE = 256
cdef int64_t SLICE = 1 << 11  # the entries that a thread moves at once


@cython.final
cdef class WholeKeyTable:
    def __cinit__(self, int key_words, int ways, size_t size, int threads):
        if not (0 < key_words < 64 and 0 < ways <= 2):
            raise ValueError("a table's keys and buckets are small")
        self.width, self.ways = key_words + 2, ways
        self.stride, self.last = ways * self.width, (ways - 1) * self.width
        self.threads, self.is_shared = threads, threads > 1
        self.resize(size, None)

    def __dealloc__(self):
        free(self.memory)

    cdef size_t size(self) noexcept nogil:
        return self.buckets * self.ways * self.width * 8

    cdef bint is_fuller(self, int percent) noexcept nogil:
        cdef size_t i, used = 0, sample = min(SAMPLE, self.buckets * self.ways)
        for i in range(sample):
            used += atomic_load(self.entries + i * self.width) != 0
        return 100 * used > percent * sample

    cdef int resize(self, size_t size, Control control) except -1:
        cdef size_t stride = self.ways * self.width * 8
        cdef size_t buckets = min(max(size // stride, <size_t>1), <size_t>0xFFFFFFFF)
        cdef Mover mover = Mover(self)
        cdef void* old = self.memory
        cdef void* memory = calloc(buckets * stride + ALIGNMENT, 1)
        if memory == NULL:
            raise MemoryError(f"no room for a table of {size >> 20} MB: lower max_memory_mb")
        prefer_huge_pages(memory, buckets * stride)
        self.memory, self.buckets = memory, buckets
        self.entries = <int64_t*>(<char*>memory + (-<size_t>memory) % ALIGNMENT)
        try:
            if control is not None:
                control.remainder().run([mover] * min(self.threads, 1 + mover.count // SLICE))
        finally:
            free(old)
        return 0


@cython.final
@cython.internal
cdef class Mover:
    """Writes the entries that a table has now into the memory that it has later."""

    cdef WholeKeyTable table
    cdef const int64_t* entries
    cdef int64_t count
    cdef int64_t taken  # by the threads so far

    def __cinit__(self, WholeKeyTable table not None):
        self.table, self.entries, self.count = table, table.entries, table.buckets * table.ways

    def run(self, Control control not None, bint leader):
        with nogil:
            while self.move_slice() and not control.poll(leader):
                pass

    cdef bint move_slice(self) noexcept nogil:
        # Returns whether more are left.
        cdef int64_t i, first = atomic_add(&self.taken, SLICE)
        cdef const int64_t* entry
        for i in range(first, min(first + SLICE, self.count)):
            entry = self.entries + i * self.table.width
            if entry[0]:
                write(
                    self.table, entry[0], <const uint64_t*>entry + 2, self.table.width - 2,
                    entry[1], (entry[0] & 255) >> WORK_SHIFT,
                )
        return first + SLICE < self.count
