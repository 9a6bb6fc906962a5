"""What comes with the program: the man page and the script for wrk."""

import re
import subprocess

from navd import ROOT
from wire import FIELD, run_navd


def test_the_man_page_has_every_flag_but_the_limits():
    flags = set(re.findall(r"^  --(\S+)", run_navd("--help").stdout, re.MULTILINE))
    described = set(re.findall(r"Fl -(\S+)", (ROOT / "server/install/navd.1").read_text()))
    assert described == {flag for flag in flags if not re.match("max-(?!memory)|.*-timeout", flag)}


def test_the_wrk_script_sends_every_sort_of_request_and_none_is_refused(server):
    town = server.put((ROOT / "server/demo/town.json").read_bytes(), "load")
    town.table("gate", FIELD).ok()
    command = ["wrk", "-t1", "-c1", "-d2s", "-s", ROOT / "docs/examples/mixed.lua", server.url, "--",
               "table=gate", "path=1", "flow=1", "raycast=1", "batch=1", "edit=1"]
    subprocess.run(command, capture_output=True, check=True)
    counted = re.findall(r'requests_total{route="(\w+)",status="(\d+)"}', server.call("GET", "/metrics").body.decode())
    assert set(counted) == {(route, "200") for route in ("path", "flow", "raycast", "batch", "patch_map")} | {
        ("put_map", "201"), ("put_table", "201")}
    assert len(town.export()["world"]["obstacles"]) <= 8
