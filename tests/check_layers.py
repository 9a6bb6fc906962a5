"""Checks that includes point one way, and that each library is used in its own place. See docs/architecture.md."""

import pathlib
import re
import sys
from collections.abc import Iterator

ROOT = pathlib.Path(__file__).resolve().parents[1]
# Each may include those before it.
LAYERS = ["engine/base", "engine/geometry", "engine/maps", "engine/search", "engine/tables", "engine/queries", "proto",
          "server"]
HOMES = {"geos_c.h": "engine/geometry", "recastnavigation/": "engine/geometry", "jansson.h": "proto",
         "microhttpd.h": "server", "uv.h": "server", "pthread.h": "server", "sqlite3.h": "server/store",
         "libpq-fe.h": "server/store"}


def layer_of(path: str) -> int:
    return next(i for i, layer in enumerate(LAYERS) if path.startswith(layer + "/"))


def faults() -> Iterator[str]:
    for file in sorted(path for layer in LAYERS for path in (ROOT / layer).rglob("*.[ch]*")):
        name = str(file.relative_to(ROOT))
        for quote, header in re.findall(r'^#include (["<])(.*)[">]', file.read_text(), re.MULTILINE):
            if quote == '"' and layer_of(header) > layer_of(name):
                yield f"{name} includes {header}, which is in a higher layer"
            for library, home in HOMES.items():
                if quote == "<" and header.startswith(library) and not name.startswith(home + "/"):
                    yield f"{name} includes {header}, which is for {home} alone"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
