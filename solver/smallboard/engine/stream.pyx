"""The bytes of a certificate, on their way to a file, to the checker or to both."""

cimport cython
from libc.errno cimport EINTR, errno
from libc.string cimport memcpy
from posix.unistd cimport write

import os

cdef enum:
    ADLER_BASE = 65521
    ADLER_RUN = 5552  # bytes that can be summed in 32 bits


@cython.final
cdef class Stream:
    """Writes to open file descriptors, for one thread at a time. After a failure it is silent."""

    def __init__(self, files):
        if len(files) > MOST_FILES:
            raise ValueError(f"a stream writes to at most {MOST_FILES} files")
        for number, file in enumerate(files):
            self.files[number] = file
        self.file_count, self.low_sum = len(files), 1

    @property
    def has_failed(self):
        return self.error != 0

    def write(self, bytes data not None):
        """Write `data` at once, and return the Adler-32 of all that has been written."""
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
                self.error = _write_all(self.files[number], self.buffer, self.used)
        self.used = 0

    cdef int check(self) except -1:
        if self.error:
            raise OSError(self.error, os.strerror(self.error))
        return 0


cdef int _write_all(int file, const uint8_t* data, size_t size) noexcept nogil:
    """Returns the number of the error, or 0."""
    cdef ssize_t written
    while size:
        written = write(file, data, size)
        if written >= 0:
            data, size = data + written, size - written
        elif errno != EINTR:
            return errno
    return 0
