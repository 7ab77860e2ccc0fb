from smallboard.engine.core.stack cimport Stack
from smallboard.engine.ordering.picker cimport MovePicker


cdef class Scout(Stack):
    cdef MovePicker picker
