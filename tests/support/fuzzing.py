"""Seeded damage for the fuzzers. CONTRIBUTING.md says how to run them for longer."""

import os
import random

SEED = os.environ.get("FUZZ_SEED", "0")
SCALE = float(os.environ.get("FUZZ_SCALE", "1"))


def cases(count):
    """A generator of its own for each case, so that none depends on those before it."""
    return (random.Random(f"{SEED}:{number}") for number in range(round(count * SCALE)))


def damaged(sample, pieces, rng):
    """Text or bytes after a few cuts, repeats, and insertions from `pieces`."""
    for _ in range(rng.choice((1, 1, 1, 2, 3, 8))):
        start = rng.randint(0, len(sample))
        end = start + rng.choice((0, 0, 1, 1, 1, 2, 5, 40))
        middle = rng.choice((sample[:0], sample[start:end] * 2, *rng.choices(pieces, k=3)))
        sample = sample[:start] + middle + sample[end:]
    return sample


def assert_is_one_short_line(message):
    assert message.isprintable(), message
    assert 0 < len(message) < 300, message
