# What threads may do to memory that they share. `place` points to an integer of any width.

from smallboard.engine.bits cimport u64


cdef extern from * nogil:
    """
    #define sb_load(place) __atomic_load_n(place, __ATOMIC_RELAXED)
    #define sb_load_acquire(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
    #define sb_save(place, value) __atomic_store_n(place, value, __ATOMIC_RELAXED)
    #define sb_save_release(place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
    #define sb_add(place, value) __atomic_add_fetch(place, value, __ATOMIC_RELAXED)
    #define sb_swap_if(place, old, new) __sync_bool_compare_and_swap(place, old, new)
    #define sb_begin_writing() __atomic_thread_fence(__ATOMIC_RELEASE)
    #define sb_finish_reading() __atomic_thread_fence(__ATOMIC_ACQUIRE)
    #define sb_try_lock(flag) (!sb_load(flag) && !__atomic_test_and_set(flag, __ATOMIC_ACQUIRE))
    #define sb_unlock(flag) __atomic_clear(flag, __ATOMIC_RELEASE)
    """
    u64 load "sb_load"(void* place)
    u64 load_acquire "sb_load_acquire"(void* place)
    void save "sb_save"(void* place, u64 value)
    void save_release "sb_save_release"(void* place, u64 value)
    u64 add "sb_add"(void* place, u64 value)  # gives the sum
    bint swap_if "sb_swap_if"(void* place, u64 old, u64 new)
    void begin_writing "sb_begin_writing"()
    void finish_reading "sb_finish_reading"()
    bint try_lock "sb_try_lock"(char* flag)
    void unlock "sb_unlock"(char* flag)
    void fetch_soon "__builtin_prefetch"(const void* place)
