"""Routes, framing, and the traps of libmicrohttpd and jansson."""

import json
import re

import pytest

from faults import BUILDERS, LOOPS, FaultyServer
from navd import Server
from wire import ASYNC, FIELD, OPEN_GRID, Events, Wire, encode, eventually


@pytest.fixture(scope="module")
def grid(server):
    return server.put(OPEN_GRID, "grid")


def test_a_map_and_a_table_from_put_to_delete(server):
    url = "/v1/maps/Life_1.0-a"
    assert [server.call("PUT", url, OPEN_GRID).status for _ in range(2)] == [201, 200]
    assert [server.call("PUT", url + "/tables/t", FIELD).status for _ in range(2)] == [201, 200]
    summary = server.call("GET", url).ok()
    assert (summary["name"], summary["kind"], summary["node_count"]) == ("Life_1.0-a", "grid", 64)
    assert summary["tables"] == [server.call("GET", url + "/tables/t").ok()]
    assert summary in server.call("GET", "/v1/maps").ok()["maps"]
    for doomed in (url + "/tables/t", url):
        reply = server.call("DELETE", doomed)
        assert (reply.status, reply.body) == (204, b"")
        server.call("GET", doomed).problem(404, "not_found")
        server.call("DELETE", doomed).problem(404, "not_found")


def test_the_root_tells_a_newcomer_the_routes(server):
    reply = server.call("GET", "/")
    assert reply.status == 200 and re.search(rb"PATCH +/v1/maps/{map}\n", reply.body) and b"raycast" in reply.body


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/v1/maps/grid", "/v1/maps/grid/path?from=0,0&to=3,3",
                                  "/v1/maps/grid/export", "/v1/maps/absent"])
def test_head_is_get_without_the_body(server, grid, path):
    head, get = server.call("HEAD", path), server.call("GET", path)
    assert (head.status, head.body, head.headers["ETag"]) == (get.status, b"", get.headers["ETag"])
    assert int(head.headers["Content-Length"]) == len(get.body) > 0


def test_head_of_an_event_stream_has_no_body(server, grid):
    with Wire(server) as wire:
        received = wire.send("HEAD", grid.url + "/events").send("GET", "/healthz", None, {"Connection": "close"}).rest()
    head, following = received.split(b"\r\n\r\n", 1)
    assert b"text/event-stream" in head and following.startswith(b"HTTP/1.1 200")


def test_an_event_stream_has_heartbeats_and_outlasts_the_timeouts():
    with Server("--request-timeout", 1, "--idle-timeout", 2) as server, Events(server.put(OPEN_GRID)) as events:
        assert events.next()["version"] == 1
        assert [events.stream.readline() for _ in range(2)] == [b"\n", b": heartbeat\n"]


@pytest.mark.parametrize("path", ["/v2/maps", "/v1", "/v1/maps/grid/teleport", "/v1/maps/grid/path/more",
                                  "/a/b/c/d/e/f/g/h/i", "/v1%2Fmaps", "/v1/maps%00", "*", "/v1/maps/absent/events"])
def test_unknown_routes(server, grid, path):
    server.call("GET", path).problem(404, "not_found")


@pytest.mark.parametrize("last, words", [("paths", "known are path, matrix,"), ("tables", "summary lists them")])
def test_a_near_miss_of_a_route_says_what_there_is(grid, last, words):
    assert words in grid.get(f"/{last}").problem(404, "not_found")["detail"]


@pytest.mark.parametrize("method, path, allowed", [
    ("POST", "/v1/maps/grid", {"GET", "PUT", "PATCH", "DELETE"}),
    ("PUT", "/v1/maps/grid/path", {"GET", "POST"}),
    ("GET", "/v1/batch", {"POST"}),
    ("BREW", "/healthz", {"GET"}),
])
def test_wrong_methods(server, method, path, allowed):
    reply = server.call(method, path)
    reply.problem(405, "method_not_allowed")
    assert set(reply.headers["Allow"].split(", ")) == allowed


@pytest.mark.parametrize("name", ["grid%2Fpath", "grid%00", "grid%00x", "..", "%2E%2E%2Fx", "-a", "a%20b", "%FF",
                                  "x" * 129])
def test_names_are_decoded_after_the_path_is_split(server, grid, name):
    server.call("PUT", f"/v1/maps/{name}", OPEN_GRID).problem(400, "invalid")
    server.call("PUT", f"{grid.url}/tables/{name}", FIELD).problem(400, "invalid")
    assert grid.get().ok() == grid.summary


def test_names_may_be_escaped_and_long(server, grid):
    assert server.call("GET", "/v1/maps/%67rid").ok()["name"] == "grid"
    assert server.put(OPEN_GRID, "x" * 128).summary["name"] == "x" * 128


def test_stray_parameters_are_refused_by_name(server, grid):
    assert "colour" in grid.get("?colour=red").problem(400, "invalid")["detail"]
    assert "colour" in grid.get("/path?from=0,0&to=1,1&colour=red").problem(400, "invalid")["detail"]


@pytest.mark.parametrize("framing", [
    "Content-Length: 2\r\nContent-Length: 30",
    "Content-Length: 2\r\nTransfer-Encoding: chunked",
    "Transfer-Encoding: gzip",
    "Host: 127.0.0.1",
])
def test_ambiguous_framing_is_refused_and_ends_the_connection(server, framing):
    with Wire(server) as wire:
        head = f"POST /v1/batch HTTP/1.1\r\nHost: localhost\r\n{framing}\r\n\r\n"
        received = wire.write(head.encode() + b"{}" + encode("GET", "/healthz")).rest()
    assert received.startswith(b"HTTP/1.1 400") and b'"malformed"' in received and received.count(b"HTTP/1.1") == 1


def test_a_compressed_body_is_refused(server):
    server.call("PUT", "/v1/maps/zipped", b"\x1f\x8b", {"Content-Encoding": "gzip"}).problem(422, "unsupported")


def test_a_chunked_body_is_read(server, grid):
    with Wire(server) as wire:
        wire.write(b"POST /v1/maps/grid/path HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n")
        for part in (b'{"from":[0,0],', b'"to":[5,0]}', b""):
            wire.write(b"%x\r\n%s\r\n" % (len(part), part))
        assert wire.reply().ok()["cost"] == 5


def test_pipelined_requests_are_answered_in_order(server, grid):
    requests = b"".join(encode("GET", f"{grid.url}/path?from=0,0&to={x},0") for x in range(8))
    with Wire(server) as wire:
        received = wire.write(requests + encode("GET", "/healthz", None, {"Connection": "close"})).rest()
    assert re.findall(rb'"cost":(\d+)', received) == [b"%d" % x for x in range(8)]


def test_an_oversized_body_is_refused_before_it_is_sent(server):
    with Wire(server) as wire:
        reply = wire.send("PUT", "/v1/maps/vast", None, {"Content-Length": 1 << 40}).reply()
    assert "--max-map-body" in reply.problem(413, "too_large")["detail"]


def test_a_chunked_body_that_passes_the_limit_in_mid_upload_gets_its_answer():
    with Server("--max-body", "1K") as server, Wire(server) as wire:
        wire.write(b"POST /v1/batch HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n")
        wire.write((b"1000\r\n" + b" " * 4096 + b"\r\n") * 40 + b"0\r\n\r\n").reply().problem(413, "too_large")


@pytest.mark.parametrize("start", [b"GET /healthz?", b"GET /healthz HTTP/1.1\r\nX-Slow: ",
                                   encode("POST", "/v1/batch", None, {"Content-Length": 100000})],
                         ids=["line", "header", "body"])
def test_a_client_that_drips_is_cut_off(start):
    with Server("--request-timeout", 1, "--idle-timeout", 3600) as server, Wire(server) as wire:
        wire.write(start)

        def is_cut_off():
            return wire.has_news(0.1) or not wire.write(b"x")

        eventually(is_cut_off)
        assert wire.rest() == b""


def test_a_silent_connection_is_closed():
    with Server("--idle-timeout", 1) as server, Wire(server) as wire:
        assert wire.rest() == b""


def test_a_resting_connection_outlasts_the_request_timeout():
    with Server("--request-timeout", 1) as server, Wire(server) as wire:
        wire.send("GET", "/healthz").reply().ok()
        assert not wire.has_news(2.6)
        wire.send("GET", "/healthz").reply().ok()


def test_the_time_that_the_server_takes_is_not_held_against_the_client():
    with FaultyServer("--request-timeout", 1) as server, Wire(server) as wire:
        grid = server.put(OPEN_GRID)
        with server.holding(BUILDERS):
            grid.table("t", FIELD, ASYNC).ok()
            wire.send("GET", grid.url + "/flow?table=t&points=3,0&timeout_ms=60000")
            assert not wire.has_news(1.2)
            with server.holding(LOOPS):  # so that deadlines are looked at between the answer and its sending
                assert not wire.has_news(0.5)
        assert wire.reply().ok()["times"] == [3]


@pytest.mark.parametrize("method, path", [("PUT", ""), ("PATCH", ""), ("POST", "/path"), ("PUT", "/tables/t")])
@pytest.mark.parametrize("body", [b"[" * 4000, b"[" * 100000, b'{"from":1,"from":2}', b'{"a":\xff\xfe}', b'{"a":1} x',
                                  b'{"a":1e999}', "{}".encode("utf-16")], ids=range(7))
def test_json_that_cannot_be_parsed(server, grid, method, path, body):
    assert server.call(method, grid.url + path, body).problem(400, "malformed")["line"] == 1


def test_a_byte_order_mark_is_accepted_and_whole_numbers_are_numbers(server):
    made = server.put(json.dumps({"kind": "grid", "rows": [[3, 3]], "cell_size": 2}).encode("utf-8-sig"))
    assert made.post("path", b'\xef\xbb\xbf{"from":[0,0],"to":[2,0]}').ok()["cost"] == 6
