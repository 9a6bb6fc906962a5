"""Tokens, Host names and TLS; and what the server says of itself in logs and metrics."""

import http.client
import json
import shutil
import ssl
import subprocess

import pytest

from navd import Reply, Server
from wire import FIELD, OPEN_GRID, logged, metric, refusal, set_cell

READS = [("GET", "/v1/maps", None), ("GET", "/v1/maps/m", None), ("GET", "/v1/maps/m/export", None),
         ("POST", "/v1/maps/m/path", {"from": [0, 0], "to": [1, 1]}), ("POST", "/v1/batch", {"queries": []}),
         ("HEAD", "/v1/maps/m/events", None), ("GET", "/metrics", None)]
WRITES = [("PUT", "/v1/maps/m", OPEN_GRID), ("PATCH", "/v1/maps/m", {"edits": [set_cell(5, 5)]}),
          ("PUT", "/v1/maps/m/tables/t", FIELD), ("DELETE", "/v1/maps/m/tables/t", None),
          ("DELETE", "/v1/maps/m", None)]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    file = tmp_path_factory.mktemp("access") / "tokens"
    file.write_bytes(b"\xef\xbb\xbf# saved on Windows\r\nread viewer-secret\r\n\r\nwrite\teditor-secret  # tools\r\n")
    with Server("--token-file", file, "--log-requests") as server:
        yield server
        assert "secret" not in server.log()


def test_each_token_does_what_it_may_and_no_more(guarded):
    guarded.call(*WRITES[0], bearer("editor-secret")).ok()
    for request in READS + WRITES:
        assert guarded.call(*request).status == 401
        assert guarded.call(*request, bearer("viewer-secret")).status == (200 if request in READS else 403)
        assert guarded.call(*request, bearer("editor-secret")).status < 300


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer ", "Bearer editor-secre", "Bearer editor-secrets",
                                    "Bearer EDITOR-SECRET", "Basic editor-secret", "editor-secret", "Bearer #",
                                    "Bearer " + "x" * 2000], ids=range(10))
def test_a_near_miss_is_no_token(guarded, header):
    reply = guarded.call("GET", "/v1/maps", None, {"Authorization": header})
    reply.problem(401, "unauthorized")
    assert reply.headers["WWW-Authenticate"] == "Bearer"


def test_only_the_probes_answer_without_a_token(guarded):
    assert [guarded.call("GET", path).status for path in ("/healthz", "/readyz", "/")] == [200] * 3
    assert [guarded.call("GET", path).status for path in ("/v1/maps/absent", "/nowhere")] == [401] * 2


def test_with_tokens_any_host_will_do(guarded):
    guarded.call("GET", "/v1/maps", None, {"Host": "navd.example", **bearer("viewer-secret")}).ok()


@pytest.mark.parametrize("text, message", [
    (b"", "no tokens"), (b"read a\nadmin hunter2\n", "line 2"), (b"write\n", "line 1"), (b"read hunter2 x", "line 1"),
    (b"write #to-do", "line 1"), (b"read " + b"x" * 513, "512 bytes"),
    ("read hunter2".encode("utf-16"), "UTF-16")], ids=range(7))
def test_a_bad_token_file_is_refused_without_being_quoted(tmp_path, text, message):
    (tmp_path / "tokens").write_bytes(text)
    said = refusal("--token-file", tmp_path / "tokens")
    assert message in said and "hunter2" not in said


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:7070", "127.8.0.1", "[::1]:1"])
def test_loopback_hosts_are_served(server, host):
    server.call("GET", "/v1/maps", None, {"Host": host}).ok()


@pytest.mark.parametrize("host", ["navd.example", "localhost.example", "127.0.0.1.example", "localhost:1@x", "[::1",
                                  ""])
def test_other_hosts_get_only_the_probes(server, host):
    server.call("GET", "/v1/maps", None, {"Host": host}).problem(403, "forbidden")
    server.call("GET", "/healthz", None, {"Host": host}).ok()


def test_no_auth_takes_any_host():
    with Server("--no-auth") as server:
        server.call("PUT", "/v1/maps/m", OPEN_GRID, {"Host": "navd.example"}).ok()


@pytest.mark.parametrize("address", ["0.0.0.0:0", ":0", "[::]:0"])
def test_without_tokens_it_listens_on_loopback_only(address):
    assert "--token-file" in refusal("--listen", address)


def test_tls(tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=navd", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    assert "not a PEM certificate" in refusal("--tls-cert", key, "--tls-key", certificate)
    with Server("--tls-cert", certificate, "--tls-key", key) as server:
        assert server.url.startswith("https://")
        connection = http.client.HTTPSConnection("127.0.0.1", server.port, timeout=60,
                                                 context=ssl.create_default_context(cafile=certificate))
        connection.request("PUT", "/v1/maps/m", json.dumps({"kind": "grid", "rows": ["." * 400] * 400}))
        Reply(connection.getresponse()).ok()
        connection.request("GET", "/v1/maps/m/path?from=0,0&to=399,0")
        assert Reply(connection.getresponse()).ok()["cost"] == 399
        with pytest.raises((OSError, http.client.HTTPException)):
            server.call("GET", "/healthz")


def test_a_clients_text_stays_text(store):
    text = "\"}\n{\"event\":\"forged\"} %s%n'); DROP TABLE maps; --"
    key = {"Idempotency-Key": text.replace("\n", "")}
    with Server("--log-requests", store=store) as server:
        graph = server.put({"kind": "graph", "nodes": [{"id": "a"}]}, "m")
        graph.patch({"op": "add_node", "id": text}, headers=key).ok()
        graph.post("path", {text: 1}).problem(400, "invalid")
        reply = server.call("GET", "/v1/maps/x%0D%0AX-Forged:%20%22%FF")
        assert reply.problem(400, "invalid") and "X-Forged" not in reply.headers
        assert b"orged" not in server.call("GET", "/metrics").body
        assert [line["status"] for line in logged(server, "request")] == [201, 200, 400, 400, 200]
        assert not logged(server, "forged")
    with Server(store=store) as server:
        assert server.call("PATCH", graph.url, {"edits": [{"op": "add_node", "id": text}]}, key).ok()["version"] == 2
        assert server.call("POST", graph.url + "/path", {"from": text, "to": text}).ok()["nodes"] == [text]


def test_metrics_count_what_happened():
    with Server() as server:
        grid = server.put(OPEN_GRID)
        table = grid.table("t", FIELD).ok()
        for _ in range(3):
            grid.path([0, 0], [1, 1])
        grid.post("path", {}).problem(400, "invalid")
        assert metric(server, 'requests_total{route="path",status="200"}') == 3
        assert metric(server, 'requests_total{route="path",status="400"}') == 1
        assert metric(server, 'request_duration_seconds_bucket{route="path",le="+Inf"}') == 4
        assert [metric(server, name) for name in ("maps", "tables", "table_bytes")] == [1, 1, table["bytes"]]
        assert 0 < metric(server, "memory_used_bytes") < metric(server, "memory_resident_bytes")


@pytest.mark.skipif(not shutil.which("promtool"), reason="there is no promtool; ./dev test fetches it")
def test_promtool_accepts_the_metrics(server):
    server.put(OPEN_GRID).path([0, 0], [1, 1])
    run = subprocess.run(["promtool", "check", "metrics"], input=server.call("GET", "/metrics").body,
                         capture_output=True)
    assert (run.returncode, run.stdout + run.stderr) == (0, b"")
