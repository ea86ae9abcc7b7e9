"""Holding many small files' bytes for later, in memory while they are few and in an unnamed file after."""

import os
from collections.abc import Callable
from functools import partial
from tempfile import SpooledTemporaryFile

_IN_MEMORY_BYTES = 32_000_000


class Spool:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115

    def __del__(self) -> None:
        self._file.close()

    def keep(self, data: bytes) -> Callable[[str], bytes]:
        """Take the bytes, and return what gives them back. That ignores its argument, the file's path."""
        start = self._file.seek(0, os.SEEK_END)
        return partial(Spool._read, self, start, self._file.write(data))

    def _read(self, start: int, size: int, _path: str) -> bytes:
        self._file.seek(start)
        return self._file.read(size)
