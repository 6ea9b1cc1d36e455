"""Canonical forms: comparing them, making them and adding them."""

cimport cython
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy, memset

from nogo._support.platform cimport atomic_add, lock, mix, unlock


cdef enum:
    OPTIONS_PER_FORM = 6    # on average, for sizing
    FAR = 1 << 30
    LARGE = 1 << 14

cdef size_t BYTES_PER_FORM = sizeof(Form) + OPTIONS_PER_FORM * sizeof(Value) + sizeof(int32_t)


ctypedef struct Draft:      # a game that is not a number, on its way to canonical form
    const Options* options
    int low
    int high


@cython.final
cdef class Values:
    def __cinit__(self, size_t size, int threads):
        cdef Options star
        self.memo = WholeKeyTable(2, 2, size, threads)
        self.resize(size)
        memset(self.forms, 0, sizeof(Form))
        self.form_count = 1
        star.count[0] = star.count[1] = 1
        star.of[0][0] = star.of[1][0] = value(ZERO, 0)
        make(self, &star)

    def __dealloc__(self):
        free(self.forms)
        free(self.options)
        free(self.chains)

    cdef size_t size(self) noexcept nogil:
        return self.capacity * BYTES_PER_FORM

    cdef int resize(self, size_t size) except -1:
        cdef int wanted = <int>(min(size, <size_t>MOST_BYTES) // BYTES_PER_FORM)
        cdef int i, capacity = max(wanted, self.capacity, 32)
        cdef void* forms = realloc(self.forms, capacity * sizeof(Form))
        cdef void* options = realloc(self.options, capacity * OPTIONS_PER_FORM * sizeof(Value))
        cdef void* chains = calloc(capacity, sizeof(int32_t))
        cdef Form* form
        cdef int32_t* chain
        if forms != NULL:
            self.forms = <Form*>forms
        if options != NULL:
            self.options = <Value*>options
        if forms == NULL or options == NULL or chains == NULL:
            free(chains)
            raise MemoryError(f"no room for {size >> 20} MB of values: lower max_memory_mb")
        free(self.chains)
        self.chains, self.capacity, self.refusals = <int32_t*>chains, capacity, 0
        for i in range(1, self.form_count):
            form = self.forms + i
            chain = _chain(self, form, self.options + form.first)
            form.next, chain[0] = chain[0], i
        return 0


# Comparing


cdef inline int _low(Values values, Value game) noexcept nogil:
    return values.forms[game.form].low + 2 * game.number


cdef inline int _high(Values values, Value game) noexcept nogil:
    return values.forms[game.form].high + 2 * game.number


cdef bint _at_most(Values values, Value a, Value b) noexcept nogil:
    cdef uint64_t key[2]
    cdef int64_t holds = True
    cdef int i
    if a.form == b.form:
        return a.number <= b.number
    if _high(values, a) <= _low(values, b):
        return True
    if a.form == ZERO or b.form == ZERO:
        return False
    if _high(values, a) > _high(values, b) or _low(values, a) > _low(values, b):
        return False
    key[0], key[1] = <uint64_t>a.form << 32 | b.form, <uint64_t>(b.number - a.number) << 1
    if not recall_memo(values, key, &holds):
        for i in range(values.forms[a.form].count[0]):
            holds = holds and not _at_most(values, b, option(values, a, 0, i))
        for i in range(values.forms[b.form].count[1]):
            holds = holds and not _at_most(values, option(values, b, 1, i), a)
        remember_memo(values, key, holds)
    return holds


cdef inline bint _no_better(Values values, int side, Value a, Value b) noexcept nogil:
    return _at_most(values, b, a) if side else _at_most(values, a, b)


cdef bint _no_better_than_draft(
    Values values, int side, Value a, const Draft* draft
) noexcept nogil:
    cdef int i, low = _low(values, a), high = _high(values, a)
    if (draft.high <= low) if side else (high <= draft.low):
        return True
    if a.form == ZERO:
        return False
    if (draft.high > high or draft.low > low) if side else (high > draft.high or low > draft.low):
        return False
    for i in range(draft.options.count[side ^ 1]):
        if _no_better(values, side, draft.options.of[side ^ 1][i], a):
            return False
    for i in range(values.forms[a.form].count[side]):
        if _no_better_than_draft(values, side ^ 1, option(values, a, side, i), draft):
            return False
    return True


# Making


cdef void offer(Values values, Options* options, int side, Value new) noexcept nogil:
    # Adds an option, and drops those that are dominated.
    cdef Value* listed = options.of[side]
    cdef int i, kept = 0
    if new.form == NO_FORM or options.count[side] > MAX_OPTIONS:
        options.count[side] = MAX_OPTIONS + 1
        return
    for i in range(options.count[side]):
        if _no_better(values, side, new, listed[i]):
            return
    for i in range(options.count[side]):
        listed[kept] = listed[i]
        kept += not _no_better(values, side, listed[i], new)
    if kept < MAX_OPTIONS:
        listed[kept] = new
    options.count[side] = kept + 1


cdef void _bypass(
    Values values, const Draft* draft, Options* options, int side, Value move
) noexcept nogil:
    # Offers a move or, if an answer reverses it, the moves after that answer.
    cdef Value answer
    cdef int i, j
    for i in range(values.forms[move.form].count[side ^ 1]):
        answer = option(values, move, side ^ 1, i)
        if _no_better_than_draft(values, side, answer, draft):
            for j in range(values.forms[answer.form].count[side]):
                _bypass(values, draft, options, side, option(values, answer, side, j))
            return
    offer(values, options, side, move)


cdef Value _simplest(int least, int most) noexcept nogil:
    # The simplest number x with least <= 2x <= most.
    cdef int twice, step = 2 * ONE, sign = 1
    if most < 0:
        least, most, sign = -most, -least, -1
    least = max(least, 0)
    while step > 1:
        twice = (least + step - 1) // step * step
        if twice <= most:
            return value(ZERO, sign * twice // 2)
        step //= 2
    return value(NO_FORM, 0)


cdef inline bint _overflowed(const Options* options) noexcept nogil:
    return max(options.count[0], options.count[1]) > MAX_OPTIONS


cdef Value make(Values values, const Options* options) noexcept nogil:
    cdef Draft draft
    cdef Options canonical
    cdef int i, side
    if _overflowed(options):
        return value(NO_FORM, 0)
    draft.options, draft.low, draft.high = options, FAR, -FAR
    for i in range(options.count[0]):
        draft.high = max(draft.high, _low(values, options.of[0][i]) + 1)
    for i in range(options.count[1]):
        draft.low = min(draft.low, _high(values, options.of[1][i]) - 1)
    if draft.high <= draft.low:
        return _simplest(draft.high, draft.low)
    for side in range(2):
        canonical.count[side] = 0
        for i in range(options.count[side]):
            _bypass(values, &draft, &canonical, side, options.of[side][i])
    draft.options = &canonical
    return value(NO_FORM, 0) if _overflowed(&canonical) else _keep(values, &draft)


cdef Value _keep(Values values, const Draft* draft) noexcept nogil:
    # Finds or stores a canonical form, with its negative.
    cdef Value listed[2 * MAX_OPTIONS]
    cdef Value negated[2 * MAX_OPTIONS]
    cdef Form form, opposite
    cdef Value move
    cdef int i, side, found
    cdef int stops = (draft.high >> 1) - (-draft.low >> 1), centre = stops // 2
    if stops % 2:
        return value(NO_FORM, 0)
    form.low, form.high, form.size = draft.low - stops, draft.high - stops, 1
    for side in range(2):
        form.count[side] = opposite.count[side ^ 1] = draft.options.count[side]
    for side in range(2):
        for i in range(form.count[side]):
            move = draft.options.of[side][i]
            move.number -= centre
            _insert(listed + side * form.count[0], i, move)
            _insert(negated + (side ^ 1) * form.count[1], i, negate(values, move))
            form.size = min(form.size + values.forms[move.form].size, LARGE)
    opposite.low, opposite.high, opposite.size = -form.high, -form.low, form.size

    lock(&values.lock)
    found = _find(values, &form, listed)
    if found == NO_FORM:
        if (
            values.form_count + 2 > values.capacity
            or values.option_count + 2 * _count(&form) > values.capacity * OPTIONS_PER_FORM
        ):
            atomic_add(&values.refusals, 1)
        else:
            found = _append(values, &form, listed)
            i = _find(values, &opposite, negated)
            if i == NO_FORM:
                i = _append(values, &opposite, negated)
            values.forms[found].negative, values.forms[i].negative = i, found
    unlock(&values.lock)
    return value(found, centre)


cdef inline void _insert(Value* listed, int count, Value new) noexcept nogil:
    # No two options have the same form, since one would dominate the other.
    while count and listed[count - 1].form > new.form:
        listed[count] = listed[count - 1]
        count -= 1
    listed[count] = new


cdef inline int _count(const Form* form) noexcept nogil:
    return form.count[0] + form.count[1]


cdef int32_t* _chain(Values values, const Form* form, const Value* listed) noexcept nogil:
    cdef uint64_t hash = form.count[0]
    cdef int i
    for i in range(_count(form)):
        hash = mix(hash + pack(listed[i]))
    return values.chains + ((hash >> 32) * values.capacity >> 32)


cdef int _find(Values values, const Form* form, const Value* listed) noexcept nogil:
    cdef int found = _chain(values, form, listed)[0]
    cdef const Form* other
    while found:
        other = values.forms + found
        if other.count[0] == form.count[0] and other.count[1] == form.count[1]:
            if not memcmp(values.options + other.first, listed, _count(form) * sizeof(Value)):
                return found
        found = other.next
    return NO_FORM


cdef int _append(Values values, Form* form, const Value* listed) noexcept nogil:
    cdef int32_t* chain = _chain(values, form, listed)
    form.first, form.next, chain[0] = values.option_count, chain[0], values.form_count
    memcpy(values.options + form.first, listed, _count(form) * sizeof(Value))
    values.forms[values.form_count] = form[0]
    values.option_count += _count(form)
    values.form_count += 1
    return chain[0]


# Adding


cdef Value add(Values values, Value a, Value b) noexcept nogil:
    cdef int32_t number = a.number + b.number
    cdef uint64_t key[2]
    cdef int64_t fact = 0
    cdef Value total
    if a.form == NO_FORM or b.form == NO_FORM:
        return value(NO_FORM, 0)
    if a.form == ZERO or b.form == ZERO:
        return value(a.form + b.form, number)
    if values.forms[a.form].negative == b.form:
        return value(ZERO, number)
    key[0], key[1] = <uint64_t>min(a.form, b.form) << 32 | max(a.form, b.form), SUM
    if recall_memo(values, key, &fact):
        total = unpack(fact)
    else:
        total = _add_forms(values, value(a.form, 0), value(b.form, 0))
        if total.form != NO_FORM:
            remember_memo(values, key, pack(total))
    total.number += number
    return total


cdef Value _add_forms(Values values, Value a, Value b) noexcept nogil:
    cdef Options options
    cdef int i, side
    options.count[0] = options.count[1] = 0
    for _ in range(2):
        for side in range(2):
            for i in range(values.forms[a.form].count[side]):
                offer(values, &options, side, add(values, option(values, a, side, i), b))
                if _overflowed(&options):
                    return value(NO_FORM, 0)
        a, b = b, a
    return make(values, &options)
