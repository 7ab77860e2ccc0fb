"""A client's errors can cross from one process to another."""

import pickle
from unittest.mock import Mock

import grpc
import pytest

from smallboard import InputError, Wong
from smallboard_service import Client, ServiceError


class RefusedError(grpc.RpcError):
    """Like grpcio's own, it cannot be pickled."""

    def __init__(self, code):
        self.code, self.details = lambda: code, lambda: "refused"


@pytest.mark.parametrize(
    ("code", "kind"),
    [(grpc.StatusCode.UNAVAILABLE, ServiceError), (grpc.StatusCode.INVALID_ARGUMENT, InputError)],
)
def test_once_dask_is_imported(code, kind, monkeypatch):
    channel = Mock(**{"unary_unary.return_value.side_effect": RefusedError(code)})
    monkeypatch.setattr(grpc, "insecure_channel", lambda *_: channel)
    with pytest.raises(kind) as caught:
        Client("localhost:1").list_moves(Wong().position("3x3"))
    pytest.importorskip("distributed")  # which has errors pickled with their causes and contexts
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (kind, str(caught.value), vars(caught.value))
