"""A quick version of benchmarks/checker/alterations.py."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support.checker.alterations import KINDS, alterations, altered, overstate, verdict
from support.checker.building import SANITIZERS, SOURCE, build
from support.checker.encoding import Rules
from support.checker.pools import Pools, pooled_fact

KEPT = [path.read_bytes() for path in sorted(Path(__file__).with_name("kept").rglob("*.proof"))]


@pytest.fixture(scope="module")
def pooled():
    return Pools(Rules(1, 4, 3, 0)).certificate(pooled_fact("O*.x/**../O..x"))


def test_no_altered_certificate_proves_a_false_claim_or_upsets_the_sanitizers(tmp_path, pooled):
    program = build(tmp_path / "sanitized", *SANITIZERS)
    assert {verdict(program, certificate) for certificate in (*KEPT, pooled)} == {"still true"}
    tried = alterations([*KEPT, *[pooled] * 3], 8 * len(KINDS), random.Random(1))
    verdicts = Counter(verdict(program, certificate) for _, certificate in tried)
    assert set(verdicts) == {"refused", "still true"}


def faulty(folder, name, right, wrong):
    source = shutil.copytree(SOURCE, folder / "faulty")
    (source / name).write_text((SOURCE / name).read_text().replace(right, wrong))
    return build(folder / "program", source=source / "check.c")


def test_the_alterations_expose_a_checker_that_scores_only_one_member(tmp_path, pooled):
    program = faulty(tmp_path, "ganymede.h", "opponent | fact->pool, fact->pool,", "opponent, 0,")
    rng = random.Random(1)
    tried = filter(None, (altered(pooled, overstate, rng) for _ in range(200)))
    assert any(verdict(program, certificate) == "FALSE CLAIM" for certificate in tried)


def test_the_alterations_expose_a_checker_that_lets_replies_be_left_out(tmp_path):
    program = faulty(tmp_path, "wong.h", "return !moves;", "return true;")
    tried = alterations(KEPT, 50 * len(KINDS), random.Random(1))
    assert any(verdict(program, certificate) == "FALSE CLAIM" for _, certificate in tried)
