"""TLS, the token, and where the server will listen."""

import ssl
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from http.client import HTTPSConnection
from unittest.mock import Mock

import grpc
import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from smallboard import OptionError, Wong
from smallboard.cli import main
from smallboard_service import Client, ServiceError
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire.access import listening_address, read_token
from support.servers import PATIENCE

TOKEN = "correct-horse"
POSITION = Wong().position("3x3")


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Works in a folder with a token, a certificate, its key and authority, and another's."""
    monkeypatch.chdir(tmp_path)
    for prefix in ("", "other-"):
        authority = trustme.CA()
        issued = authority.issue_cert("127.0.0.1")
        authority.cert_pem.write_to_path(f"{prefix}ca")
        issued.cert_chain_pems[0].write_to_path(f"{prefix}cert")
        issued.private_key_pem.write_to_path(f"{prefix}key")
    (tmp_path / "token").write_text(TOKEN + "\n")
    (tmp_path / "empty").touch()


@pytest.mark.usefixtures("files")
def test_tls_and_a_token_from_a_file(start_server, monkeypatch, capsys):
    flags = ["--tls-cert", "cert", "--tls-key", "key", "--token-file", "token", "--metrics-port", 0]
    with start_server(*flags) as server:
        metrics, trust = server.announced("metrics"), ssl.create_default_context(cafile="ca")
        for token, status in ((TOKEN, 200), ("wrong", 401)):
            with closing(HTTPSConnection(metrics, context=trust)) as connection:
                connection.request("GET", "/metrics", headers={"authorization": f"Bearer {token}"})
                assert connection.getresponse().status == status
        with Client(server.address, tls_ca="ca", token=TOKEN) as client:
            assert client.solve(POSITION).score == client.analyze(POSITION).score == 3
        for authority, token, code in (
            ("ca", None, grpc.StatusCode.UNAUTHENTICATED),
            ("ca", TOKEN + "x", grpc.StatusCode.UNAUTHENTICATED),
            ("other-ca", TOKEN, grpc.StatusCode.UNAVAILABLE),
            (None, TOKEN, grpc.StatusCode.UNAVAILABLE),
        ):
            client = Client(server.address, tls_ca=authority, token=token)
            with client, pytest.raises(ServiceError) as caught:
                client.solve(POSITION)
            assert caught.value.code is code

        monkeypatch.setenv("SMALLBOARD_TOKEN", TOKEN)
        for command in ("solve", "analyze"):
            remote = ["--server", server.address, "--tls-ca", "ca", "--json"]
            assert main([command, "wong", "3x3", *remote]) == 0
            assert '"score": 3' in capsys.readouterr().out
        assert TOKEN not in server.log()


def test_a_token_from_the_environment_guards_all_but_health(start_server):
    request = pb.ListMovesRequest(position={"game": "GAME_WONG", "text": "3x3"})
    with start_server(SMALLBOARD_TOKEN=TOKEN) as server:

        def status(authorization):
            metadata = [("authorization", authorization)]
            return server.stub.ListMoves.future(request, metadata=metadata).code().name

        assert status(f"Bearer {TOKEN}") == status(f"bearer {TOKEN}") == "OK"
        for wrong in ("", "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}"):
            assert status(wrong) == "UNAUTHENTICATED"
        assert server.stub.EvaluateMany(iter([])).code() is grpc.StatusCode.UNAUTHENTICATED
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            ProtoReflectionDescriptorDatabase(server.channel).get_services()
        assert server.health.Check(HealthCheckRequest()).status == HealthCheckResponse.SERVING
        assert TOKEN[:-1] not in server.log()


@pytest.fixture
def channels(monkeypatch):
    """Stands in for gRPC's channels, so that nothing is connected to."""
    made = Mock()
    monkeypatch.setattr(grpc, "insecure_channel", made.insecure)
    monkeypatch.setattr(grpc, "secure_channel", made.secure)
    return made


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("host", ["board.example", "192.0.2.1", "[2001:db8::1]", "a.localhost"])
def test_a_token_leaves_this_machine_only_under_tls_or_when_told(host, channels, monkeypatch):
    address = f"{host}:50051"
    Client(address)
    with pytest.raises(OptionError, match="in the clear"):
        Client(address, token=TOKEN)
    monkeypatch.setenv("SMALLBOARD_TOKEN", TOKEN)
    with pytest.raises(OptionError, match="in the clear"):
        Client(address)
    Client(address, tls_ca="ca")
    Client(address, allow_insecure_token=True)
    assert [name for name, *_ in channels.method_calls] == ["insecure", "secure", "insecure"]


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]"])
def test_a_token_needs_no_tls_on_loopback(host, channels):
    Client(f"{host}:50051", token=TOKEN)
    channels.insecure.assert_called_once()


@pytest.mark.parametrize("command", ["solve", "analyze", "play", "review"])
def test_the_command_line_keeps_the_token_too(command, channels, monkeypatch, capsys):
    monkeypatch.setenv("SMALLBOARD_TOKEN", TOKEN)
    channels.insecure.side_effect = OptionError("the channel was opened")
    arguments = [command, "wong", "3x3", "--server", "board.example:50051"]
    arguments += ["--moves", "b2"]
    for flags, cause in ([], "in the clear"), (["--allow-insecure-token"], "channel was opened"):
        assert main(arguments + flags) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize("saved", [b"abc", b"abc\r\n", b"\xef\xbb\xbf abc \n\n"])
def test_a_token_file_may_be_saved_any_usual_way(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    assert read_token(tmp_path / "token") == "abc"


@pytest.mark.parametrize("saved", [b"\n", b"secret words", b"secret\nlines", b"secret\xff"])
def test_a_bad_token_is_refused_without_being_shown(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved)
    with pytest.raises(OptionError, match="must hold one token") as caught:
        read_token(tmp_path / "token")
    assert "secret" not in str(caught.value).replace(str(tmp_path), "")


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_beyond_loopback_needs_a_token_or_the_flag(host):
    with pytest.raises(OptionError, match="--allow-anonymous"):
        listening_address(host, token=None, allow_anonymous=False)
    assert listening_address(host, token=TOKEN, allow_anonymous=False) == host
    assert listening_address(host, token=None, allow_anonymous=True) == host


@pytest.mark.parametrize(("host", "address"), [("localhost", "127.0.0.1"), ("::1", "::1")])
def test_loopback_needs_neither(host, address):
    assert listening_address(host, token=None, allow_anonymous=False) == address


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--host 0.0.0.0", "other machines can reach"),
        ("--host 0.0.0.0 --metrics-port 0", "other machines can reach"),
        ("--tls-cert cert", "give both"),
        ("--tls-cert cert --tls-key other-key", "its unencrypted key"),
        ("--tls-cert token --tls-key key", "PEM"),
        ("--tls-cert absent --tls-key key", "cannot read the certificate file"),
        ("--token-file absent", "cannot read the token file"),
        ("--token-file empty", "must hold one token"),
        ("--max-time nan", "--max-time"),
        ("--default-time 0", "--default-time"),
        ("--max-searches 0", "--max-searches"),
    ],
)
def test_bad_flags_are_refused(server, capsys, flags, cause):
    # The port is taken, so that a server which failed to refuse could not listen either.
    assert main(["serve", "--port", server.address.split(":")[1], *flags.split()]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "digest"),
    [
        (ed25519.Ed25519PrivateKey.generate(), None),
        (ed448.Ed448PrivateKey.generate(), None),
        (ec.generate_private_key(ec.SECP521R1()), hashes.SHA512()),
    ],
    ids=["Ed25519", "Ed448", "P-521"],
)
def test_a_key_that_grpc_cannot_use_is_refused(tmp_path, key, digest):
    name = x509.Name.from_rfc4514_string("CN=localhost")
    dates = datetime(2000, 1, 1), datetime(2100, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, digest)
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(secret + certificate.public_bytes(pem))
    command = [sys.executable, "-m", "smallboard", "serve", "--port", "0"]
    ended = subprocess.run(
        [*command, "--tls-cert", file, "--tls-key", file],
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "use an RSA key, or an ECDSA key on P-256 or P-384" in ended.stderr


def test_a_port_in_use_is_an_error(server, capsys):
    assert main(["serve", "--port", server.address.split(":")[1]]) == 1
    assert f"cannot listen on {server.address}: Address already in use" in capsys.readouterr().err
