"""The build of the server whose allocations a test can fail, and whose threads it can hold: tests/faults/faults.c."""

import contextlib
import ctypes
import mmap
import os
import tempfile

from navd import BUILD, Server

BUILDERS, WRITERS, WORKERS, INDEXERS, LOOPS = 1, 2, 3, 4, 5


class Control(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int64) for name in ("counted", "fail_from", "fail_to", "starved", "held", "waiting")]


class FaultyServer(Server):
    """It exits with a failure if it has not freed every byte."""

    def __init__(self, *flags, **options):
        with tempfile.NamedTemporaryFile() as file:
            file.truncate(ctypes.sizeof(Control))
            self.control = Control.from_buffer(mmap.mmap(file.fileno(), 0))
            super().__init__(*flags, program=BUILD / "tests/faults/navd-faults",
                             env={**os.environ, "NAVD_FAULTS": file.name}, **options)

    @contextlib.contextmanager
    def setting(self, **values):
        for name, value in values.items():
            setattr(self.control, name, value)
        try:
            yield
        finally:
            for name in values:
                setattr(self.control, name, 0)

    def holding(self, role):
        """Threads of that role stop at their next allocation."""
        return self.setting(held=role)

    def starving(self, role):
        return self.setting(starved=role)

    def failing(self, first, last):
        """Counting from now, and from 1."""
        self.control.counted = 0
        return self.setting(fail_to=last, fail_from=first)
