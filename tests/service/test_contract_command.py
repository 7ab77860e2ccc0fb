from pathlib import Path

from click.testing import CliRunner

from smallboard_service import contract


def test_it_prints_the_contract_of_the_repository():
    source = Path(__file__).parents[2] / "proto/smallboard/v1/solver.proto"
    assert CliRunner().invoke(contract.main).stdout_bytes == source.read_bytes()
