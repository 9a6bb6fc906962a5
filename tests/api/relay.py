"""Stands between a server and the tests' own database, to break their connections at chosen moments."""

import contextlib
import socket
import threading

COMMITTED = b"C\0\0\0\x0bCOMMIT\0"  # PostgreSQL's answer to a COMMIT


class Relay:
    """`on_answer` sees what the database sends before it is passed on. It may wait, or return true to cut it off."""

    def __init__(self, postgres, store):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.target = ("127.0.0.1", postgres.port)
        self.url = postgres.url(store.rsplit("/", 1)[1], self.listener.getsockname()[1])
        self.sockets, self.refusing, self.on_answer = [], False, None
        self.flowing = threading.Event()
        self.flowing.set()
        threading.Thread(target=self.accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.flowing.set()
        close(self.listener, *self.sockets)

    def accept(self):
        while True:
            try:
                client, _ = self.listener.accept()
            except OSError:  # the listener was closed
                return
            self.join(client, socket.socket())

    def join(self, client, database):
        """Once they are listed or carried, another thread may close either socket at any moment."""
        for each in client, database:
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connected = not self.refusing and database.connect_ex(self.target) == 0
        self.sockets += [client, database]
        if not connected or self.refusing:  # a cut may have begun meanwhile
            close(client, database)
            return
        for ends in ((client, database, False), (database, client, True)):
            threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink, is_answer):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self.flowing.wait()
                if is_answer and (hook := self.on_answer) and hook(data):
                    break
                sink.sendall(data)
        close(source, sink)

    def once(self, marker, action):
        """Runs the action before the next answer that holds the marker is passed on."""
        def hook(data):
            if marker not in data:
                return False
            self.on_answer = None
            return action()

        self.on_answer = hook

    @contextlib.contextmanager
    def cut(self):
        self.refusing = True
        close(*self.sockets)
        yield
        self.refusing = False

    @contextlib.contextmanager
    def silent(self):
        """As a network that drops every packet."""
        self.flowing.clear()
        yield
        self.flowing.set()


def close(*sockets):
    for each in sockets:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
