"""Questions about where a store's imported memories came from."""

from collections.abc import Iterable, Set
from typing import Any

from memfs.model.memory import Memory
from memfs.model.revision import MEMORY
from memfs.store.query import EACH, Query, as_json
from memfs.store.store import Store


def has_origins(store: Store) -> bool:
    return bool(store.sql("SELECT 1 FROM labels WHERE name = 'source' LIMIT 1"))


def ids_by_origin(store: Store, origins: Iterable[str] | None) -> dict[str, str]:
    """Map these origins, or all, to their memories. One imported again after an erasure wins."""
    return _by_origin(store, "id", origins)


def states_by_origin(store: Store, origins: Iterable[str]) -> dict[str, str | None]:
    """Map origins to the states of their sources that their memories took in, as JSON. None if erased."""
    states = f"json_extract(CAST(record AS TEXT), '$[{Memory._fields.index('links')}].imported')"
    return _by_origin(store, f"iif(erased, NULL, coalesce({states}, ''))", origins)


def _by_origin(store: Store, column: str, origins: Iterable[str] | None) -> dict[str, Any]:
    # Of two rows with one origin, the later one counts.
    sql = f"""
        SELECT value, {column} FROM labels CROSS JOIN memories USING (row) LEFT JOIN records USING (row)
        WHERE name = 'source' {"" if origins is None else f"AND value IN {EACH}"} ORDER BY erased DESC, id
    """
    return dict(store.sql(sql, () if origins is None else (as_json(origins),)))


def one_from_each_root(store: Store) -> list[Memory]:
    """Find, for each file or folder that was imported, the memory from it that changed last."""
    sql = "SELECT id, max(row) FROM labels NATURAL JOIN memories WHERE name='root' AND kind=? GROUP BY value"
    return store.find(Query(ids=[id_ for id_, _ in store.sql(sql, (MEMORY,))]))


def vanished_from(store: Store, roots: Iterable[str], present: Set[str]) -> list[Memory]:
    """Find the memories from these roots, or from below them, whose origin is not among the `present`."""
    sql = """
        SELECT id, group_concat(origin.value) FROM labels AS root CROSS JOIN memories USING (row)
        LEFT JOIN labels AS origin INDEXED BY labels_by_row
            ON origin.row = root.row AND origin.name = 'source'
        WHERE root.name = 'root' AND root.value >= ? AND root.value < ? AND (root.value = ? OR root.value > ?)
        GROUP BY root.row
    """
    ids = [
        id_
        for root in set(roots)
        for id_, origins in store.sql(sql, (root, f"{root}0", root, f"{root}/"))
        if present.isdisjoint((origins or "").split(","))
    ]
    return store.find(Query(ids=ids, kinds=[MEMORY]))
