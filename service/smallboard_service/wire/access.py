"""Who may call: the bearer token, TLS, and the rule for listening beyond loopback."""

import hmac
import ipaddress
import os
import re
import socket
import ssl
from pathlib import Path
from typing import NamedTuple

from smallboard import OptionError
from smallboard.errors import quoted

TOKEN_VARIABLE = "SMALLBOARD_TOKEN"
SEND_THE_TOKEN = "send the server's token as 'authorization: Bearer TOKEN'"
_MAX_TOKEN_LENGTH = 4096
_TOKEN = re.compile(rf"[!-~]{{1,{_MAX_TOKEN_LENGTH}}}")


class Tls(NamedTuple):
    certificate: Path
    key: Path


def checked_tls(certificate: Path, key: Path) -> Tls:
    """Try the files first, as a server that cannot use them would not say why."""
    read_file(key, "key")
    read_file(certificate, "certificate")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise OptionError(
            f"{certificate} and {key} must be a certificate and its unencrypted key, in PEM form"
        ) from None
    return Tls(certificate, key)


def read_token(file: Path | None = None) -> str | None:
    """The token in `file`, or else in the environment, if there is one."""
    if file is None:
        text = os.environ.get(TOKEN_VARIABLE)
        return checked_token(text, TOKEN_VARIABLE) if text else None
    return checked_token(read_file(file, "token").decode("utf-8-sig", "replace"), str(file))


def checked_token(text: str, origin: str) -> str:
    if not _TOKEN.fullmatch(token := text.strip()):
        # The text stays out of the message, which may be logged.
        raise OptionError(
            f"{origin} must hold one token: 1 to {_MAX_TOKEN_LENGTH} ASCII characters, no spaces"
        )
    return token


def read_file(path: Path, purpose: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise OptionError(f"cannot read the {purpose} file {path}: {error.strerror}") from None


def bears_token(authorization: str, token: str) -> bool:
    """Whether an authorization header holds `token`, compared in constant time."""
    scheme, _, given = authorization.partition(" ")
    matches = hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())
    return matches and scheme.lower() == "bearer"


def listening_address(host: str, *, token: str | None, allow_anonymous: bool) -> str:
    """The numeric address to listen on for `host`, so that what is judged is what is bound.

    One that other machines can reach needs a token, or `allow_anonymous`.
    """
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise OptionError(
            f"unknown host {quoted(host)}: give an address such as 127.0.0.1"
        ) from None
    _, address = min((family != socket.AF_INET, str(where[0])) for family, *_, where in found)
    if not (ipaddress.ip_address(address).is_loopback or token or allow_anonymous):
        raise OptionError(
            f"other machines can reach {address}: set a token with --token-file or "
            f"{TOKEN_VARIABLE}, or pass --allow-anonymous"
        )
    return address


def is_this_machine(host: str) -> bool:
    """Whether `host` is a name or an address by which a machine reaches itself."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def is_surely_this_machine(host: str) -> bool:
    """As `is_this_machine`, less the names under localhost, which gRPC may ask a DNS server for."""
    return is_this_machine(host) and (
        "localhost" not in host.lower() or host.lower() == "localhost"
    )


def endpoint(address: str, port: int) -> str:
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


def listening_socket(address: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server((address, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise OSError(f"cannot listen on {endpoint(address, port)}: {cause}") from None
