"""The cache's life: checked against the objects, rebuilt when corrupt, kept in memory when it must be."""

import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from memfs.model.encoding import dumps, loads
from memfs.store.cache import database as files
from memfs.store.cache.schema import ERASURE_PENDING_CACHE
from memfs.store.objects import CONTENT, OPS, Objects
from memfs.system import posix

_Result = TypeVar("_Result")

# How long Linux usually gives all files the same time.
_TICK_MILLISECONDS = 4


class Cache:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._database, self._prefix = files.open_database(objects.base)

    def __del__(self) -> None:
        self._database.close()

    @property
    def prefix(self) -> str | None:
        """The start of the path of each of its files. None if it is kept in memory."""
        return self._prefix

    @property
    def can_be_kept(self) -> bool:
        """Whether what is written to it will outlast this process."""
        places = (f"{self._prefix}.sqlite", os.path.dirname(self._prefix or ""))
        return bool(self._prefix) and all(os.access(place, os.W_OK) for place in places)

    def refresh(self) -> None:
        """Costs one stat for each fan-out folder when nothing has changed."""
        if self._prefix and not files.is_current(self._objects.base, self._prefix):
            # Deleted under a long-lived process, which would otherwise write to an unlinked file.
            self._reopen()
        self._catch_up()

    def _catch_up(self) -> None:
        if changed := self.read(self._changed_folders):
            self._let_clock_pass(max(mtime or 0 for mtime in changed.values()))
            self.write(self._update)
        if self._prefix and self.memo(ERASURE_PENDING_CACHE):
            self.read(files.rewrite)

    def _let_clock_pass(self, mtime: int) -> None:
        """Wait out the tick in which a folder changed, or the next command would have to read it again."""
        for _ in range(_TICK_MILLISECONDS):
            if self.now() != mtime:
                return
            time.sleep(0.001)

    def distrust(self, kind: str, name: str) -> None:
        """Read an object again: it was changed in place, which its folder's mtime does not show."""

        def forget(database: sqlite3.Connection) -> None:
            database.execute("UPDATE folders SET mtime = -1 WHERE name = ?", (f"{kind}/{name[:2]}",))
            database.execute("UPDATE objects SET signature = '' WHERE kind = ? AND name = ?", (kind, name))
            self._update(database)

        self.write(forget)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self.read(lambda database: database.execute(sql, parameters).fetchall())

    def read(self, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
        if posix.in_helper:
            raise RuntimeError("a connection to SQLite cannot cross a fork")
        try:
            return work(self._database)
        except sqlite3.DatabaseError as error:
            if not files.is_corrupt(error) or not self._prefix:
                raise
        try:
            files.discard(self._prefix)
            self._reopen()
        except OSError:
            self._move_to(files.in_memory())
        self.write(self._update)
        return work(self._database)

    def write(self, work: Callable[[sqlite3.Connection], _Result]) -> _Result:
        """Run `work` in one transaction. It may be run a second time, on another database."""

        def transaction(database: sqlite3.Connection) -> _Result:
            files.keep_pages(database, writing=True)
            with database:
                database.execute("BEGIN IMMEDIATE")
                result = work(database)
            files.keep_pages(database, writing=False)
            return result

        try:
            return self.read(transaction)
        except sqlite3.DatabaseError as error:
            if not files.is_unwritable(error) or not self._prefix:
                raise
        self._move_to(files.in_memory(self._database))
        return transaction(self._database)

    def memo(self, key: str) -> Any:
        rows = self.query("SELECT value FROM memos WHERE key = ?", (key,))
        return loads(rows[0][0]) if rows else None

    def set_memos(self, values: dict[str, Any], *, volatile: bool) -> None:
        """Memos outlast an erasure, so they hold hashes, ids and numbers, never text."""
        rows = [(key, dumps(value).encode(), volatile) for key, value in values.items()]
        if rows:
            self.write(lambda database: database.executemany("REPLACE INTO memos VALUES (?, ?, ?)", rows))

    def now(self) -> int:
        """The time by the disk's clock. A file that is older cannot change again and keep its times."""
        if self._prefix:
            with suppress(OSError):
                return files.disk_time(self._prefix)
        # With no disk to ask, allow for the coarsest mtimes in use.
        return time.time_ns() - 2_000_000_000

    def _reopen(self) -> None:
        self._database.close()
        self._database, self._prefix = files.open_database(self._objects.base)

    def _move_to(self, database: sqlite3.Connection) -> None:
        self._database.close()
        self._database, self._prefix = database, None

    def _changed_folders(self, database: sqlite3.Connection) -> dict[str, int | None]:
        known = dict(database.execute("SELECT name, mtime FROM folders"))
        now = self._objects.folder_times(OPS) | self._objects.folder_times(CONTENT)
        if now == known:
            return {}
        return {name: now.get(name) for name in now.keys() | known.keys() if now.get(name) != known.get(name)}

    def _update(self, database: sqlite3.Connection) -> None:
        from memfs.store.cache.update import Update

        update = Update(database, self._objects, self.now())
        update.run(self._changed_folders(database))
        if update.erasure_arrived:
            self._remove_other_files()

    def _remove_other_files(self) -> None:
        if self._prefix:
            with suppress(OSError):
                files.remove_strays(self._prefix)
