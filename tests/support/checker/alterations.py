"""Seeded alterations of valid certificates, and what the checker makes of them.

An altered certificate may still be a proof. So it may be accepted, but only with true claims.
"""

import json
import math
import re
import subprocess
from functools import cache

from smallboard import Ganymede, Wong
from support import searching_solver
from support.checker.encoding import (
    BRANCH,
    Claim,
    Derivation,
    Fact,
    branch_items,
    held_items,
    move_item,
    read,
    sealed,
    write,
)
from support.checker.pools import bits, members

REFUSAL = re.compile(rb"smallboard-check: (header|step \d+): .+\n")
END_BYTES = 5
MOST_CLAIMS = 6


def flip_bit(data, at, rng):
    data[at] ^= 1 << rng.randrange(8)


def overwrite_bytes(data, at, rng):
    length = rng.randint(1, 4)
    data[at : at + length] = rng.choice([rng.randbytes(length), b"\xff" * length, bytes(length)])


def remove_bytes(data, at, rng):
    del data[at : at + rng.randint(1, 40)]


def repeat_bytes(data, at, rng):
    start = rng.randrange(len(data))
    data[at:at] = data[start : start + rng.randint(1, 40)]


def cut_short(data, at, rng):
    del data[at:]


def change_rules(data, at, rng):
    data[rng.randrange(16, 25)] = rng.randrange(11)


def _overstated(step):
    return step._replace(fact=step.fact._replace(margin=step.fact.margin + 1))


def overstate(step, slots, rules, rng):
    return _overstated(step)


def leave_out_a_reply(step, slots, rules, rng):
    if step.rule == "A" and step.items:
        at = rng.randrange(len(step.items))
        return step._replace(items=step.items[:at] + step.items[at + 1 :])
    return None


def leave_out_the_best_replies(step, slots, rules, rng):
    if step.rule == "A":
        kept = tuple(slot for slot in step.items if slots[slot].margin > step.fact.margin)
        return _overstated(step._replace(items=kept))
    return None


def cite_itself(step, slots, rules, rng):
    return _overstated(step._replace(rule="AM"[step.fact.state % 2], items=(step.slot,)))


def cite_a_better_fact(step, slots, rules, rng):
    better = [slot for slot, fact in slots.items() if fact.margin > step.fact.margin]
    if step.rule != "B" and better:
        items = better[-1000:] if step.rule == "A" else [rng.choice(better[-5:])]
        return _overstated(step._replace(items=tuple(items)))
    return None


def change_rule(step, slots, rules, rng):
    return step._replace(rule=rng.choice("BMA".replace(step.rule, "")))


def change_state(step, slots, rules, rng):
    state = rng.choice([state for state in range(2 + 4 * rules.game) if state != step.fact.state])
    return step._replace(fact=step.fact._replace(state=state))


def change_a_cell(step, slots, rules, rng):
    cell = 1 << rng.randrange(rules.cells)
    prover, opponent = step.fact[:2]
    emptied = prover & ~cell, opponent & ~cell
    choices = {emptied, (emptied[0] | cell, emptied[1]), (emptied[0], emptied[1] | cell)}
    stones = rng.choice(sorted(choices - {(prover, opponent)}))
    return step._replace(fact=Fact(*stones, *step.fact[2:]))


def change_the_pool(step, slots, rules, rng):
    """A fact that has none is given one first. The cell may be anywhere."""
    if not rules.allows_pools or not step.fact.opponent:
        return None
    pool = step.fact.pool or rng.choice(bits(step.fact.opponent))
    cell = rng.choice([*_room(_disks(step.fact, rules), rules), rng.randrange(rules.cells)])
    return step._replace(fact=step.fact._replace(pool=pool ^ 1 << cell))


def pool_the_room(step, slots, rules, rng):
    if not rules.allows_pools or not step.fact.opponent:
        return None
    pool = sum(1 << cell for cell in _room(_disks(step.fact, rules), rules))
    return step._replace(fact=step.fact._replace(pool=pool))


def _disks(fact, rules):
    return {cell for cell in range(rules.cells) if fact.prover >> cell & 1}


def lengthen_series(step, slots, rules, rng):
    if step.rule == "B" and rules.game and step.fact.prover:
        disks = sorted(_disks(step.fact, rules))
        one, other = rng.sample(range(rules.cells), 2)
        move, at = move_item(one, rng.choice(disks), other), _series_length(step.items)
        return _overstated(step._replace(items=(*step.items[:at], move, *step.items[at:])))
    return None


def _series_length(plan):
    return next((at for at, item in enumerate(plan) if item >> 24 == BRANCH), len(plan))


def _room(cells, rules):
    places = [divmod(cell, rules.width) for cell in range(rules.cells)]
    return {n for n, at in enumerate(places) if all(math.dist(at, places[c]) > 1 for c in cells)}


def _new_branch(step, rules, rng):
    """A branch whose move is on open cells, so that it is often legal. It is empty if none is."""
    disks = _disks(step.fact, rules)
    for move in step.items[: _series_length(step.items)]:
        one, start, other = move.to_bytes(3, "little")
        disks ^= {one, start, other}
    if disks and (room := _room(disks, rules)):
        cell = rng.choice(sorted(room))
        if len(usable := sorted(_room(room - {cell}, rules) - disks)) >= 2:
            one, other = rng.sample(usable, 2)
            return branch_items(cell, move_item(one, rng.choice(sorted(disks)), other))
    return ()


def add_a_branch(step, slots, rules, rng):
    if step.rule == "B" and rules.game and (branch := _new_branch(step, rules, rng)):
        return _overstated(step._replace(items=step.items + branch))
    return None


def re_aim_a_branch(step, slots, rules, rng):
    """A plan that has no branch is given one first."""
    if step.rule != "B" or not rules.game:
        return None
    if _series_length(step.items) == len(step.items):
        step = add_a_branch(step, slots, rules, rng)
    if not step:
        return None
    items = list(step.items)
    at = rng.choice([at for at, item in enumerate(items) if item >> 24 == BRANCH])
    items[at] = items[at] & ~0xFF | rng.randrange(rules.cells)
    return step._replace(items=tuple(items))


def _empty_cells(fact, rules):
    return [1 << n for n in range(rules.cells) if not (fact.prover | fact.opponent) >> n & 1]


def hold_cells(step, slots, rules, rng):
    """A step of any rule becomes a bound, with a few cells held."""
    if rules.game:
        return None
    empty = _empty_cells(step.fact, rules)
    held = sum(rng.sample(empty, rng.randint(0, min(len(empty), 4))))
    return _overstated(step._replace(rule="B", items=held_items(held)))


def change_a_held_cell(step, slots, rules, rng):
    """A bound that has no held set is given one. The cell may have a stone."""
    if step.rule != "B" or rules.game:
        return None
    low, high = step.items or (0, 0)
    cell = rng.choice([*_empty_cells(step.fact, rules), 1 << rng.randrange(rules.cells)])
    return _overstated(step._replace(items=held_items((low | high << 32) ^ cell)))


def drop_a_step(steps, rng):
    del steps[rng.randrange(len(steps))]


def swap_steps(steps, rng):
    one, other = rng.sample(range(len(steps)), 2)
    steps[one], steps[other] = steps[other], steps[one]


def tighten_claim(steps, rng):
    black, upper, slots = steps[-1]
    lower, upper = rng.choice([(black.margin + 1, upper + 1), (black.margin - 1, upper - 1)])
    steps[-1] = Claim(black._replace(margin=lower), upper, slots)


OF_BYTES = [flip_bit, overwrite_bytes, remove_bytes, repeat_bytes, cut_short, change_rules]
OF_ONE_STEP = [
    overstate, leave_out_a_reply, leave_out_the_best_replies, cite_itself, cite_a_better_fact,
    change_rule, change_state, change_a_cell, lengthen_series, add_a_branch, re_aim_a_branch,
    hold_cells, change_a_held_cell, change_the_pool, pool_the_room,
]  # fmt: skip
OF_THE_LIST = [drop_a_step, swap_steps, tighten_claim]
KINDS = OF_BYTES + OF_ONE_STEP + OF_THE_LIST

_read = cache(read)


def altered(certificate, kind, rng):
    """The certificate after one alteration, or None if this kind found nothing to alter.

    Its checksum is made right again, so that only the proof stands in the way of a false claim.
    """
    if kind in OF_BYTES:
        data = bytearray(certificate[:-END_BYTES])
        kind(data, rng.randrange(len(data)), rng)
        result = bytes(data) if kind is cut_short else sealed(bytes(data))
    elif kind in OF_THE_LIST:
        rules, steps = _read(certificate)
        kind(steps := list(steps), rng)
        result = write(rules, steps)
    else:
        result = _with_one_step_altered(certificate, kind, rng)
    return None if result == certificate else result


def _with_one_step_altered(certificate, kind, rng):
    """It ends with claims of the altered fact's members, which later steps might not miss."""
    rules, steps = _read(certificate)
    at = rng.randrange(len(steps))
    slots = {step.slot: step.fact for step in steps[:at] if isinstance(step, Derivation)}
    if isinstance(steps[at], Derivation) and (step := kind(steps[at], slots, rules, rng)):
        claimed = members(step.fact)
        claimed = rng.sample(claimed, min(len(claimed), MOST_CLAIMS))
        claims = (Claim(member, rules.cells, (step.slot, 0)) for member in claimed)
        return write(rules, [*steps[:at], step, *claims])
    return None


def alterations(certificates, count, rng):
    """That many (kind, altered certificate), with the kinds in turn."""
    for number in range(count):
        kind = KINDS[number % len(KINDS)]
        while (result := altered(rng.choice(certificates), kind, rng)) is None:
            pass
        yield kind, result


@cache
def _solver():
    return searching_solver()


def is_true(claim):
    game = Wong(claim["drops"]) if claim["game"] == "wong" else Ganymede(claim["slide"])
    score = _solver().solve(game.position(claim["position"]), line=False).score
    return claim["lower"] <= score <= claim["upper"]


def verdict(program, certificate):
    """One of "refused", "still true", "FALSE CLAIM" and "CRASH"."""
    done = subprocess.run(
        [program, "--json", "-"],
        input=certificate,
        capture_output=True,
        env={"ASAN_OPTIONS": "detect_leaks=0"},  # it frees nothing, and looking is slow
    )
    if done.returncode == 1 and REFUSAL.fullmatch(done.stderr) and not done.stdout:
        return "refused"
    if done.returncode or done.stderr or not done.stdout:
        return "CRASH"
    claims = map(json.loads, done.stdout.splitlines())
    return "still true" if all(map(is_true, claims)) else "FALSE CLAIM"
