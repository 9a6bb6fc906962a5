"""The examples of the README and the docs work as they are written."""

import json
import re
import subprocess

from navd import ROOT, Server


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_curl_calls_of_the_readme_work_as_pasted():
    maps = [flag for file in (ROOT / "server/demo").glob("*.json") for flag in ("--map", f"{file.stem}={file}")]
    with Server(*maps) as server:
        script = next(block for block in blocks("README.md", "sh") if "curl" in block).replace("7070", str(server.port))
        output = subprocess.run(["bash", "-ec", script], capture_output=True, check=True).stdout
    before, edit, after, table, flow = map(json.loads, output.splitlines())
    shown = json.loads(blocks("README.md", "json")[0])
    assert "bridge" in before["nodes"] and edit["version"] == 2 and table["state"] == "ready" and all(flow["times"])
    assert after | {"algorithm": "", "expanded": 0} == shown | {"algorithm": ""}


def test_the_documents_of_the_manual_load(server):
    documents = list(map(json.loads, blocks("docs/maps.md", "json")))
    kinds = [server.put(document).summary["kind"] for document in documents]
    assert kinds == ["graph", "grid", "voxel", "mesh", "mesh"]
