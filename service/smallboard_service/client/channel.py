"""The client's connection to a server."""

import re
import ssl
from os import PathLike
from pathlib import Path

import grpc

from smallboard import OptionError
from smallboard.errors import quoted
from smallboard_service.wire.access import (
    TOKEN_VARIABLE,
    is_surely_this_machine,
    is_this_machine,
    read_file,
)

_ADDRESS = re.compile(r"(?P<host>\[[\w:.%]+\]|[\w.-]+):(?P<port>[0-9]{1,5})")

_OPTIONS = (
    # Pings turn a server that has vanished into an error rather than a wait without end.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Calls fail between attempts to reconnect, which would otherwise grow two minutes apart.
    ("grpc.initial_reconnect_backoff_ms", 500),
    ("grpc.max_reconnect_backoff_ms", 500),
)


def open_channel(
    address: str, tls_ca: str | PathLike[str] | None, *, has_secret: bool
) -> grpc.Channel:
    """A channel that `has_secret` to carry may leave this machine only under TLS."""
    if not (match := _ADDRESS.fullmatch(address)) or not 0 < int(match["port"]) < 2**16:
        raise OptionError(
            f"cannot read the address {quoted(address)}: write it like 127.0.0.1:50051"
        )
    # A proxy would take a loopback address for its own.
    options = (*_OPTIONS, ("grpc.enable_http_proxy", int(not is_this_machine(match["host"]))))
    if tls_ca is None:
        if has_secret and not is_surely_this_machine(match["host"]):
            raise OptionError(
                f"the token would travel to {address} in the clear: use TLS with --tls-ca "
                f"(tls_ca=), or unset {TOKEN_VARIABLE} if that server needs no token, or on a "
                "network that you trust pass --allow-insecure-token (allow_insecure_token=True)"
            )
        return grpc.insecure_channel(address, options)
    return grpc.secure_channel(address, _trusting(Path(tls_ca)), options)


def _trusting(file: Path) -> grpc.ChannelCredentials:
    certificates = read_file(file, "certificate")
    try:
        # grpcio would say only that it failed to connect.
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except ssl.SSLError:
        raise OptionError(f"{file} must hold certificates in PEM form") from None
    return grpc.ssl_channel_credentials(certificates)
