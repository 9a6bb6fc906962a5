"""proto/openapi.json, in a form that is quick to hold replies against."""

import functools
import json
import re
import urllib.parse

import jsonschema

from navd import ROOT

WRITTEN = json.loads((ROOT / "proto/openapi.json").read_text())


def expanded(value):
    """With references followed, the parts of each allOf merged, and objects closed to members that they do not list."""
    if isinstance(value, list):
        return [expanded(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "$ref" in value:
        return expanded_at(value["$ref"])
    value = {key: expanded(item) for key, item in value.items()}
    for part in value.pop("allOf", []):
        value |= {"type": "object", "properties": value.get("properties", {}) | part["properties"],
                  "required": value.get("required", []) + part.get("required", [])}
    return value | {"additionalProperties": False} if value.get("type") == "object" and "properties" in value else value


@functools.cache
def expanded_at(reference):
    return expanded(functools.reduce(dict.get, reference.split("/")[1:], WRITTEN))


OPERATIONS = {(method.upper(), path): operation for path, item in expanded(WRITTEN["paths"]).items()
              for method, operation in item.items() if method != "parameters"}
PATTERNS = [(method, re.compile(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(path.rstrip("/"))) + "/?"), path)
            for method, path in OPERATIONS]
PROBLEM = expanded_at("#/components/responses/Problem")


def faults(schema, value):
    return list(jsonschema.Draft202012Validator(schema).iter_errors(value))


def abridged(value):
    """Long lists are cut to their two ends, or checking would take longer than the tests."""
    if isinstance(value, dict):
        return {key: abridged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [abridged(item) for item in (value if len(value) <= 6 else value[:3] + value[-3:])]
    return value


def form_of(value, key=None):
    if isinstance(value, dict):
        return tuple((key, form_of(item, key)) for key, item in value.items())
    if isinstance(value, list):
        return min(len(value), 4), frozenset(map(form_of, value))
    return value if key in ("status", "reason", "code", "kind", "state", "type", "up") else type(value)


forms_passed = set()


def check_reply(method, target, reply):
    """Each form of reply is checked the first time that it is seen."""
    if method == "HEAD" or reply.headers["Content-Type"] is None and reply.status != 204:
        return  # the second is libmicrohttpd's own, to what is not HTTP
    asked = urllib.parse.unquote(target.split("?")[0])
    path = next((path for own, pattern, path in PATTERNS if own == method and pattern.fullmatch(asked)), None)
    assert path or reply.status >= 400, f"the schema lacks {method} {asked}"
    described = PROBLEM if reply.status >= 400 else OPERATIONS[method, path]["responses"][str(reply.status)]
    if "content" not in described:
        assert not reply.body
        return
    media_type = reply.headers["Content-Type"].split(";")[0]
    schema = described["content"][media_type]["schema"]
    if media_type.endswith("json"):
        value = abridged(reply.json)
        form = method, path, reply.status, form_of(value)
        if form not in forms_passed:
            fault = jsonschema.exceptions.best_match(faults(schema, value))
            assert not fault, f"openapi.json does not describe {method} {path} at {fault.json_path}: {fault.message}"
            forms_passed.add(form)
