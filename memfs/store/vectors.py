"""The vectors of a store's texts: a cache outside the work tree, which a project's checkouts share.

Each model has its own file. Here a vector is only bytes, so that erasure needs none of the model's libraries.
"""

import errno
import os
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.store.cache import database as files
from memfs.store.query import EACH, as_json
from memfs.store.store import Store
from memfs.system.files import entries

_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (content TEXT UNIQUE, memory TEXT, signs BLOB, numbers BLOB);
CREATE INDEX IF NOT EXISTS vectors_by_memory ON vectors (memory);
"""
_SUFFIX = ".sqlite"


class Embedded(NamedTuple):
    """The vectors of one text, a passage after another."""

    # The name of the content object, and the memory that it belongs to.
    content: str
    memory: str
    # One bit for each number.
    signs: bytes
    numbers: bytes


class VectorsDamaged(MemfsError):
    """A file of vectors could not be read, and has been removed."""

    def __init__(self) -> None:
        message = "The index for search by meaning was damaged, so search goes by words until it is rebuilt."
        super().__init__("index_damaged", message, "That happens by itself, or with `memfs setup search`.")


def vector_folder(store: Store, private: Store) -> str:
    """A mounted store's vectors are in its clone's git folder, where no commit can put a file."""
    if store.key:
        return f"{os.path.dirname(store.base)}/.git/memfs-vectors"
    return f"{private.base}/cache/vectors/{store.scope}"


def erase_vectors(store: Store, private: Store) -> None:
    """Remove the vectors of every revision of each erased memory, by whatever model."""
    for entry in entries(vector_folder(store, private)):
        if entry.name.endswith(_SUFFIX):
            vectors = VectorFile(entry.path.removesuffix(_SUFFIX))
            try:
                vectors.erase(store.erased_ids())
            except (VectorsDamaged, OSError):
                # A full disk still lets the whole file go.
                vectors.discard()


class VectorFile:
    """Raises VectorsDamaged, and OSError where it cannot be written."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._path = prefix + _SUFFIX
        self._open: tuple[sqlite3.Connection, os.stat_result] | None = None

    def __del__(self) -> None:
        self._close()

    def generation(self) -> int:
        """A number that tells this file from any that stood here before. It is 0 if there is none."""
        if not os.path.exists(self._path):
            return 0
        with self._opened() as database:
            return int(database.execute("PRAGMA user_version").fetchone()[0])

    def create(self) -> None:
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        self._close()
        with self._opened() as database:
            database.executescript(_SCHEMA)
            with database:
                database.execute("BEGIN IMMEDIATE")
                if not database.execute("PRAGMA user_version").fetchone()[0]:
                    database.execute(f"PRAGMA user_version = {1 + int.from_bytes(os.urandom(3))}")

    def is_writable(self) -> bool:
        return all(os.access(path, os.W_OK) for path in (self._path, os.path.dirname(self._path)))

    def signs(self, contents: Collection[str]) -> dict[str, bytes]:
        return self._column("signs", contents)

    def numbers(self, contents: Collection[str]) -> dict[str, bytes]:
        return self._column("numbers", contents)

    def add(self, texts: Sequence[Embedded], erased: Callable[[], Collection[str]]) -> None:
        """Add texts. `erased` is asked under the file's lock, so an erasure is either seen or comes after."""
        with self._opened() as database, database:
            database.execute("BEGIN IMMEDIATE")
            gone = erased()
            kept = [text for text in texts if text.memory not in gone]
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?)", kept)

    def erase(self, memories: Collection[str]) -> None:
        if not (memories and self.generation()):
            return
        with self._opened() as database:
            if database.execute(f"DELETE FROM vectors WHERE memory IN {EACH}", (as_json(memories),)).rowcount:
                # `secure_delete` misses the copy that a row leaves when it moves between pages.
                database.executescript("PRAGMA temp_store = FILE; VACUUM;")

    def discard_if_damaged(self) -> None:
        """Read the whole file, which no search does."""
        if os.path.exists(self._path):
            with suppress(VectorsDamaged), self._opened() as database:
                if database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                    self.discard()

    def discard(self) -> None:
        self._close()
        files.discard(self._prefix)

    def _close(self) -> None:
        if self._open:
            self._open[0].close()
        self._open = None

    def _column(self, column: str, contents: Collection[str]) -> dict[str, bytes]:
        if not (contents and self.generation()):
            return {}
        with self._opened() as database:
            sql = f"SELECT content, {column} FROM vectors WHERE content IN {EACH}"
            return dict(database.execute(sql, (as_json(contents),)))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            # Another process may have replaced the file.
            if not (self._open and os.path.samestat(self._open[1], os.stat(self._path))):
                self._close()
                self._open = files.connect(self._path), os.stat(self._path)
            yield self._open[0]
        except sqlite3.DatabaseError as error:
            if files.is_unwritable(error):
                code = errno.ENOSPC if error.sqlite_errorcode == sqlite3.SQLITE_FULL else 0
                raise OSError(code, str(error).capitalize(), self._path) from error
            self.discard()
            raise VectorsDamaged from error
