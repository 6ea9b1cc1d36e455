# A table that threads share. It may forget, but it never errs: an entry holds its whole key.
#
# An entry is a header, a fact and the key. The header has the hash's upper bits and the work that
# the fact cost. A thread takes an entry by swapping TAKEN into its header, and nobody waits: an
# entry that is taken counts as missing.

cimport cython
from libc.stdint cimport int64_t, uint64_t

from nogo._support.control cimport Control
from nogo._support.platform cimport acquire, atomic_load, prefetch, publish


cdef enum:
    TAKEN = 1       # the whole header, while a thread holds the entry
    USED = 2        # set in the header of an entry that has a fact
    WORK_SHIFT = 2  # the work is a logarithm, in six bits


@cython.final
cdef class WholeKeyTable:
    cdef void* memory      # the allocation
    cdef int64_t* entries  # within it, on a cache line's start
    cdef size_t buckets    # 1 to 2 ** 32 - 1
    cdef int width         # the words in an entry: the key's, and two more
    cdef int ways          # the entries in a bucket: 1 or 2
    cdef int stride        # the words in a bucket
    cdef int last          # those before its last entry
    cdef int threads       # that use it
    cdef bint is_shared    # between several; if not, entries are never taken

    cdef size_t size(self) noexcept nogil
    cdef bint is_fuller(self, int percent) noexcept nogil
    # Empties the table, or with a `control` keeps as much as there is time for.
    cdef int resize(self, size_t size, Control control) except -1


cdef inline int64_t* bucket(WholeKeyTable table, uint64_t hash) noexcept nogil:
    return table.entries + ((hash >> 32) * table.buckets >> 32) * table.stride


cdef inline void prefetch_bucket(WholeKeyTable table, uint64_t hash) noexcept nogil:
    prefetch(bucket(table, hash))
    prefetch(bucket(table, hash) + table.last)


cdef inline bint _has_hash(int64_t* entry, uint64_t hash) noexcept nogil:
    return (<uint64_t>atomic_load(entry) ^ hash) >> 8 == 0


cdef inline int64_t* locate(WholeKeyTable table, uint64_t hash) noexcept nogil:
    # The entry that probably has this hash's key, or NULL.
    cdef int64_t* entry = bucket(table, hash)
    entry += table.last * (not _has_hash(entry, hash))
    return entry if _has_hash(entry, hash) else NULL


cdef inline bint read(
    WholeKeyTable table, int64_t* entry, const uint64_t* key, int words, int64_t* fact
) noexcept nogil:
    # `words` are the key's. Callers know them, so that the loop unrolls.
    cdef int64_t header = acquire(entry, TAKEN) if table.is_shared else entry[0]
    cdef uint64_t differences = ~header & USED
    cdef int i
    if header == TAKEN:
        return False
    for i in range(words):
        differences |= entry[2 + i] ^ key[i]
    if not differences:
        fact[0] = entry[1]
    if table.is_shared:
        publish(entry, header)
    return not differences


cdef inline void write(
    WholeKeyTable table, uint64_t hash, const uint64_t* key, int words, int64_t fact, int work
) noexcept nogil:
    # Replaces the entry with this hash, or else the one that cost least.
    cdef int64_t* chosen = locate(table, hash)
    cdef int i
    if chosen != NULL:
        work = max(work, <int>(atomic_load(chosen) & 255) >> WORK_SHIFT)
    else:
        chosen = bucket(table, hash)
        chosen += table.last * (atomic_load(chosen + table.last) & 255 < atomic_load(chosen) & 255)
    if table.is_shared and acquire(chosen, TAKEN) == TAKEN:
        return
    chosen[1] = fact
    for i in range(words):
        chosen[2 + i] = key[i]
    publish(chosen, hash >> 8 << 8 | work << WORK_SHIFT | USED)
