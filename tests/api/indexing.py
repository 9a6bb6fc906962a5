"""A server that has an index for every map that can have one, however small, whenever it is asked for a way."""

import re
import threading

from navd import Server

INDEX = {"type": "index"}


class IndexingServer(Server):
    def __init__(self, *flags, **options):
        super().__init__(*flags, **options)
        self.prepared = {}

    def call(self, method, path, body=None, headers=None):
        if method not in ("GET", "POST"):
            self.prepared.clear()
        single = re.match(r"/v1/maps/([^/]+)/(path|matrix)", path)
        queries = body.get("queries") if path == "/v1/batch" and isinstance(body, dict) else None
        names = [single[1]] if single else [query.get("map") for query in queries or [] if isinstance(query, dict)]
        for name in set(map(str, names)):
            self.prepare(f"/v1/maps/{name}/tables", "floyd_warshall" in f"{path}{body}")
        return super().call(method, path, body, headers)

    def prepare(self, tables, names_all_pairs):
        """`auto` prefers a Floyd-Warshall table, so that goes, unless this request or another thread may name it."""
        call = super().call
        if tables not in self.prepared:
            assert call("PUT", tables + "/index", INDEX).status in (200, 201, 404, 422)
        if self.prepared.get(tables) != names_all_pairs:
            if not names_all_pairs and threading.current_thread() is threading.main_thread():
                call("DELETE", tables + "/all-pairs")
            elif call("GET", tables + "/all-pairs").status == 404:
                call("PUT", tables + "/all-pairs", {"type": "floyd_warshall"})
        self.prepared[tables] = names_all_pairs
