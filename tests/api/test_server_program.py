"""Flags, variables and start-up."""

import json
import os
import re
import signal
import subprocess

import pytest

from navd import BUILD, ROOT, Map, Server
from wire import OPEN_GRID, PATIENCE, logged, metric, refusal, run_navd, set_cell


def test_version():
    run = run_navd("--version")
    assert run.returncode == 0 and re.fullmatch(r"navd \d+\.\d+\.\d+\n", run.stdout)


def test_help_is_given_whatever_else_is_wrong():
    run = run_navd("copy", "--help", env={**os.environ, "NAVD_THREADS": "many"})
    assert run.returncode == 0 and "navd copy --from STORE --to STORE" in run.stdout


def test_help_and_the_manual_have_the_same_flags():
    run = run_navd("--help")
    flags = set(re.findall(r"^  (--[a-z-]+)", run.stdout, re.M))
    assert run.returncode == 0 and {"--listen", "--store", "--map", "--max-memory", "--max-cells"} <= flags
    assert flags == set(re.findall(r"^\| `(--[a-z-]+)", (ROOT / "docs/operations.md").read_text(), re.M))


@pytest.mark.parametrize("flags, message", [
    (["--nonsense"], "--nonsense is not a flag"),
    (["--threads"], "--threads needs a value"),
    (["--threads", "0"], "--threads takes a whole number"),
    (["--max-memory", "lots"], "--max-memory takes"),
    (["--unload-after", "5m"], "whole seconds"),
    (["--idle-timeout", "1m"], "whole seconds"),
    (["-listen", "127.0.0.1:0"], "two dashes"),
    (["--no-auth=1"], "--no-auth=1 takes no value"),
    (["--map", "a=one.json", "--map", "a=two.json"], 'names "a" twice'),
    (["--listen", "7070"], "HOST:PORT"),
    (["--listen", "127.0.0.1:70000"], "HOST:PORT"),
    (["town.json"], "--map NAME=FILE"),
    (["--map", "town.json"], "NAME=FILE"),
    (["--map", "a=town.bmp"], ".json .map"),
    (["--map", "a=absent.json"], "cannot read absent.json"),
    (["--tls-cert", "cert.pem"], "go together"),
    (["--no-auth", "--token-file", "tokens"], "contradict"),
])
def test_bad_flags_are_explained(flags, message):
    assert message in refusal(*flags)


def test_a_port_in_use_is_refused(server):
    assert "in use" in refusal("--listen", f"127.0.0.1:{server.port}")


def test_variables_stand_for_flags_and_flags_win(tmp_path):
    file = tmp_path / "open.json"
    file.write_text(json.dumps(OPEN_GRID))
    variables = {"NAVD_MAX_MEMORY": "96M", "NAVD_THREADS": "5", "NAVD_MAP": f"a={file},b={file}", "NAVD_VERSION": "1"}
    with Server("--threads", 3, env={**os.environ, **variables}) as server:
        assert metric(server, "memory_limit_bytes") == 96 << 20
        assert logged(server, "listening")[0]["threads"] == 3
        assert [each["name"] for each in server.call("GET", "/v1/maps").ok()["maps"]] == ["a", "b"]


def test_the_default_store_is_a_file_in_the_working_folder(tmp_path):
    with subprocess.Popen([BUILD / "server/navd", "--listen", "127.0.0.1:0"], cwd=tmp_path,
                          stdout=subprocess.PIPE) as process:
        line = process.stdout.readline()
        process.terminate()
    assert re.fullmatch(rb"navd listening on http://127\.0\.0\.1:\d+\n", line) and process.returncode == 0
    assert (tmp_path / "navd.db").read_bytes().startswith(b"SQLite format 3")


def test_a_bad_map_file_is_named_with_its_line(tmp_path):
    file = tmp_path / "short.map"
    file.write_text("type octile\nheight 2\nwidth 3\nmap\n...\n..\n")
    assert f"{file}: line 6" in refusal("--map", f"a={file}")


def test_a_loaded_map_keeps_its_edits_until_its_file_changes(tmp_path, store):
    file = tmp_path / "level.map"
    file.write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    with Server("--map", f"level={file}", store=store) as server:
        Map(server, "level").patch(set_cell(0, 0)).ok()
    with Server("--map", f"level={file}", store=store) as server:
        summary = Map(server, "level").get().ok()
        assert (summary["version"], summary["node_count"]) == (2, 2)
    file.write_text("type octile\nheight 1\nwidth 4\nmap\n....\n")
    with Server("--map", f"level={file}", store=store) as server:
        summary = Map(server, "level").get().ok()
        assert (summary["version"], summary["node_count"]) == (3, 4)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_does_not_wait_for_the_maps_to_load(tmp_path, ending):
    pipe = tmp_path / "pipe.json"
    os.mkfifo(pipe)
    command = [BUILD / "server/navd", "--listen", "127.0.0.1:0", "--store", "memory", "--map", f"a={pipe}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        with open(pipe, "w"):  # navd is now reading it, and would go on to refuse it as empty
            process.send_signal(ending)
        assert process.wait(PATIENCE) == 0 and process.stdout.read() == b""
