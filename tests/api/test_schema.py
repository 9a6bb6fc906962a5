"""proto/openapi.json says what the server does. conftest.py holds the replies of all tests against it."""

import copy
import json
import re

import jsonschema
import pytest

from navd import ROOT
from schema import OPERATIONS, WRITTEN, check_reply, expanded_at, faults
from wire import Wire, run_navd

MAP = "/v1/maps/{map}"
STRANGER = "no_such_thing"


def body_of(operation):
    return operation.get("requestBody", {}).get("content", {}).get("application/json")


EXAMPLES = [(method, path, name, example["value"]) for (method, path), operation in OPERATIONS.items()
            if body_of(operation) for name, example in body_of(operation)["examples"].items()]


def url_of(path, example):
    return path.format(map=example.split("-")[0], table="exit")


@pytest.fixture
def examples(server):
    """The server, with the example maps as they are written."""
    for name, example in body_of(OPERATIONS["PUT", MAP])["examples"].items():
        server.put(example["value"], name)
    server.call("PUT", "/v1/maps/grid/tables/exit", {"type": "fmm", "goals": [[7, 0]]}).ok()
    return server


def test_the_schema_is_well_formed_and_is_served(server):
    for schema in WRITTEN["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    assert server.call("GET", "/openapi.json").ok() == WRITTEN
    assert run_navd("--version").stdout.split() == ["navd", WRITTEN["info"]["version"]]


def test_its_routes_are_those_of_the_route_table(server):
    listing = server.call("GET", "/").body.decode().split("Routes:")[1]
    queries = re.search("Queries: (.*)", listing)[1].split()
    routes = re.findall(r"^  ([A-Z]+) +(/\S*)$", listing, re.MULTILINE)
    assert {(method, path.replace("{query}", query)) for method, path in routes for query in queries} == set(OPERATIONS)


def test_its_errors_are_those_of_the_status_table():
    codes = re.findall(r'X\(\w+, "(\w+)", [45]', (ROOT / "engine/base/status.h").read_text())
    assert set(codes) == set(expanded_at("#/components/schemas/Problem")["properties"]["code"]["enum"])


def test_events_fit_their_schema(examples):
    with Wire(examples) as wire:
        stream = wire.send("GET", "/v1/maps/clone/events").response()
        examples.call("DELETE", "/v1/maps/clone").ok()
        events = [json.loads(data) for data in re.findall(rb"data: (.*)", stream.read())]
    assert len(events) == 2 and not any(faults(expanded_at("#/components/schemas/Event"), event) for event in events)


def test_a_reply_that_it_does_not_describe_is_noticed(examples):
    target = "/v1/maps/grid/path?from=0,0&to=1,0"
    for old, new in (b'"cost"', b'"price"'), (b'"ok"', b'"fine"'), (b"[0,0]", b"[0]"), (b'"status":"ok",', b""):
        reply = examples.call("GET", target)
        reply.body = reply.body.replace(old, new)
        with pytest.raises(AssertionError, match="does not describe"):
            check_reply("GET", target, reply)


@pytest.mark.parametrize("method, path, name, body", EXAMPLES, ids=[" ".join(each[:3]) for each in EXAMPLES])
def test_each_example_fits_the_schema_and_works(examples, method, path, name, body):
    assert not faults(body_of(OPERATIONS[method, path])["schema"], body)
    answer = examples.call(method, url_of(path, name), body).ok()
    assert answer.get("status") not in ("unreachable", "none") and "error" not in json.dumps(answer)


def test_the_examples_of_replies_fit_the_schema():
    shown = [content for operation in OPERATIONS.values() for response in operation["responses"].values()
             for content in response.get("content", {}).values() if "example" in content]
    assert shown and not any(faults(content["schema"], content["example"]) for content in shown)


def objects_in(schema, value=None, place=()):
    """Each object of a value, with its place and its schema. Without a value, each object that the schema allows."""
    for option in schema.get("oneOf", schema.get("anyOf", [])):
        if value is None or not faults(option, value):
            yield from objects_in(option, value, place)
    if "properties" in schema:
        yield place, schema
    inner = schema.get("items") or schema.get("additionalProperties")
    if value is None:
        children = [(None, None, child) for child in [*schema.get("properties", {}).values(), inner] if child]
    elif isinstance(value, (list, dict)):
        children = [(key, item, schema.get("properties", {}).get(key, inner))
                    for key, item in (enumerate(value) if isinstance(value, list) else value.items())]
    else:
        children = []
    for key, item, child in children:
        if child and (value is None or item is not None):
            yield from objects_in(child, item, (*place, key))


def listed(problem, after):
    """The names that a refusal offers instead."""
    assert problem["code"] == "invalid" and after in problem["detail"], problem
    return set(problem["detail"].split(after)[1].split(" (in")[0].split(", "))


def refusal_with(server, example, place, member, value):
    method, path, name, body = copy.deepcopy(example)
    inner = body
    for key in place:
        inner = inner[key]
    inner[member] = value
    answer = server.call(method, url_of(path, name), body).json
    return answer["results"][place[1]]["error"] if "results" in answer else answer


def test_its_members_are_those_of_the_member_tables(examples):
    """The server names what it knows when it refuses a stranger, so one is put into each object of each example."""
    tried, tags = set(), {"kind": set(), "op": set(), "query": set()}
    batch = [{"map": name.split("-")[0], "query": path.split("/")[-1], **body}
             for method, path, name, body in EXAMPLES if method == "POST" and path.startswith(MAP)]
    for example in EXAMPLES + [("POST", "/v1/batch", "", {"queries": [query]}) for query in batch]:
        for place, schema in objects_in(body_of(OPERATIONS[example[:2]])["schema"], example[3]):
            members = schema["properties"]
            tried.add(frozenset(members))
            known = listed(refusal_with(examples, example, place, STRANGER, 1), "known are ")
            assert known | {"kind"} == {*members, "kind"}, (example[:3], place)  # a kind is read before its members
            for name in set(schema.get("required", [])) - {"clone", "node"}:  # without these it is another object
                problem = refusal_with(examples, example, place, name, None)
                assert problem.get("pointer", "").endswith(f"/{name}"), (example[:3], place, name)
            for name, member in members.items():
                if "enum" in member:
                    values = listed(refusal_with(examples, example, place, name, STRANGER), "must be one of ")
                    tags.get(name, set()).update(values)
                    assert name in tags or values == set(member["enum"]), (example[:3], name)
    for tag, union in ("kind", "MapDocument"), ("op", "Edit"), ("query", "BatchQuery"):
        options = expanded_at(f"#/components/schemas/{union}")["oneOf"]
        assert tags[tag] == {value for option in options for value in option["properties"][tag]["enum"]}
    allowed = {frozenset(schema["properties"]) for operation in OPERATIONS.values() if body_of(operation)
               for _, schema in objects_in(body_of(operation)["schema"])}
    assert allowed == tried, "an object that no example has was not checked"


def in_url(operation):
    return {each["name"]: each for each in operation.get("parameters", []) if each["in"] == "query"}


def test_its_url_parameters_are_those_that_the_server_takes(examples):
    for (method, path), operation in OPERATIONS.items():
        if method != "GET" or not path.startswith(("/v1", "/metrics")):
            continue
        url = url_of(path, "grid")
        problem = examples.call("GET", f"{url}?{STRANGER}=1").problem(400, "invalid")
        known = set() if "no URL parameters" in problem["detail"] else listed(problem, "known are ")
        need_post = {name for name in known if b"body of a POST" in examples.call("GET", f"{url}?{name}=1").body}
        assert known - need_post == set(in_url(operation)), path
    described = in_url(OPERATIONS["PUT", MAP])
    formats = listed(examples.call("PUT", f"/v1/maps/grid?format={STRANGER}", "").json, "must be one of ")
    assert formats == set(described["format"]["schema"]["enum"])
    assert set(described) == {name for each in formats for name in listed(
        examples.call("PUT", f"/v1/maps/grid?format={each}&{STRANGER}=1", "").json, "known are ")}
