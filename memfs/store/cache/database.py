"""Opening the cache file so that no copy from elsewhere is ever believed."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from json import JSONDecodeError

from memfs.errors import MemfsError
from memfs.model.ids import short_digest
from memfs.store.cache.schema import ERASURE_PENDING_CACHE, SCHEMA, VERSION
from memfs.system.files import create_file, entries, inside, remove_file

_BUSY_SECONDS = 600
_ANCHOR = "anchor"
_IGNORE = ".gitignore"
# Follows the prefix in the name of an overlay's file.
OVERLAY = ".overlay-"


def cache_prefix(base: str) -> str:
    """The start of the path of each of this checkout's cache files.

    It depends on inodes and an mtime, which a commit cannot set, so a committed file is never opened.
    """
    folder = inside(base, "cache")
    anchor = f"{folder}/{_ANCHOR}"
    if not os.path.lexists(anchor):
        with suppress(FileExistsError):
            os.mkdir(folder)
        # A branch from before `init` has no .sibyl/.gitignore to keep the cache out of a commit.
        with suppress(FileExistsError):
            create_file(f"{folder}/{_IGNORE}", b"*\n")
        # Left empty: a second write would move its mtime under a process that started beside this one.
        with suppress(FileExistsError):
            create_file(anchor, b"")
    seen = os.lstat(anchor)
    binding = short_digest(f"{VERSION} {os.lstat(base).st_ino} {seen.st_ino} {seen.st_mtime_ns}")
    return f"{folder}/{binding[:16]}"


def open_database(base: str) -> tuple[sqlite3.Connection, str | None]:
    """The store's cache and its path prefix; in memory, with no prefix, where there can be no file."""
    try:
        prefix = cache_prefix(base)
        with discard_if_corrupt(prefix):
            return _open_file(prefix), prefix
        return _open_file(prefix), prefix
    except (OSError, MemfsError, sqlite3.DatabaseError):
        return in_memory(), None


def is_current(base: str, prefix: str) -> bool:
    with suppress(OSError, MemfsError):
        return os.path.exists(f"{prefix}.sqlite") and cache_prefix(base) == prefix
    return False


def in_memory(copy_of: sqlite3.Connection | None = None) -> sqlite3.Connection:
    database = connect(":memory:")
    if copy_of:
        copy_of.backup(database)
    else:
        database.executescript(SCHEMA)
    return database


def is_corrupt(error: sqlite3.DatabaseError) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: sqlite3.DatabaseError) -> bool:
    codes = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    return _primary_code(error) in codes


def discard(prefix: str) -> None:
    for suffix in (".sqlite", ".sqlite-journal"):
        remove_file(prefix + suffix)


@contextmanager
def discard_if_corrupt(prefix: str) -> Iterator[None]:
    """If the block finds the database corrupt, remove its file and go on after the block."""
    try:
        yield
    except (sqlite3.DatabaseError, JSONDecodeError) as error:
        if isinstance(error, sqlite3.DatabaseError) and not is_corrupt(error):
            raise
        discard(prefix)


def disk_time(prefix: str) -> int:
    """Now, by the clock and to the precision that the disk gives to mtimes."""
    folder = os.path.dirname(prefix)
    os.utime(folder)
    return os.stat(folder).st_mtime_ns


def remove_strays(prefix: str) -> None:
    """Remove overlays, and the caches of other versions or checkouts, which may hold erased text."""
    remove_overlays(prefix)
    for entry in entries(os.path.dirname(prefix)):
        ours = entry.name in (_ANCHOR, _IGNORE) or entry.path.startswith(prefix)
        if not ours and not entry.is_dir(follow_symlinks=False):
            remove_file(entry.path)


def remove_overlays(prefix: str) -> None:
    for entry in entries(os.path.dirname(prefix)):
        if entry.path.startswith(prefix + OVERLAY):
            remove_file(entry.path)


def rewrite(database: sqlite3.Connection) -> None:
    """Vacuum the file: `secure_delete` misses the copy that a row leaves when it moves between pages."""
    try:
        # The copy that VACUUM works on is as large as the cache.
        database.executescript("PRAGMA temp_store = FILE; VACUUM;")
        database.execute("DELETE FROM memos WHERE key = ?", (ERASURE_PENDING_CACHE,))
    except sqlite3.DatabaseError as error:
        # The memo stays, for the next command that can write.
        if not is_unwritable(error):
            raise
    finally:
        database.execute("PRAGMA temp_store = MEMORY")


def keep_pages(database: sqlite3.Connection, *, writing: bool) -> None:
    """Size the page cache: a bulk write comes back to every index page, and a read sees each once.

    Fresh memory for a page costs a read more than fetching one again does.
    """
    database.execute(f"PRAGMA cache_size = {-64_000 if writing else -512}")


def _primary_code(error: sqlite3.DatabaseError) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def connect(path: str) -> sqlite3.Connection:
    """Open a database in which deleted text does not linger in free pages."""
    database = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    # The journal stays the default kind: unlike a WAL, it suits a read-only checkout and keeps no old pages.
    database.executescript(
        "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;"
    )
    keep_pages(database, writing=False)
    return database


def _open_file(prefix: str) -> sqlite3.Connection:
    database = connect(f"{prefix}.sqlite")
    try:
        if database.execute("PRAGMA user_version").fetchone()[0] != VERSION:
            remove_strays(prefix)
            # Larger pages than the default halve the time of the vacuum that an erasure needs.
            database.execute("PRAGMA page_size = 16384")
            database.executescript(f"BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;")
    except BaseException:
        database.close()
        raise
    return database
