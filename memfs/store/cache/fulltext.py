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
_TEXTS, _CHARS, _UNCOUNTED = -1, -2, -3
_ADD_COUNT = (
    "INSERT INTO frequencies VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET count = count + excluded.count"
)


class Statistics(NamedTuple):
    texts: int
    chars: int
    # How many texts hold each term.
    holding: dict[str, int]


def add(database: sqlite3.Connection, texts: Sequence[tuple[int, str, str]], *, in_bulk: bool) -> None:
    """Each text is a row of `memories`, a title and a body. Those `in_bulk` leave their terms to `settle`."""
    database.executemany("INSERT INTO fulltext (rowid, title, body) VALUES (?, ?, ?)", texts)
    joined = [title + body for _, title, body in texts]
    database.executemany(_ADD_COUNT, [*_totals(joined), (_UNCOUNTED, 1)] if in_bulk else _counts(joined))


def is_settled(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM frequencies WHERE key = ?", (_UNCOUNTED,)).fetchone()


def settle(database: sqlite3.Connection) -> None:
    """Merge the index and count all its terms, which after many new texts beats counting in each."""
    merge(database)
    database.execute("CREATE VIRTUAL TABLE IF NOT EXISTS temp.terms USING fts5vocab(main, fulltext, row)")
    database.execute("DELETE FROM frequencies WHERE key NOT IN (?, ?)", (_TEXTS, _CHARS))
    counts = [(_key(term), count) for term, count in database.execute("SELECT term, doc FROM temp.terms")]
    database.executemany(_ADD_COUNT, sorted(counts))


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
    return sorted([*_totals(texts), *((_key(term), count) for term, count in holding.items())])


def _totals(texts: Sequence[str]) -> list[tuple[int, int]]:
    return [(_TEXTS, len(texts)), (_CHARS, sum(map(len, texts)))]
