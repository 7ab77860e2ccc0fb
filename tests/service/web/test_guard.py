"""Who may reach the web server, and what a browser is told to allow."""

import http.client
import signal
import ssl
from contextlib import closing

import pytest
import trustme

from smallboard.cli import main
from support.servers import PATIENCE, scrape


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
        ("https://games.example", 200),
        ("http://games.example", 403),
        ("https://games.example.other.example", 403),
    ],
)
def test_the_origin_header_is_checked(web, origin, status):
    assert web.call("ListTables", {}, {"origin": origin.format(web.address)})[0] == status


def test_an_allowed_site_may_call_the_methods_and_see_why_it_is_refused(start_web):
    site = {"origin": "http://localhost:3000"}
    server = start_web("--allow-origin", site["origin"], token="right")

    def preflight(origin):
        asked = {"method": "POST", "headers": "authorization,content-type"}
        headers = {f"access-control-request-{name}": value for name, value in asked.items()}
        with closing(http.client.HTTPConnection(server.address)) as connection:
            connection.request("OPTIONS", "/v1/Evaluate", headers=headers | {"origin": origin})
            response = connection.getresponse()
            return response.status, response.headers["access-control-allow-origin"]

    assert preflight(site["origin"]) == (200, site["origin"])
    assert preflight("http://localhost:3001") == (400, None)
    for token, status in (("right", 200), ("wrong", 401)):
        response = server.fetch("/v1/ListTables", {}, site | {"authorization": f"Bearer {token}"})
        assert response.status == status
        assert response.headers["access-control-allow-origin"] == site["origin"]
    assert server.fetch("/metrics", headers=site | {"authorization": "Bearer right"}).status == 403


def test_the_metrics_need_the_token_and_the_health_probe_does_not(start_web):
    server, bearer = start_web(token="right"), {"authorization": "Bearer right"}
    assert server.fetch("/healthz").text == "ok\n"
    assert server.fetch("/metrics").status == 401
    brief = {"position": {"game": "GAME_WONG", "text": "9x9"}, "options": {"timeLimit": "0.01s"}}
    assert [server.call("Evaluate", brief, each)[0] for each in (bearer, None)] == [200, 401]
    server.await_log("timed_out=1")
    metrics = scrape(server.address, bearer)
    assert metrics["smallboard_calls_total", "Evaluate", "OK"] == 1
    assert metrics["smallboard_calls_total", "Evaluate", "UNAUTHENTICATED"] == 1
    assert metrics["smallboard_timeouts_total"] == 1

    server.process.send_signal(signal.SIGHUP)
    assert server.process.wait(PATIENCE) == 0
    assert "stopping on SIGHUP" in server.log()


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
        ("--allow-origin *", 2, "scheme and name"),
        ("--allow-origin games.example", 2, "scheme and name"),
        ("--allow-origin https://games.example/play", 2, "scheme and name"),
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
