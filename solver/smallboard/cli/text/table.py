"""Puts a table, and the checks that it has passed, into words or JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from smallboard import Bounds, Size, Table
from smallboard.cli.text.answer import signed, wrapped
from smallboard.cli.text.records import position_record
from smallboard.tables.table import layout_of

if TYPE_CHECKING:
    from smallboard.building.verifying.verify import Verification
    from smallboard.proof.certificates.verdict import Testimony
    from smallboard.tables.statistics import Statistics


def table_record(table: Table) -> dict[str, object]:
    info = table.info
    rules = {"game": info.game.name, **info.game.options, "size": str(info.size)}
    others = {name: value for name, value in vars(info).items() if name not in rules}
    return rules | others | {"kind": info.kind, "path": str(table.path)}


def table_text(table: Table) -> str:
    info = table.info
    facts = {
        "File": f"{table.path} ({table.path.stat().st_size:,} bytes)",
        "Rules": _rules(table),
        "Holds": _holds(table),
        "Score": f"{_start(table)} from {_origin(table)} (Black minus White)",
        "Positions": f"{info.positions:,} (after symmetry)",
        "Checksum": info.checksum,
        "Made by": info.made_by,
        "Command": info.command,
    }
    return _facts_text(facts)


def statistics_text(table: Table, counts: Statistics) -> str:
    def share(count: int, total: int = counts.reachable) -> str:
        return f"{count / max(total, 1):.1%}"

    def column(head: str, rows: dict[str, int]) -> str:
        lines = (
            f"{name:>10}{count:>15,}{share(count):>8}" for name, count in rows.items() if count
        )
        return "\n".join([f"{head:>10}{'Reachable':>15}{'Share':>8}", *lines])

    held = table.info.positions
    facts = {
        "Rules": _rules(table),
        **({} if table.info.plies is None else {"Holds": _holds(table)}),
        "Positions": f"{held:,} (after symmetry)",
        "Reachable": f"{counts.reachable:,} ({share(counts.reachable, held)})",
    }
    if counts.zugzwangs is not None:
        facts["Zugzwangs"] = (
            f"{counts.zugzwangs:,} ({share(counts.zugzwangs)} of the reachable), "
            f"{counts.zugzwangs_after_a_pass:,} of them after a pass"
        )
    scores = counts.by_score.items()
    unscored = {"no score": counts.unscored}
    outcomes = {
        name: sum(count for score, count in scores if (score > 0) - (score < 0) == sign)
        for name, sign in (("Black wins", 1), ("draw", 0), ("White wins", -1))
    }
    parts = [
        _facts_text(facts),
        column("Stones", {str(stones): count for stones, count in counts.by_stones.items()}),
        column("Score", {signed(score): count for score, count in scores} | unscored),
    ]
    return "\n\n".join([*parts, column("Outcome", outcomes)] if scores else parts)


def list_text(tables: list[Table]) -> str:
    rows = [("Name", "Rules", "Positions", "Holds", "Score")]
    rows += [
        (t.info.name, _rules(t), f"{t.info.positions:,}", _holds(t), _start(t)) for t in tables
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        f"{name:{widths[0]}}  {rules:{widths[1]}}  {positions:>{widths[2]}}  "
        f"{holds:{widths[3]}}  {start}"
        for name, rules, positions, holds, start in rows
    )


def report_text(table: Table, report: Verification, seed: int) -> str:
    total, (number, parts) = table.info.positions, report.part
    share = "all" if report.entries == total else f"a sample of {total:,}, with seed {seed}"
    if parts > 1:
        share = f"of {total:,}"
    by_rules = f"by the plain rules ({share})"
    by_search = "agree with a fresh search without tables"
    by_both = "one score by the search and by plain minimax"
    checks = [
        (report.blocks, "block matches its checksum (all)", "blocks match their checksums (all)"),
        (
            report.entries,
            f"entry agrees with its children {by_rules}",
            f"entries agree with their children {by_rules}",
        ),
        (
            report.edges,
            "of those is at the edge, where its children do not prove it",
            "of those are at the edge, where their children do not prove them",
        ),
        (
            report.searches,
            f"entry and its line {by_search}",
            f"entries and their lines {by_search}",
        ),
        (
            report.claims if parts > 1 else 0,
            "claim was accepted by the checker",
            "claims were accepted by the checker",
        ),
        (report.endings, f"late position has {by_both}", f"late positions have {by_both}"),
    ]
    lines = (f"{count:>11,} {one if count == 1 else many}" for count, one, many in checks if count)
    notes = [wrapped("Note:  ", note) for note in _notes(report)]
    if parts > 1:
        return "\n".join(
            [f"Part {number} of {parts} of {table.path} passed these checks:", *lines, *notes]
        )
    claim = f"in {_rules(table)}, the score of {_origin(table)} is {_start(table)}."
    return "\n".join(
        [
            f"{table.path} passed these checks:",
            *lines,
            wrapped("Claim: ", claim),
            wrapped("Basis: ", _basis(table, report)),
            *notes,
            *([certified_text(report.checker)] if report.checker else []),
        ]
    )


def verification_record(table: Table, report: Verification, seed: int) -> dict[str, object]:
    names = ("blocks", "entries", "edges", "searches", "endings", "claims")
    part = {**report.part._asdict(), "granted": report.granted}
    return {
        **table_record(table),
        "checked": {name: getattr(report, name) for name in names},
        "seed": seed,
        **claim_record(table, report.checker),
        "part": part if report.part.parts > 1 else None,
        "resumed": report.resumed,
        "checker_runs": len(report.checkers),
        "checker_sources": sorted(set(report.checkers)),
    }


def claim_record(table: Table, checker: Testimony | None) -> dict[str, object]:
    """What a table that has passed its checks says of its start, and what the checker said."""
    start = layout_of(table).archive.start
    held = table.lookup(start)
    assert held is not None, "the checks found it"
    return {
        "claim": {**position_record(start), **held._asdict()},
        "certified": checker is not None,
        "checker": checker and checker._asdict(),
    }


def certified_text(checker: Testimony) -> str:
    return f"The checker accepted every claim. Of the start, it said:\n{checker.said}"


def _notes(report: Verification) -> Iterator[str]:
    """What a check rests on, besides one run of the checker."""
    if report.part.parts > 1:
        given = f" It took the claims of the parts before it as true: {report.granted:,} in all."
        yield "only a part was checked, so the table is not certified." + given * bool(
            report.granted
        )
    elif (runs := len(report.checkers)) > 1:
        yield (
            f"the checker ran {runs:,} times. Each run assumed only claims that the runs before it "
            'in order had printed, and counts those as "resumed".'
        )
    if report.resumed:
        yield (
            f"this check was resumed. For {report.resumed:,} of its entries and claims, it trusts "
            "the results that an earlier run saved."
        )
    if (versions := len(set(report.checkers))) > 1:
        yield f"those results come from {versions} versions of the checker; --json names them."


def _basis(table: Table, report: Verification) -> str:
    if report.entries < table.info.positions or report.searches < report.edges:
        return "a sample. The rest is the word of whatever built the table; --check proves it all."
    if not report.searches:
        return "the plain rules alone. No entry rests on the engine's word."
    if report.checker:
        return (
            "the plain rules, and proofs that the checker accepted. "
            "No entry rests on the engine's word."
        )
    return "the plain rules, and the engine's word for each search; --check has those verified."


def held_text(held: Bounds, size: Size) -> str:
    """A bound that any board of the size has is left out."""
    if held.score is not None:
        return signed(held.score)
    if held.upper == size.area:
        return f"at least {signed(held.lower)}"
    if held.lower == -size.area:
        return f"at most {signed(held.upper)}"
    return f"{signed(held.lower)} to {signed(held.upper)}"


def _facts_text(facts: dict[str, str]) -> str:
    return "\n".join(f"{name + ':':11}{fact}" for name, fact in facts.items())


def _rules(table: Table) -> str:
    return table.info.game.heading(table.info.size)


def _holds(table: Table) -> str:
    info = table.info
    if info.plies is None:
        return "complete: every reachable position"
    kind = "book" if info.strategy is None else f"strategy for {info.strategy.title()}"
    after = f" after {' '.join(info.moves)}" if info.moves else ""
    beyond = f" and the {info.costliest:,} costliest" if info.costliest else ""
    return f"{kind}{after}: {info.plies} {'ply' if info.plies == 1 else 'plies'}{beyond}"


def _origin(table: Table) -> str:
    moves = table.info.moves
    return f"the position after {' '.join(moves)}" if moves else "the empty board"


def _start(table: Table) -> str:
    held = table.lookup(layout_of(table).archive.start)
    return "unknown" if held is None else held_text(held, table.info.size)
