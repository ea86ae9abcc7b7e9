"""One store, of any scope, and the questions that it answers from its cache."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from memfs.errors import MemfsError
from memfs.model.content import Content, is_around
from memfs.model.memory import Memory
from memfs.model.operation import BRANCH_NOTES, NAME_TAKEN, read_operation
from memfs.model.revision import Recorded
from memfs.store.cache.cache import Cache
from memfs.store.cache.schema import unpack_all, unpack_outline
from memfs.store.objects import CONTENT, ERASED, Damage, Objects, object_path
from memfs.store.query import EACH, EVERYTHING, PINS, RECALLABLE, Order, Query, as_json
from memfs.system.progress import Track, silent

if TYPE_CHECKING:
    from memfs.store.overlay import Overlay

PRIVATE = "private"
PROJECT = "project"
_Result = TypeVar("_Result")


class ContentLost(MemfsError):
    """Text that the cache knew is gone. The cache has been put right, so a second try will not see it."""

    def __init__(self, memory: str) -> None:
        message = f"The text of {memory} is missing or damaged."
        super().__init__("content_missing", message, "Run `memfs verify` to see how to restore it.")


def retry_on_missing_content(work: Callable[[], _Result]) -> _Result:
    """Run the work until it meets no lost text. Each failure puts the cache right about one memory."""
    lost = set()
    while True:
        try:
            return work()
        except ContentLost as error:
            if error.message in lost:
                raise
            lost.add(error.message)


class Store:
    """All of one store, whoever asks. One that does not exist answers as an empty one."""

    def __init__(self, base: str, scope: str, key: str = "", track: Track = silent) -> None:
        self.base = base
        self.scope = scope
        # Which team or organisation; empty for the other scopes.
        self.key = key
        self.objects = self._recorded = Objects(base, track)
        # While it is set, every answer includes what followed files say and the store has yet to record.
        self.overlay: Overlay | None = None
        self._fresh = False

    @property
    def label(self) -> str:
        """The scope that names this store alone, such as "team:platform"."""
        return f"{self.scope}:{self.key}" if self.key else self.scope

    def exists(self) -> bool:
        return os.path.isdir(self.base)

    def expire(self) -> None:
        """Look at the disk again before the next answer."""
        self._fresh = False

    def use_overlay(self, overlay: "Overlay | None") -> None:
        self.overlay, self.objects = overlay, overlay.objects if overlay else self._recorded
        self.expire()

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self._recorded)

    @property
    def is_large_and_uncached(self) -> bool:
        """Whether its first answer will take long, as in a fresh clone. It builds nothing."""
        # That answer meets any error again, and reports it.
        with suppress(OSError):
            is_uncached = self.exists() and not self._cache.query("SELECT 1 FROM folders LIMIT 1")
            return is_uncached and self._recorded.are_many()
        return False

    @property
    def cache(self) -> Cache:
        cache = self.overlay or self._cache
        if not self._fresh:
            cache.refresh()
            self._fresh = True
        return cache

    def sql(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Run a statement on the cache. Only this package and full-text ranking know its tables."""
        return self.cache.query(statement, parameters) if self._fresh or self.exists() else []

    def find(self, query: Query, order: Order = Order.BY_ID, limit: int = 0) -> list[Memory]:
        """Find records. A limit of 0 is no limit."""
        return unpack_all(self._records(query, order, limit))

    def _records(self, query: Query, order: Order, limit: int) -> list[bytes]:
        condition, parameters = query.condition()
        # The plus keeps SQLite from walking every id in order where a label leads to a few.
        by = "+id" if order is Order.BY_ID else order.value
        chosen = f"SELECT row FROM memories WHERE {condition} ORDER BY {by} LIMIT ?"
        sql = f"SELECT record FROM ({chosen}) CROSS JOIN records USING (row)"
        return [record for (record,) in self.sql(sql, (*parameters, limit or -1))]

    def count(self, query: Query = EVERYTHING) -> int:
        return sum(count for (count,) in self._select("count(*)", query))

    def ids(self, query: Query) -> set[str]:
        return {id_ for (id_,) in self._select("id", query)}

    def count_by_type(self, query: Query) -> dict[str, int]:
        return dict(self._select("type, count(*)", query, "GROUP BY type"))

    def count_by_status(self, query: Query) -> dict[str, int]:
        """Count by status, with "erased", and "withheld" for what is active but not recallable."""
        status = "iif(erased, 'erased', iif(status = 'active' AND NOT recallable, 'withheld', status))"
        condition, parameters = query.condition()
        # SQLite would go through the index of kinds, which takes seven times as long.
        sql = f"SELECT {status}, count(*) FROM memories NOT INDEXED WHERE {condition} GROUP BY 1"
        return dict(self.sql(sql, parameters))

    def _select(self, columns: str, query: Query, grouping: str = "") -> list[Any]:
        condition, parameters = query.condition()
        return self.sql(f"SELECT {columns} FROM memories WHERE {condition} {grouping}", parameters)

    def get(self, id_: str) -> Memory | None:
        found = self.sql("SELECT record FROM memories JOIN records USING (row) WHERE id = ?", (id_,))
        return unpack_all(found[0])[0] if found else None

    def get_many(self, ids: Iterable[str]) -> dict[str, Memory]:
        return {memory.id: memory for memory in self.find(Query(ids=[*ids]))}

    def labelled(self, name: str, *values: str) -> list[Memory]:
        """Find records by slug, fingerprint, tag, path or link; see the `labels` table."""
        return self.find(Query(labels={name: values}))

    def label_values(self, name: str, start: str = "", stop: str = "\U0010ffff") -> list[str]:
        """List the values that a label has, from `start` up to but not including `stop`."""
        # From one value to the next: DISTINCT would visit every memory that has the label.
        sql = """
            WITH RECURSIVE found (value) AS (
                SELECT min(value) FROM labels WHERE name = ? AND value >= ?
                UNION ALL SELECT (SELECT min(value) FROM labels WHERE name = ? AND value > found.value)
                FROM found WHERE value < ?
            ) SELECT value FROM found WHERE value < ?
        """
        return [value for (value,) in self.sql(sql, (name, start, name, stop, stop))]

    def labels_of(self, name: str, query: Query) -> list[tuple[str, str]]:
        """Pair the id of each matching record with each value that it has for a label."""
        condition, parameters = query.condition()
        sql = f"SELECT id, value FROM labels CROSS JOIN memories USING (row) WHERE name = ? AND {condition}"
        return self.sql(sql, (name, *parameters))

    def named_with_id(self) -> set[str]:
        """Find the memories whose notes have part of their id in their names."""
        return self.ids(Query(labels={BRANCH_NOTES: None})) | self.ids(Query(labels={NAME_TAKEN: None}))

    def branch_notes(self) -> dict[str, int]:
        """Find the memories for which a branch made a note, each with the last revision for which one did."""
        return {id_: int(number) for id_, number in self.labels_of(BRANCH_NOTES, EVERYTHING)}

    def repeated_texts(self) -> list[list[str]]:
        """Group the recallable memories that have one title and body, where a branch wrote any of them."""
        sql = """
            SELECT group_concat(id) FROM labels CROSS JOIN memories USING (row)
            WHERE name = 'fingerprint' AND recallable AND value IN (
                SELECT value FROM labels WHERE name = 'fingerprint' GROUP BY value HAVING count(*) > 1
            )
            GROUP BY value
            HAVING count(*) > 1 AND max(row IN (SELECT row FROM labels WHERE name = ?))
        """
        return [ids.split(",") for (ids,) in self.sql(sql, (BRANCH_NOTES,))]

    def recallable_counts(self) -> dict[str, int]:
        return self.count_by_type(RECALLABLE)

    def newest(self, type_: str, limit: int) -> list[Memory]:
        return self.find(Query(types=[type_], recallable=True), Order.NEWEST, limit) if limit else []

    def outlines(self, type_: str, limit: int) -> list[Memory]:
        """The newest, with only what a note's name and a page's line are made of."""
        records = self._records(Query(types=[type_], recallable=True), Order.NEWEST, limit) if limit else []
        return [*map(unpack_outline, records)]

    def pinned(self) -> list[Memory]:
        return self.find(PINS, Order.NEWEST)

    def imported_around(self, *places: str) -> set[str]:
        """Find the memories whose source could hold one of these files or folders, or lie in it."""
        roots = [root for root in self.label_values("root") if any(is_around(root, at) for at in places)]
        return self.ids(Query(labels={"root": roots}))

    def overruled_texts(self) -> list[tuple[str, str]]:
        """Find the copies that were retracted or revised here, as their source's id and fingerprint.

        One that is out of recall only because of its source does not count.
        """
        sql = """
            SELECT source.value, shared.value FROM labels AS shared CROSS JOIN memories USING (row)
            CROSS JOIN labels AS source INDEXED BY labels_by_row USING (row)
            WHERE shared.name = 'shared_text' AND source.name = 'derived_from' AND kind = 'memory'
            AND NOT (recallable AND EXISTS (
                SELECT 1 FROM labels AS own
                WHERE own.name = 'fingerprint' AND own.value = shared.value AND own.row = shared.row
            ))
            AND NOT EXISTS (
                SELECT 1 FROM labels AS other INDEXED BY labels_by_row
                WHERE other.row = shared.row AND other.name IN ('stale_from', 'blocked_by')
            )
        """
        return self.sql(sql)

    def erased_ids(self) -> set[str]:
        return self.ids(Query(erased=True))

    def history(self, id_: str) -> list[Recorded]:
        from memfs.store.cache.update import read_history

        return self.cache.read(lambda database: read_history(database, id_))

    def first_seen(self, id_: str) -> str:
        return str(self.sql("SELECT min(time) FROM revisions WHERE memory = ?", (id_,))[0][0])

    def text(self, memory: Memory) -> Content:
        """Read a memory's text, checked against its hash. For planning: what is shown comes from a `View`."""
        if not memory.content:
            return Content(memory.id)
        content = self.objects.content(memory.content)
        if isinstance(content, Damage):
            self.cache.distrust(CONTENT, memory.content)
            raise ContentLost(memory.id)
        return content

    def text_named(self, name: str) -> Content | None:
        content = self.objects.content(name) if name else None
        return None if isinstance(content, Damage) else content

    def objects_of(self, ids: Iterable[str]) -> list[str]:
        """The names of all content objects that belong to these memories."""
        sql = f"SELECT name FROM objects WHERE owner IN {EACH}"
        return [name for (name,) in self.sql(sql, (as_json(ids),))]

    def damaged(self) -> list[str]:
        sql = "SELECT kind, name FROM objects WHERE problem != '' AND problem != ?"
        return sorted(object_path(kind, name) for kind, name in self.sql(sql, (ERASED.problem,)))

    def unscrubbed(self) -> list[str]:
        """Content objects of erased memories that are not the stub, named by an operation or not."""
        erased = "SELECT id FROM memories WHERE erased"
        # A damaged object may not say whose it is, but a revision that names it does.
        named = f"SELECT content FROM revisions WHERE memory IN ({erased})"
        sql = f"""
            SELECT name FROM objects WHERE owner IN ({erased}) UNION
            SELECT name FROM objects WHERE problem != '' AND problem != ? AND owner = '' AND name IN ({named})
        """
        names = {name for (name,) in self.sql(sql, (ERASED.problem,))}
        touching = f"SELECT operation FROM revisions WHERE memory IN ({erased})"
        sql = (
            f"""SELECT summary FROM operations WHERE rowid IN ({touching}) AND instr(summary, '"reasons"')"""
        )
        gone = self.erased_ids()
        reasons = [read_operation(summary.encode())[0].erased_reasons(gone) for (summary,) in self.sql(sql)]
        # An operation may name anything as a reason, but only an object with no title is one.
        shared = {
            name for each in reasons for name in each if (text := self.text_named(name)) and not text.title
        }
        return sorted(names | shared)


class Found(NamedTuple):
    """A record, and the store that holds it."""

    store: Store
    memory: Memory
