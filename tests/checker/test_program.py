"""The program as it is run: the format, the claims, the record and the limits."""

import fcntl
import hashlib
import json
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from smallboard_check import PROGRAM
from support import minimax, vector_rows
from support.checker.building import SOURCE
from support.checker.costly import costly_regions
from support.checker.encoding import (
    Claim,
    Derivation,
    Fact,
    Keep,
    Rules,
    fact_of,
    read,
    sealed,
    write,
    write_steps,
)
from support.checker.pools import Pools, members, pooled_fact

KEPT = Path(__file__).with_name("kept")
"""What the solver has written, which every later version must accept. Never rebuild them.

Version 0.1.0 wrote those of format 2. The one of format 3 has pools.
"""

# Wong's Game on 2x2 with two drops each: the board fills, and the drops alone show a draw.
RULES = Rules(0, 2, 2, 2)
FIRST, SECOND = Fact(0, 0, 1, 0), Fact(0, 0, 0, 0)
BOUNDS = [Derivation("B", 0, FIRST), Derivation("B", 1, SECOND)]
DRAW = Claim(FIRST, 0, (0, 1))
PROOF = write(RULES, [*BOUNDS, DRAW])
GANYMEDE = Rules(1, 3, 3, 0)


def check(certificate, *options):
    done = subprocess.run([PROGRAM, "-", *options], input=certificate, capture_output=True)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def refusal(certificate, *options, status=1):
    found, out, error = check(certificate, *options)
    assert (found, out) == (status, "")
    return error.removeprefix("smallboard-check: ")


@pytest.mark.parametrize("path", sorted(KEPT.rglob("*.proof")), ids=lambda path: path.stem)
def test_a_kept_certificate_proves_the_score_of_the_vectors(path):
    claim = json.loads(subprocess.check_output([PROGRAM, path, "--json"]))
    game, size, option = path.stem.split("-", 2)
    assert (claim["game"], str(claim.get("drops") or claim["slide"])) == (game, option)
    scores = {
        (row["game"], str(start.size), row["option"].partition("=")[2]): (start, int(row["score"]))
        for start, row in vector_rows("starts")
    }
    start, score = scores[game, size, option]
    assert (claim["position"], claim["lower"], claim["upper"]) == (str(start), score, score)


def test_each_claim_is_printed():
    proof = write(RULES, [*BOUNDS, DRAW, Claim(FIRST._replace(margin=-4), 1, (99, 1))])
    assert check(proof) == (
        0,
        'Verified: in Wong\'s Game 2x2, drops 2, the score of "../.. x" is 0.\n'
        'Verified: in Wong\'s Game 2x2, drops 2, the score of "../.. x" is from -4 to +1.\n',
        "",
    )
    assert json.loads(check(PROOF, "--json")[1]) == {
        "game": "wong", "drops": 2, "position": "../.. x", "lower": 0, "upper": 0,
        "resumed": 0, "steps": 4,
    }  # fmt: skip


def test_a_claim_on_the_largest_board_is_in_the_notation_of_the_rules():
    rules, fact = Rules(1, 9, 9, 1), Fact(0b11 << 79, 1, 4, 1)
    proof = write(rules, [Derivation("B", 0, fact), Claim(fact, 81, (0, 0))])
    position = rules.start().game.position(json.loads(check(proof, "--json")[1])["position"])
    assert position == rules.position_of(fact)


def test_the_command_loads_nothing_of_the_solver():
    code = "import sys, smallboard_check as c; assert 'smallboard' not in sys.modules; c.main()"
    out = subprocess.check_output([sys.executable, "-c", code, "-"], input=PROOF)
    assert out.startswith(b"Verified")


def test_the_source_includes_nothing_from_outside_its_folder():
    lines = [line for path in SOURCE.glob("*.[ch]") for line in path.read_text().splitlines()]
    included = {line.split('"')[1] for line in lines if line.startswith('#include "')}
    assert included == {path.name for path in SOURCE.glob("*.h")}


def test_every_truncation_and_every_damaged_byte_is_refused():
    for at in range(len(PROOF)):
        assert refusal(PROOF[:at]).endswith(("cut short\n", "not a certificate\n"))
        refusal(PROOF[:at] + bytes([PROOF[at] ^ 1]) + PROOF[at + 1 :])


def steps(*listed, rules=RULES):
    return write(rules, listed)


def bound(fact, *series, rules=RULES):
    return write(rules, [Derivation("B", 0, fact, series)])


FINISHED = Derivation("B", 0, Fact(0, 0, 5, 0))
POOLED = Derivation("B", 0, pooled_fact("O*./.../..x", margin=-8))
REFUSALS = [
    (b"x,o\n" * 10, "header: this is not a certificate"),
    (PROOF[:16] + b"\4" + PROOF[17:], "header: the format is 4"),
    (PROOF[:16] + b"\1" + PROOF[17:], "is 1, and this checker reads only formats 2 and 3"),
    (steps(rules=Rules(2, 2, 2, 1)), "header: there is no game 2"),
    (steps(rules=Rules(0, 10, 2, 1)), "header: there is no 10x2 board"),
    (steps(rules=Rules(1, 2, 1, 1)), "header: there is no 2x1 board"),
    (steps(rules=Rules(0, 3, 3, 5)), "header: the game has no option 5"),
    (steps(rules=Rules(0, 3, 3, 0)), "header: the game has no option 0"),
    (steps(rules=Rules(1, 3, 3, 3)), "header: the game has no option 3"),
    (write(RULES, [DRAW], resumed=2), "header: it resumes from 2 facts, but --record gives 0"),
    (sealed(write_steps(RULES, BOUNDS) + b"Z"), "step 3: no step begins with the byte 0x5a"),
    (steps(*BOUNDS, Derivation("R", 0, FIRST, (0,))), "step 3: no step begins with the byte 0x52"),
    (steps(*BOUNDS, Derivation("F", 0, FIRST, (0,))), "step 3: no step begins with the byte 0x46"),
    (PROOF[:-1] + b"\xff", "step 4: the checksum is wrong"),
    (PROOF + PROOF, "step 4: something follows the end"),
    (steps(*BOUNDS), "step 3: the certificate claims nothing"),
    (steps(BOUNDS[1]), "step 1: slot 1 is filled before slot 0"),
    (steps(Derivation("M", 0, FIRST, (0,))), "step 1: slot 0 holds no fact"),
    (steps(BOUNDS[0], Keep(2**32 - 1)), "step 2: slot 4294967295 holds no fact"),
    (steps(*BOUNDS, Derivation("M", 0, FIRST)), "exactly one fact"),
    (steps(*BOUNDS, Derivation("A", 0, SECOND, (0,) * 65535)), "moves is left out"),
    (bound(FIRST._replace(margin=1)), 'step 1: rule B does not show that x is sure of +1 in "'),
    (bound(FIRST, 0), "a held set is two items"),
    (bound(Fact(16, 0, 1, -4)), "step 1: a stone is off the board"),
    (bound(Fact(1, 1, 1, -4)), "step 1: both players have a stone on one cell"),
    (bound(Fact(0, 0, 3, -4)), "step 1: the state has too many passes"),
    (bound(Fact(0, 0, 6, -9), rules=GANYMEDE), "step 1: the state has too many passes"),
    (bound(Fact(1, 2, 0, -9), rules=GANYMEDE), "step 1: a disk shares an edge"),
    (bound(Fact(1, 0, 0, -9), 0xFFFFFF, rules=GANYMEDE), "no bound gives"),
    (write(GANYMEDE, [POOLED], version=2), "step 1: no pool is allowed here"),
    (steps(POOLED, rules=Rules(0, 3, 3, 1)), "step 1: no pool is allowed here"),
    (steps(POOLED, rules=Rules(1, 3, 3, 1)), "step 1: no pool is allowed here"),
    (steps(POOLED, rules=Rules(1, 3, 3, 2)), "step 1: no pool is allowed here"),
    (steps(POOLED, Claim(POOLED.fact, 9, (0, 0)), rules=GANYMEDE), "step 2: no pool is allowed"),
    (bound(pooled_fact("O../..*/..x"), rules=GANYMEDE), "step 1: the pool is not within the room"),
    (bound(Fact(0, 1, 0, -9, 1 << 9 | 1), rules=GANYMEDE), "the pool is not within the room"),
    (bound(pooled_fact("o**/.../..x"), rules=GANYMEDE), "step 1: the pool has no disk"),
    (bound(Fact(0, 1, 8, -9), rules=GANYMEDE), "step 1: the pool has no disk"),
    (bound(pooled_fact("OO./.../..x"), rules=GANYMEDE), "step 1: the pool has no empty cell"),
    (bound(POOLED.fact._replace(state=6), rules=GANYMEDE), "the state has too many passes"),
    (bound(POOLED.fact._replace(margin=9), rules=GANYMEDE), 'o" with the pool a3 b3: no bound'),
    (steps(FINISHED, FINISHED._replace(rule="M", items=(0,)), rules=GANYMEDE), "game is over"),
    (steps(*BOUNDS, Claim(FIRST._replace(margin=1), 4, (0, 1))), "step 3: slot 0 does not show"),
    (steps(*BOUNDS, Claim(FIRST, -1, (0, 1))), "step 3: slot 1 does not show the upper bound"),
    (steps(*BOUNDS, Claim(FIRST, 0, (1, 0))), "step 3: slot 1 does not show the lower bound"),
    (steps(*BOUNDS, Claim(FIRST, 5, (0, 1))), "step 3: the upper bound is beyond any score"),
    (steps(*BOUNDS, Claim(SECOND, 0, (1, 0))), "step 3: placement does not pass through"),
    (steps(*BOUNDS, Derivation("B", 0, SECOND), DRAW), "step 4: slot 0 does not show"),
]  # fmt: skip


@pytest.mark.parametrize(("certificate", "reason"), REFUSALS, ids=[why for _, why in REFUSALS])
def test_a_refusal_says_where_and_why(certificate, reason):
    assert reason in refusal(certificate)


def test_only_a_fact_that_a_bound_has_just_derived_is_a_reply(tmp_path):
    # White can only pass, after which Black may play d1,d2-d3.
    rules, record = Rules(1, 4, 3, 0), ["--record", tmp_path / "record"]
    position = rules.start().game.position("x.x./...x/o.x. o")
    before = fact_of(position, -12)
    reply = Derivation("B", 0, fact_of(position.play("pass").play("d1,d2-d3"), -12))
    rest = [Derivation("A", 1, before, (0,)), Claim(before, 12, (1, 0))]
    assert check(write(rules, [reply, Keep(0), *rest]), *record)[0] == 0
    passed = Derivation("B", 0, reply.fact._replace(state=3))
    by_all_moves = reply._replace(rule="A", items=(0,))
    assert re.match("step 3: .* left out", refusal(write(rules, [passed, by_all_moves, *rest])))
    assert "left out" in refusal(write(rules, rest, resumed=1), *record)


def test_a_proof_with_pools_shows_a_true_bound_of_every_member():
    start = pooled_fact("O*./*../..x")
    proof = Pools(GANYMEDE).certificate(start)
    pooled = {
        step.rule for step in read(proof)[1] if isinstance(step, Derivation) and step.fact.pool
    }
    assert pooled == set("BMA")
    claims = list(map(json.loads, check(proof, "--json")[1].splitlines()))
    positions = [GANYMEDE.position_of(member) for member in members(start)]
    assert [claim["position"] for claim in claims] == list(map(str, positions))
    assert {claim["lower"] for claim in claims} == {min(map(minimax, positions))}


def test_a_pooled_fact_is_a_reply_and_also_covers():
    # White can only pass, after which Black may play d2,d1-e1.
    rules = Rules(1, 5, 2, 0)
    before, reply = (pooled_fact(rows, margin=-9) for rows in ("*.x.x/O.xx.", "*.xxx/O.x.x"))
    derived = [Derivation("B", 0, reply), Derivation("A", 1, before, (0,))]
    claims = [Claim(m, 10, (step.slot, 0)) for step in derived for m in members(step.fact)]
    assert check(write(rules, [*derived, *claims]))[0] == 0


def test_the_record_keeps_a_fact_without_its_pool(tmp_path):
    own, other = (Claim(member, 9, (0, 0)) for member in members(POOLED.fact))
    with_pool, without = tmp_path / "with", tmp_path / "without"
    assert check(write(GANYMEDE, [POOLED, Keep(0), own, other]), "--record", with_pool)[0] == 0
    plain = write(GANYMEDE, [POOLED._replace(fact=own.black), Keep(0), own], version=2)
    assert check(plain, "--record", without)[0] == 0
    assert with_pool.read_bytes() == without.read_bytes()
    assert check(write(GANYMEDE, [own], resumed=1), "--record", with_pool)[0] == 0
    assert "does not show" in refusal(write(GANYMEDE, [other], resumed=1), "--record", with_pool)


def test_a_record_with_a_pool_is_refused(tmp_path):
    body = b"smallboard facts\1" + bytes(GANYMEDE) + GANYMEDE.pack(POOLED.fact)[:6]
    (record := tmp_path / "record").write_bytes(body + struct.pack("<I", zlib.adler32(body)))
    assert "no pool is allowed" in refusal(steps(rules=GANYMEDE), "--record", record)


def test_a_slot_that_is_filled_again_loses_its_pool():
    own, other = members(POOLED.fact)
    proof = steps(POOLED, POOLED._replace(fact=own), Claim(other, 9, (0, 0)), rules=GANYMEDE)
    assert refusal(proof).startswith("step 3: slot 0 does not show")


@pytest.mark.parametrize(("version", "slots"), [(2, 40), (3, 30)])
def test_a_slot_is_larger_only_where_pools_are_allowed(version, slots):
    growing = write(GANYMEDE, [FINISHED._replace(slot=slot) for slot in range(50)], version=version)
    assert refusal(growing, "--memory", "240", status=2).startswith(f"step {slots + 1}: ")


def test_memory_is_limited_and_a_reused_slot_takes_no_more():
    reusing = write(RULES, [*BOUNDS * 2000, DRAW])
    assert check(reusing, "--memory", "8")[0] == 0
    growing = write(RULES, [Derivation("B", slot, FIRST) for slot in range(2000)])
    assert refusal(growing, "--memory", "5k", status=2).startswith("step 1281: the proof needs")


def test_claims_are_limited_by_memory():
    body = write_steps(RULES, BOUNDS)
    claim = write_steps(RULES, [*BOUNDS, DRAW]).removeprefix(body)
    many = sealed(body + claim * 1000)
    assert check(many)[0] == 0
    assert "bytes of claims: raise --memory" in refusal(many, "--memory", "5k", status=2)


def test_work_is_limited_by_the_length_of_the_proof():
    assert check(costly_regions(4))[0] == 0
    assert "raise --work" in refusal(costly_regions(4), "--work", "1", status=2)
    step = re.match(r"step (\d+): .* raise --work", refusal(costly_regions(3000), status=2))[1]
    assert int(step) < 1000


def test_the_installed_checker_names_its_source():
    sources = sorted((Path(__file__).parents[2] / "solver/checker").iterdir())
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
    assert subprocess.check_output([PROGRAM, "--source"], text=True) == f"{digest}\n"


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["a", "b"],
        ["-", "--jsn"],
        ["-", "--record"],
        ["-", "--memory", "lots"],
        ["-", "--work", "0"],
        ["none"],
        ["."],
    ],
)
def test_a_mistaken_command_is_not_a_refusal(arguments, tmp_path):
    done = subprocess.run([PROGRAM, *arguments], input=PROOF, capture_output=True, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)


@pytest.fixture
def record(tmp_path):
    """The record of a proof that was cut short after keeping both bounds."""
    path = tmp_path / "record"
    refusal(write_steps(RULES, [*BOUNDS, Keep(0), Keep(1)]), "--record", path)
    return path


RESUMING = write(RULES, [DRAW], resumed=2)


def test_a_proof_resumes_from_the_record_and_says_so(record):
    assert record.read_bytes() == (KEPT / "wong-2x2-2.record").read_bytes()
    assert "resumed from the record" in check(RESUMING, "--record", record)[1]
    assert json.loads(check(RESUMING, "--record", record, "--json")[1])["resumed"] == 2
    assert "slot 1 holds no fact" in refusal(write(RULES, [DRAW], resumed=1), "--record", record)


def test_a_torn_end_of_the_record_is_cut_off_and_goes_on_from_there(record):
    whole = record.read_bytes()
    for damaged in (whole[:-1], whole[:-5] + struct.pack("b", 1) + whole[-4:]):
        record.write_bytes(damaged)
        assert "--record gives 1" in refusal(RESUMING, "--record", record)
        assert check(write(RULES, [BOUNDS[1], Keep(1), DRAW], 1), "--record", record)[0] == 0
        assert record.read_bytes() == whole


def test_a_record_that_is_damaged_before_its_end_is_left_alone(record):
    whole = record.read_bytes()
    for at in range(21, 29):
        record.write_bytes(damaged := whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert "damaged after its first 21 bytes" in refusal(PROOF, "--record", record, status=2)
        assert record.read_bytes() == damaged


def test_a_refused_fact_is_not_kept(record):
    before = record.read_bytes()
    refusal(steps(Derivation("B", 0, FIRST._replace(margin=1)), Keep(0)), "--record", record)
    assert record.read_bytes() == before


def test_a_file_that_is_not_a_record_for_these_rules_is_left_alone(record):
    for content in (record.read_bytes(), b"notes"):
        record.write_bytes(content)
        other = steps(rules=RULES._replace(option=1))
        assert "is not a record" in refusal(other, "--record", record, status=2)
        assert record.read_bytes() == content


def test_a_record_serves_one_checker_at_a_time(record):
    with record.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "is in use" in refusal(RESUMING, "--record", record, status=2)


def test_a_step_is_checked_before_the_next_is_sent():
    with subprocess.Popen([PROGRAM, "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as checker:
        checker.stdin.write(write_steps(RULES, [BOUNDS[1]]))
        checker.stdin.flush()
        assert checker.wait() == 1
