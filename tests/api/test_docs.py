"""Every fenced block of the README and the docs works as it is written, and every link leads somewhere."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from navd import BUILD, ROOT, Map, Server
from schema import OPERATIONS, faults

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)

# By page, and by words that only that block of the page has.
NOT_RUN = {
    ("README.md", "./dev serve"): "installs packages and makes a release build; the demo fixture stands for it",
    ("docs/architecture.md", "engine/ "): "a drawing",
    ("docs/architecture.md", "socket"): "a drawing",
    ("docs/cluster.md", "game servers -> HAProxy"): "a drawing",
    ("docs/cluster.md", "docker compose"): "needs Docker",
    ("docs/install.md", "./dev install"): "writes under /usr/local; ./dev install-check installs elsewhere",
    ("docs/install.md", "sudo meson install"): "needs sudo; ./dev install-check takes the same steps",
    ("docs/install.md", "systemctl"): "needs systemd",
    ("docs/install.md", "[Service]"): "needs systemd",
    ("docs/install.md", "docker compose"): "needs Docker",
    ("docs/install.md", "npx openapi-typescript"): "needs npm's registry; ./dev client-check runs it",
    ("docs/racing.md", "speed    = clamp"): "formulas, by which racing.py moves its cars",
}

FLOOR = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n"
FILES = {"arena.map": "type octile\nheight 1\nwidth 2\nmap\n..\n", "navmesh.obj": FLOOR, "geometry.obj": FLOOR,
         "town.json": (ROOT / "server/demo/town.json").read_text()}

# What examples take for granted on their server.
TILE = {"kind": "mesh", "vertices": [[0, 0, 0], [100, 0, 0], [100, 0, 9], [0, 0, 9]], "polygons": [[0, 1, 2, 3]]}
MAPS = {"west": TILE, "east": TILE,
        "graph": {"kind": "graph", "nodes": [{"id": "a", "pos": [0, 0]}, {"id": "b", "pos": [3, 4]}]}}

# Any refusal fails, long loads are cut short, and a server is stopped as soon as it listens.
PRELUDE = r"""
curl() { command curl --silent --show-error --fail-with-body "$@"; }
wrk() { command wrk "${@/#-d*s/-d1s}" | tee wrk.out; grep -q ' requests in ' wrk.out && ! grep -q Non-2xx wrk.out; }
python3() { "$PYTHON" "$@"; }
navd() {
    if [ "$1" = copy ]; then "$PROGRAM" "$@"; return; fi
    coproc NAVD_LISTEN=127.0.0.1:0 exec "$PROGRAM" "$@"
    local pid=$COPROC_PID line
    read -r line <&"${COPROC[0]}"
    kill "$pid"
    wait "$pid"
    [[ $line == 'navd listening on '* ]]
}
"""


def blocks(page):
    return FENCE.findall((ROOT / page).read_text())


class Reader:
    """Tries a page's blocks in their order, in an empty folder."""

    def __init__(self, request, server, folder):
        self.request, self.server, self.folder = request, server, folder
        self.answers = []
        shutil.copytree(ROOT / "docs/examples", folder / "docs/examples")
        for name, text in FILES.items():
            (folder / name).write_text(text)
        for name, document in MAPS.items():
            server.put(document, name)

    def run(self, script):
        variables = os.environ | {"PROGRAM": str(BUILD / "server/navd"), "PYTHON": sys.executable}
        done = subprocess.run(["bash", "-ec", PRELUDE + script], cwd=self.folder, env=variables, timeout=300,
                              capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, script + done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    def sh(self, script):
        address = f"127.0.0.1:{self.server.port}"
        script = script.replace("localhost:7070", address).replace("0.0.0.0:7070", "127.0.0.1:0")
        script = script.replace("/var/lib/navd/", "")
        script = re.sub(r"docs/examples/race.py.*", rf"python3 \g<0> --server {address} --cars 1 --laps 1", script)
        script = re.sub(r"  # 4\d\d (\w+)$", r""" | grep '"code":"\1"'""", script, flags=re.MULTILINE)
        if "cert.pem" in script:
            self.run("openssl req -x509 -newkey ed25519 -nodes -subj /CN=navd -keyout key.pem -out cert.pem")
        if "postgresql://" in script:
            self.run("echo write 0123456789abcdef0123 > tokens; navd --map town=town.json")
            script = re.sub(r"postgresql://\S+", f"'{self.request.getfixturevalue('postgres').new_store()}'", script)
        answers = [json.loads(line) for line in self.run(script).splitlines() if line.startswith("{")]
        self.answers += [each for answer in answers for each in answer.get("results", [answer])]

    def json(self, text):
        body = json.loads(text)
        if "version" in body:
            described = OPERATIONS["POST", "/v1/maps/{map}/path"]["responses"]["200"]
            assert not list(faults(described["content"]["application/json"]["schema"], body))
        elif "queries" in body:
            self.answers += self.server.call("POST", "/v1/batch", text).ok()["results"]
        elif "edits" in body:
            self.server.call("PATCH", "/v1/maps/graph", text).ok()
        elif "type" in body:
            Map(self.server, "track").table("example", text).ok()
        else:
            assert self.server.put(text).summary["node_count"]

    def csv(self, text):
        assert self.server.put(text, parameters="?format=csv").summary["node_count"]

    def read(self, page):
        for language, text in blocks(page):
            if not any(own == page and words in text for own, words in NOT_RUN):
                assert language in ("sh", "json", "csv"), f"run this block, or say in NOT_RUN why not:\n{text}"
                getattr(self, language)(text)
        assert not [answer for answer in self.answers if "error" in answer or answer.get("status") == "unreachable"]
        return self.answers


@pytest.fixture
def demo():
    maps = [flag for file in ROOT.glob("server/demo/*.json") for flag in ("--map", f"{file.stem}={file}")]
    with Server(*maps) as running:
        yield running


@pytest.fixture
def reader(request, demo, tmp_path):
    return Reader(request, demo, tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_each_block_runs(reader, page):
    reader.read(page)


def test_no_block_is_passed_over_by_accident():
    for page in PAGES:
        assert len(re.findall("```|~~~", (ROOT / page).read_text())) == 2 * len(blocks(page)), page
    for page, words in NOT_RUN:
        assert sum(words in text for _, text in blocks(page)) == 1, (page, words)


@pytest.mark.parametrize("script", ["curl localhost:7070/v1/maps/nowhere\ntrue", "navd --no-such-flag\ntrue",
                                    "curl localhost:7070/v1/maps/town  # 404 not_found\ntrue",
                                    "wrk -t1 -c1 -d9s http://localhost:7070/v1/maps/nowhere\ntrue"])
def test_a_wrong_example_is_noticed(reader, script):
    with pytest.raises(AssertionError):
        reader.sh(script)


def test_the_readme_shows_the_answer_that_it_gets(reader):
    before, edit, after, table, flow = reader.read("README.md")
    shown = next(json.loads(text) for language, text in blocks("README.md") if language == "json")
    assert "bridge" in before["nodes"] and edit["version"] == 2 and table["state"] == "ready" and all(flow["times"])
    assert after | {"algorithm": "", "expanded": 0} == shown | {"algorithm": ""}


def test_the_recipes_do_what_they_say(reader):
    answers = reader.read("docs/recipes.md")
    through, shut_out, steps = (answer for answer in answers if "path" in answer)
    army, creeps = (answer["times"] for answer in answers if "times" in answer)
    (lit,) = (answer["points"] for answer in answers if "costs" in answer)
    assert (through["status"], shut_out["status"]) == ("ok", "partial")
    assert all(army) and creeps[0] > creeps[1]
    assert sorted(lit) == [[0, 0], [0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 2]]
    assert steps["path"] == [[0, 1], [0, 0], [1, 0], [2, 0]] and not answers[-1]["clear"]


def anchors(file):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", file.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", FENCE.sub("", (ROOT / page).read_text())):
        name, _, anchor = link.partition("#")
        file = (ROOT / page).parent / name if name else ROOT / page
        if not file.exists() or (anchor and anchor not in anchors(file)):
            broken.append(link)
    assert not broken
