import pytest

from support.cluster import Cluster


@pytest.fixture(scope="package")
def shared_cluster():
    with Cluster(memory="1GiB") as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """Two workers with empty tables. A test takes any that it ends out of `workers`."""
    shared_cluster.add_workers(2 - len(shared_cluster.workers))
    shared_cluster.forget()
    return shared_cluster
