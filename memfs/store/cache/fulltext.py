"""The full-text index and its statistics, which change together in the caller's transaction.

Recall decides what the terms of a text are. Here a text is its terms, with a space on each side of each.
"""

import sqlite3
from binascii import crc32
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memfs.model.encoding import dumps

# Keys of `frequencies` that no term can have.
_TEXTS, _CHARS = -1, -2


class Statistics(NamedTuple):
    texts: int
    chars: int
    # How many texts hold each term.
    holding: dict[str, int]


def add(database: sqlite3.Connection, texts: Sequence[tuple[int, str, str]]) -> None:
    """Each text is a row of `memories`, a title and a body."""
    database.executemany("INSERT INTO fulltext (rowid, title, body) VALUES (?, ?, ?)", texts)
    upsert = (
        "INSERT INTO frequencies VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET count = count + excluded.count"
    )
    database.executemany(upsert, _counts([title + body for _, title, body in texts]))


def remove(database: sqlite3.Connection, row: int) -> None:
    if found := database.execute("SELECT title || body FROM fulltext WHERE rowid = ?", (row,)).fetchone():
        counts = _counts(found)
        database.executemany("DELETE FROM frequencies WHERE key = ? AND count <= ?", counts)
        database.executemany(
            "UPDATE frequencies SET count = count - ? WHERE key = ?", [c[::-1] for c in counts]
        )
        database.execute("DELETE FROM fulltext WHERE rowid = ?", (row,))


def clear(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM fulltext")
    database.execute("DELETE FROM frequencies")
    database.execute("UPDATE memories SET indexed = 0")


def merge(database: sqlite3.Connection) -> None:
    """FTS5 keeps deleted words in old segments until they are merged, and reads one segment fastest."""
    database.execute("INSERT INTO fulltext (fulltext) VALUES ('optimize')")


def statistics(database: sqlite3.Connection, terms: Collection[str]) -> Statistics:
    keys = {term: _key(term) for term in terms}
    sql = "SELECT key, count FROM frequencies WHERE key IN (SELECT value FROM json_each(?))"
    counts = dict(database.execute(sql, (dumps([_TEXTS, _CHARS, *keys.values()]),)))
    holding = {term: counts.get(key, 0) for term, key in keys.items()}
    return Statistics(counts.get(_TEXTS, 0), counts.get(_CHARS, 0), holding)


def _key(term: str) -> int:
    return crc32(term.encode())


def _counts(texts: Sequence[str]) -> list[tuple[int, int]]:
    holding: Counter[str] = Counter()
    for text in texts:
        holding.update(set(text.split()))
    totals = [(_TEXTS, len(texts)), (_CHARS, sum(map(len, texts)))]
    return sorted([*totals, *((_key(term), count) for term, count in holding.items())])
