"""The checker as a library, to ask about single steps."""

import ctypes
from array import array
from pathlib import Path

from support.checker.building import build

TESTS = Path(__file__).parents[2] / "checker"


class Probe:
    """The functions of tests/checker/probe.c, or of a source there that includes it."""

    def __init__(self, folder, source="probe.c"):
        library = build(folder / "probe.so", "-O1", "-shared", "-fPIC", source=TESTS / source)
        self._library = ctypes.CDLL(library)
        self._library.follows.restype = ctypes.c_bool
        self._rules = None

    def use(self, rules):
        if self._rules != rules:
            self._rules = rules
            self._library.set_rules(*rules)

    def assume(self, fact, is_reply=False):
        return self._library.assume(self._rules.pack(fact), is_reply)

    def follows(self, rule, fact, items):
        packed = array("I", items).tobytes()
        return self._library.follows(ord(rule), self._rules.pack(fact), packed, len(items))

    def best_bound(self, fact):
        return self._library.best_bound(self._rules.pack(fact))

    def perft(self, fact, depth):
        return self._library.perft(self._rules.pack(fact), depth)
