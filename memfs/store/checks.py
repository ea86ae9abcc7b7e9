"""The cached results of checking memories against the code. Each goes when its memory changes."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from memfs.model.memory import Memory
from memfs.store.cache.schema import unpack, unpack_all
from memfs.store.query import EACH, Query, as_json
from memfs.store.store import Store


class Check(NamedTuple):
    memory: Memory
    record: bytes
    labels: Collection[tuple[str, str]]


def read(store: Store, ids: Iterable[str]) -> dict[str, bytes]:
    sql = f"SELECT id, record FROM memories JOIN checks USING (row) WHERE id IN {EACH} AND record NOT NULL"
    return dict(store.sql(sql, (as_json(ids),)))


def unchecked(store: Store, query: Query) -> list[Memory]:
    waiting, parameters = _waiting(query)
    sql = f"SELECT record FROM ({waiting}) CROSS JOIN records USING (row)"
    return unpack_all([record for (record,) in store.sql(sql, parameters)])


def has_more_unchecked(store: Store, query: Query, count: int) -> bool:
    waiting, parameters = _waiting(query)
    return bool(store.sql(f"{waiting} LIMIT 1 OFFSET ?", (*parameters, count)))


def _waiting(query: Query) -> tuple[str, Sequence[object]]:
    """Make the SQL for the rows that match a query and have no check. It starts from the fewer of the two."""
    condition, parameters = query.condition()
    tables = "checks CROSS JOIN memories" if query.ids is None else "memories CROSS JOIN checks"
    return f"SELECT row FROM {tables} USING (row) WHERE checks.record IS NULL AND {condition}", parameters


def write(store: Store, checks: Sequence[Check], label_names: Sequence[str]) -> None:
    """Keep these results, and replace their memories' labels of these names."""

    def work(database: sqlite3.Connection) -> None:
        execute = database.execute
        for memory, record, labels in checks:
            find = "SELECT row, record FROM memories JOIN records USING (row) WHERE id = ?"
            row, now = execute(find, (memory.id,)).fetchone() or (None, b"")
            # The check ran outside this transaction, so the memory may have changed since, or been erased.
            if row is not None and unpack(now).content == memory.content:
                execute("REPLACE INTO checks VALUES (?, ?)", (row, record))
                execute(f"DELETE FROM labels WHERE row = ? AND +name IN {EACH}", (row, as_json(label_names)))
                database.executemany("INSERT INTO labels VALUES (?, ?, ?)", [(*each, row) for each in labels])

    if checks:
        store.cache.write(work)
