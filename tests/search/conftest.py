import pytest

from smallboard.search import coordinator


@pytest.fixture
def tiny_tasks(monkeypatch):
    """Makes even small proofs split, many levels deep."""
    monkeypatch.setattr(coordinator, "QUICK_WORK", 2)
    monkeypatch.setattr(coordinator, "TASK_WORK", 12)
    monkeypatch.setattr(coordinator, "ORDERING_WORK", 20)


@pytest.fixture
def small_tasks(monkeypatch):
    monkeypatch.setattr(coordinator, "QUICK_WORK", 200)
    monkeypatch.setattr(coordinator, "TASK_WORK", 1500)
    monkeypatch.setattr(coordinator, "ORDERING_WORK", 200)
