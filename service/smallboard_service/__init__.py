"""The gRPC service of smallboard, and a client for it.

The names exported here and the generated code in `v1` are public; the rest is free to change.
"""

from smallboard_service.client.client import Client, ServiceError

__all__ = ["Client", "ServiceError"]
