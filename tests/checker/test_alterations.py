"""A quick version of benchmarks/checker/alterations.py."""

import random
import shutil
from collections import Counter
from pathlib import Path

from support.checker.alterations import KINDS, alterations, verdict
from support.checker.building import SANITIZERS, SOURCE, build

KEPT = [path.read_bytes() for path in sorted(Path(__file__).with_name("kept").glob("*.proof"))]


def test_no_altered_certificate_proves_a_false_claim_or_upsets_the_sanitizers(tmp_path):
    program = build(tmp_path / "sanitized", *SANITIZERS)
    assert {verdict(program, certificate) for certificate in KEPT} == {"still true"}
    tried = alterations(KEPT, 8 * len(KINDS), random.Random(1))
    verdicts = Counter(verdict(program, certificate) for _, certificate in tried)
    assert set(verdicts) == {"refused", "still true"}


def test_the_alterations_expose_a_checker_that_lets_replies_be_left_out(tmp_path):
    faulty = shutil.copytree(SOURCE, tmp_path / "faulty")
    rules = faulty / "wong.h"
    rules.write_text(rules.read_text().replace("return !moves;", "return true;"))
    program = build(tmp_path / "program", source=faulty / "check.c")
    tried = alterations(KEPT, 50 * len(KINDS), random.Random(1))
    assert any(verdict(program, certificate) == "FALSE CLAIM" for _, certificate in tried)
