"""Who may reach the web server, and what a browser is told to allow."""

import http.client
import ssl
from contextlib import closing

import pytest
import trustme

from smallboard.cli import main


@pytest.mark.parametrize("path", ["/", "/main.js", "/absent", "/v1/absent"])
def test_every_reply_has_the_policy(web, path):
    headers = web.fetch(path).headers
    assert "default-src 'none'; script-src 'self';" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_only_the_static_files_are_served(web):
    assert "<title>smallboard" in web.fetch("/").text
    assert "javascript" in web.fetch("/main.js").headers["content-type"]
    assert web.fetch("/../api.py").status == web.fetch("/%2e%2e/api.py").status == 404


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:1", "127.0.0.1", "[::1]:80", "board.EXAMPLE:8000")),
        *((host, 403) for host in ("other.example", "localhost.other.example", "", "[", "[abc]")),
        ("127.0.0.1.other.example", 403),
        ("other.example@localhost", 403),
    ],
)
def test_the_host_header_is_checked(web, host, status):
    assert web.fetch("/", headers={"host": host}).status == status
    assert web.call("ListTables", {}, {"host": host})[0] == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://{}", 200),
        ("https://{}", 200),
        ("http://other.example", 403),
        ("http://{}.other.example", 403),
        ("http://127.0.0.1:1", 403),
        ("null", 403),
    ],
)
def test_the_origin_header_is_checked(web, origin, status):
    assert web.call("ListTables", {}, {"origin": origin.format(web.address)})[0] == status


def test_a_token_guards_the_methods_but_not_the_page(start_web):
    server = start_web(token="right")
    assert server.fetch("/").status == 200
    for path in ("/v1/ListTables", "/%761/ListTables"):
        for headers in ({}, {"authorization": "Bearer wrong"}, {"authorization": "right"}):
            assert server.fetch(path, {}, headers).status == 401
    assert server.call("ListTables", {}, {"authorization": "Bearer right"})[0] == 200
    assert server.log().count("UNAUTHENTICATED") == 6
    assert "right" not in server.log()


def test_tls(start_web, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    pem = tmp_path / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    server = start_web("--tls-cert", pem, "--tls-key", pem)
    with closing(http.client.HTTPSConnection(server.address, context=context)) as connection:
        connection.request("GET", "/")
        assert connection.getresponse().status == 200


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--host 0.0.0.0", 2, "other machines can reach"),
        ("--allow-host board.example:80", 2, "a name alone"),
        ("", 1, "Address already in use"),
    ],
)
def test_a_server_that_cannot_start_says_why(web, capsys, monkeypatch, flags, status, cause):
    monkeypatch.delenv("SMALLBOARD_TOKEN", raising=False)
    # The port is taken, so that a server which failed to refuse could not listen either.
    assert main(["web", "--port", str(web.port), *flags.split()]) == status
    assert cause in capsys.readouterr().err


def test_each_server_has_its_own_port(capsys):
    for command, port in (("web", 8000), ("serve", 50051)):
        main([command, "--help"])
        assert f"[default: {port};" in capsys.readouterr().out
