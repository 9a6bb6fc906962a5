"""Starts PostgreSQL and HAProxy of its own: on loopback, on free ports and in a temporary folder.

Run as a program, it is `./dev cluster`.
"""

import contextlib
import itertools
import os
import pathlib
import pwd
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading

import psycopg2

from navd import ROOT, Server
from wire import eventually

BORROWED = ROOT / "build/tools"


def reserve_port(port=0):
    """A socket that refuses connections. It keeps the port from being given out, but a server can still bind it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", port))
    return holder


def find_program(name, *folders):
    path = os.pathsep.join(map(str, [os.environ["PATH"], *folders]))
    found = shutil.which(name, path=path)
    assert found, f"there is no {name}; ./dev test fetches it"
    return pathlib.Path(found).resolve()


class Postgres:
    """It asks for a password that only this object knows, so no other database can be taken for it."""

    def __init__(self, durable=False):
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="navd-postgres-"))
        self.password, self.reserved, self.process = secrets.token_hex(12), reserve_port(), None
        self.port = self.reserved.getsockname()[1]
        self.durable, self.numbers, self.owner, self.spare = durable, itertools.count(), {}, []
        self.programs = find_program("initdb", *pathlib.Path("/usr/lib/postgresql").glob("*/bin"),
                                     *BORROWED.glob("usr/lib/postgresql/*/bin")).parent
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            self.hand_to_nobody()
        subprocess.run([self.programs / "initdb", "--no-sync", "--no-locale", "--encoding=UTF8", "--auth=password",
                        "--username=navd", "--pwfile=password", "data"],
                       cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.owner)
        self.start()

    def hand_to_nobody(self):
        """PostgreSQL refuses to run as root, and another user may not be able to read the checkout."""
        nobody = pwd.getpwnam("nobody")
        self.owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        if self.programs.is_relative_to(BORROWED.resolve()):
            for part in ("usr/lib/postgresql", "usr/share/postgresql"):
                shutil.copytree(BORROWED / part, self.folder / part, ignore=shutil.ignore_patterns("bitcode", "man"))
            self.programs = self.folder / self.programs.relative_to(BORROWED.resolve())
        for path in (self.folder, *self.folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.reserved.close()
        shutil.rmtree(self.folder)

    def start(self):
        settings = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": "",
                    "fsync": self.durable, "shared_buffers": "32MB", "dynamic_shared_memory_type": "mmap"}
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [self.programs / "postgres", "-D", "data", *(f"--{name}={value}" for name, value in settings.items())],
                cwd=self.folder, stdout=log, stderr=log, start_new_session=True, **self.owner)
        eventually(self.is_ready)

    def is_ready(self):
        """By its own word, since a port that it failed to get would be somebody else's."""
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with contextlib.suppress(FileNotFoundError):
            words = (self.folder / "data/postmaster.pid").read_text().split()
            return words[:1] == [str(self.process.pid)] and words[-1] == "ready"

    def stop(self):
        """As in a crash: there is no checkpoint, and the next start recovers from the log."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()

    @contextlib.contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def url(self, database, port=None):
        return f"postgresql://navd:{self.password}@127.0.0.1:{port or self.port}/{database}"

    def recycle(self, url):
        """A database is hundreds of files, which are slow to make and to remove."""
        query(url, "DROP SCHEMA IF EXISTS navd CASCADE")
        self.spare.append(url)

    def new_store(self):
        if self.spare:
            return self.spare.pop()
        name = f"world{next(self.numbers)}"
        query(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)


def query(url, statement):
    with contextlib.closing(psycopg2.connect(url, options="-c search_path=navd")) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else None


class Proxy(Server):
    """HAProxy with docker/haproxy.cfg, but for its addresses. It is called as a server is."""

    def __init__(self, servers, port=0):
        self.socket = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.port = self.socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_file = tempfile.TemporaryFile()
        self.local, self.numbers, self.processes = threading.local(), itertools.count(), []
        self.route_to(servers)

    def route_to(self, servers):
        """A reload: the old process finishes what it has in hand."""
        text = (ROOT / "docker/haproxy.cfg").read_text().replace("bind :7070", f"bind fd@{self.socket.fileno()}")
        text = re.sub(r"    server .*\n|resolvers names(\n    .*\n)?", "", text)
        text += "".join(f"    server navd{id} 127.0.0.1:{each.port} id {id}\n" for id, each in enumerate(servers, 1))
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(text.replace("maxconn 4000", "maxconn 400\n    nbthread 1"))
            file.flush()
            command = [find_program("haproxy", "/usr/sbin", BORROWED / "usr/sbin"), "-db", "-f", file.name]
            old = self.processes[-1:]
            self.process = subprocess.Popen(command + [f for each in old for f in ("-sf", str(each.pid))],
                                            pass_fds=[self.socket.fileno()], stderr=self.log_file)
            self.processes.append(self.process)
            eventually(self.has_read_its_file)

    def has_read_its_file(self):
        assert self.process.poll() is None, self.log()
        return any("eventpoll" in link for link in open_files(self.process.pid))

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()
        self.socket.close()


def open_files(pid):
    for path in pathlib.Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            yield os.readlink(path)


def main(flags):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    maps = [f"--map={file.stem}={file}" for file in sorted((ROOT / "server/demo").glob("*.json"))]
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        store = stack.enter_context(Postgres(durable=True)).new_store()
        servers = [stack.enter_context(Server(*maps, *flags, store="postgresql://", start_new_session=True,
                                              env={**os.environ, **variables_of(store)})) for _ in range(3)]
        try:
            proxy = stack.enter_context(Proxy(servers, int(os.environ.get("PORT", 7070))))
        except (OSError, ValueError, OverflowError) as cause:
            sys.exit(f"HAProxy cannot have its port; set PORT to a free one: {cause}")
        for number, server in enumerate(servers, 1):
            print(f"navd{number} is at {server.url}, as process {server.process.pid}")
            stack.callback(server.process.poll)  # one that the user has killed is not stopped again
        print(f"HAProxy listening on {proxy.url}; Ctrl-C stops all and removes the database", flush=True)
        signal.pause()


def variables_of(url):
    """Unlike a flag, these are not shown to other users by ps."""
    names = {"dbname": "PGDATABASE"}
    return {names.get(name, "PG" + name.upper()): value for name, value in psycopg2.extensions.parse_dsn(url).items()}


if __name__ == "__main__":
    main(sys.argv[1:])
