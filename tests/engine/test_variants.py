"""benchmarks/solve/variants.py is too slow to run here, but its changes must keep up."""

from pathlib import Path

from support.variants import FAULTS, TECHNIQUES

ROOT = Path(__file__).parents[2]


def test_every_planted_fault_and_technique_has_one_place_in_the_engine():
    places = {
        name: (ROOT / "solver/smallboard/engine" / file).read_text("utf-8").count(old)
        for name, (file, old, _) in (FAULTS | TECHNIQUES).items()
    }
    assert places
    assert {name: count for name, count in places.items() if count != 1} == {}
