"""The bytes of a certificate, on their way to a file, to the checker or to both.

A writer holds the lock that every thread of the search needs, so it must not wait long for a pipe.
What a stalled reader does not take is kept as a backlog, and the search crawls on, and can end.
"""

cimport cython
from libc.errno cimport EAGAIN, EINTR, ENOMEM, ETIMEDOUT, errno
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memmove
from posix.unistd cimport write

import os


cdef extern from "<poll.h>" nogil:
    enum:
        POLLOUT

    struct pollfd:
        int fd
        short events, revents

    int poll(pollfd* files, unsigned count, int milliseconds)

cdef enum:
    ADLER_BASE = 65521
    ADLER_RUN = 5552  # bytes that can be summed in 32 bits
    MOST_MILLISECONDS_OF_A_WAIT = 100
    MOST_BACKLOG = 1 << 28  # at a buffer for each wait, some seven minutes


@cython.final
cdef class Stream:
    """Writes to open file descriptors, for one thread at a time. After a failure it is silent.

    A pipe's descriptor should be non-blocking.
    """

    def __cinit__(self, files):
        self.outlets = <Outlet*>calloc(len(files) + 1, sizeof(Outlet))
        if not self.outlets:
            raise MemoryError
        for number, file in enumerate(files):
            self.outlets[number].file = file
        self.file_count, self.low_sum = len(files), 1

    def __dealloc__(self):
        cdef int number
        for number in range(self.file_count):
            free(self.outlets[number].backlog)
        free(self.outlets)

    @property
    def failed_file(self):
        for number in range(self.file_count):
            if self.outlets[number].has_failed:
                return self.outlets[number].file
        return None

    def catch_up(self):
        """Send some of the backlog, and return a file that is still behind, if any is."""
        self.write(b"")
        for number in range(self.file_count):
            if self.outlets[number].last:
                return self.outlets[number].file
        return None

    def write(self, bytes data not None):
        """Send `data` at once, and return the Adler-32 of all that has been written."""
        self.put(<const char*>data, len(data))
        with nogil:
            self.flush()
        self.check()
        return self.high_sum << 16 | self.low_sum

    cdef void put(self, const void* data, size_t size) noexcept nogil:
        cdef size_t part
        while size:
            part = min(size, BUFFER_BYTES - self.used)
            memcpy(self.buffer + self.used, data, part)
            self.used += part
            data, size = <const char*>data + part, size - part
            if self.used == BUFFER_BYTES:
                self.flush()

    cdef void flush(self) noexcept nogil:
        cdef uint32_t low = self.low_sum, high = self.high_sum
        cdef size_t first = 0, i
        cdef int number
        while first < self.used:
            for i in range(first, min(first + ADLER_RUN, self.used)):
                low += self.buffer[i]
                high += low
            low, high, first = low % ADLER_BASE, high % ADLER_BASE, first + ADLER_RUN
        self.low_sum, self.high_sum = low, high
        for number in range(self.file_count):
            if not self.error:
                self.error = _send(self.outlets + number, self.buffer, self.used)
                self.outlets[number].has_failed = self.error != 0
        self.used = 0

    cdef int check(self) except -1:
        if self.error:
            raise OSError(self.error, os.strerror(self.error))
        return 0


# These return the number of the error, or 0.

cdef int _send(Outlet* outlet, const uint8_t* data, size_t size) noexcept nogil:
    cdef size_t sent = 0, part = min(outlet.last - outlet.first, <size_t>2 * BUFFER_BYTES)
    cdef int error = 0
    if part:
        error = _write_some(outlet.file, outlet.backlog, &outlet.first, outlet.first + part)
        if outlet.first == outlet.last:
            outlet.first = outlet.last = 0
    if not error and not outlet.last:
        error = _write_some(outlet.file, data, &sent, size)
    if error or sent == size:
        return error
    return _hold_back(outlet, data + sent, size - sent)


cdef int _write_some(int file, const uint8_t* data, size_t* first, size_t last) noexcept nogil:
    """Move `first` up to `last`, unless the reader stalls."""
    cdef pollfd pipe = pollfd(file, POLLOUT, 0)
    cdef ssize_t written
    while first[0] < last:
        written = write(file, data + first[0], last - first[0])
        if written >= 0:
            first[0] += written
        elif errno == EAGAIN:
            if poll(&pipe, 1, MOST_MILLISECONDS_OF_A_WAIT) <= 0:
                break
        elif errno != EINTR:
            return errno
    return 0


cdef int _hold_back(Outlet* outlet, const uint8_t* data, size_t size) noexcept nogil:
    cdef size_t held = outlet.last - outlet.first
    cdef void* larger
    if held + size > MOST_BACKLOG:
        return ETIMEDOUT
    if outlet.last + size > outlet.room:
        larger = realloc(outlet.backlog, max(outlet.room, 2 * (held + size)))
        if not larger:
            return ENOMEM
        outlet.backlog, outlet.room = <uint8_t*>larger, max(outlet.room, 2 * (held + size))
        memmove(outlet.backlog, outlet.backlog + outlet.first, held)
        outlet.first, outlet.last = 0, held
    memcpy(outlet.backlog + outlet.last, data, size)
    outlet.last += size
    return 0
