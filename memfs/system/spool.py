"""Holding many small files' bytes for later, in memory while they are few and in an unnamed file after."""

import os
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryFile
from typing import IO

_IN_MEMORY_BYTES = 32_000_000


class Spool:
    def __init__(self) -> None:
        self._room = _IN_MEMORY_BYTES
        self._file: IO[bytes] | None = None

    def __del__(self) -> None:
        if self._file:
            self._file.close()

    def keep(self, data: bytes) -> bytes | Callable[[str], bytes]:
        """Return the bytes, or what gives them back. That ignores its argument, the file's path."""
        self._room -= len(data)
        if self._room >= 0:
            return data
        self._file = self._file or TemporaryFile()  # noqa: SIM115
        return partial(Spool._read, self, self._file, self._file.tell(), self._file.write(data))

    def _read(self, file: IO[bytes], start: int, size: int, _path: str) -> bytes:
        file.flush()
        # No seek, since forked processes share the file's position.
        return os.pread(file.fileno(), size, start)
