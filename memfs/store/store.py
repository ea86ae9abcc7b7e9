"""One store, of any scope, and the questions that it answers from its cache."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from memfs.errors import MemfsError
from memfs.model.content import Content, is_around
from memfs.model.encoding import dumps
from memfs.model.memory import Memory
from memfs.model.operation import read_operation
from memfs.model.revision import MEMORY, OPEN, PROPOSAL, Recorded
from memfs.model.vocabulary import TASK
from memfs.store.cache.cache import Cache
from memfs.store.cache.schema import unpack_all, unpack_outline
from memfs.store.objects import CONTENT, ERASED, Damage, Objects, object_path
from memfs.system.progress import Track, silent

PRIVATE = "private"
PROJECT = "project"
# A list in SQL, whose one parameter comes from `as_json`.
EACH = "(SELECT value FROM json_each(?))"
OPEN_PROPOSALS = f"kind = '{PROPOSAL}' AND status IN {OPEN} AND NOT erased"
_NEWEST = "recallable AND type = ? ORDER BY instant DESC, id LIMIT ?"

_Result = TypeVar("_Result")


class Filter(NamedTuple):
    types: Sequence[str] = ()
    # A memory must have all of them.
    tags: Sequence[str] = ()
    statuses: Sequence[str] = ()
    recallable_only: bool = True
    kind: str = MEMORY
    with_tasks: bool = True
    task_statuses: Sequence[str] = ()


class Bound(NamedTuple):
    """What an actor may recall, as SQL on the `memories` table."""

    condition: str
    parameters: Sequence[object] = ()


UNBOUNDED = Bound("1")


class ContentLost(MemfsError):
    """Text that the cache knew is gone. The cache has been put right, so a second try will not see it."""

    def __init__(self, memory: str) -> None:
        message = f"The text of {memory} is missing or damaged."
        super().__init__("content_missing", message, "Run `memfs verify` to see how to restore it.")


def despite_lost_text(work: Callable[[], _Result]) -> _Result:
    """Each failure puts the cache right about one memory, which the next try then passes over."""
    lost = set()
    while True:
        try:
            return work()
        except ContentLost as error:
            if error.message in lost:
                raise
            lost.add(error.message)


class Store:
    def __init__(self, base: str, scope: str, key: str = "", track: Track = silent) -> None:
        self.base = base
        self.scope = scope
        # Which team or organisation; empty for the other scopes.
        self.key = key
        self.objects = Objects(base, track)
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

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.objects)

    @property
    def cache(self) -> Cache:
        if not self._fresh:
            self._cache.refresh()
            self._fresh = True
        return self._cache

    def select(self, condition: str, parameters: Sequence[object] = ()) -> list[Memory]:
        """Memories by a condition on the `memories` table, which may end in ORDER BY and LIMIT."""
        return unpack_all(self._records(condition, parameters))

    def _records(self, condition: str, parameters: Sequence[object]) -> list[bytes]:
        sql = f"SELECT record FROM memories JOIN records USING (row) WHERE {condition}"
        return [record for (record,) in self.cache.query(sql, parameters)]

    def count(self, condition: str, parameters: Sequence[object] = ()) -> int:
        return int(self.cache.query(f"SELECT count(*) FROM memories WHERE {condition}", parameters)[0][0])

    def get(self, id_: str) -> Memory | None:
        return next(iter(self.select("id = ?", (id_,))), None)

    def get_many(self, ids: Iterable[str]) -> dict[str, Memory]:
        found = self.select(f"id IN {EACH}", (as_json(ids),))
        return {memory.id: memory for memory in found}

    def labelled(self, name: str, *values: str) -> list[Memory]:
        """Memories by slug, fingerprint, tag, path or link; see the `labels` table."""
        rows = f"SELECT row FROM labels WHERE name = ? AND value IN {EACH}"
        return self.select(f"row IN ({rows}) ORDER BY id", (name, as_json(values)))

    def matching(self, wanted: Filter, limit: int = 0, bound: Bound = UNBOUNDED) -> list[Memory]:
        """Newest first. A limit of 0 is no limit."""
        condition, parameters = condition_for(wanted)
        return self.select(
            f"{condition} AND ({bound.condition}) ORDER BY instant DESC, id LIMIT ?",
            (*parameters, *bound.parameters, limit or -1),
        )

    def recallable_counts(self) -> dict[str, int]:
        return dict(self.cache.query("SELECT type, count(*) FROM memories WHERE recallable GROUP BY type"))

    def newest(self, type_: str, limit: int) -> list[Memory]:
        return self.select(_NEWEST, (type_, limit))

    def outlines(self, type_: str, limit: int) -> list[Memory]:
        """The newest, with only what a note's name and a page's line are made of."""
        return [*map(unpack_outline, self._records(_NEWEST, (type_, limit)))]

    def imported_around(self, place: str) -> set[str]:
        """The memories whose source could hold this file or folder, or lie in it."""
        sql = "SELECT DISTINCT value FROM labels WHERE name = 'root'"
        roots = [root for (root,) in self.cache.query(sql) if is_around(root, place)]
        sql = f"SELECT id FROM labels NATURAL JOIN memories WHERE name = 'root' AND value IN {EACH}"
        return {id_ for (id_,) in self.cache.query(sql, (as_json(roots),))}

    def erased_ids(self) -> set[str]:
        return {id_ for (id_,) in self.cache.query("SELECT id FROM memories WHERE erased")}

    def history(self, id_: str) -> list[Recorded]:
        from memfs.store.cache.update import read_history

        return self.cache.read(lambda database: read_history(database, id_))

    def first_seen(self, id_: str) -> str:
        return str(self.cache.query("SELECT min(time) FROM revisions WHERE memory = ?", (id_,))[0][0])

    def text(self, memory: Memory) -> Content:
        """Always from the object, checked against its hash. A memory with no text gives an empty one."""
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
        return [name for (name,) in self.cache.query(sql, (as_json(ids),))]

    def damaged(self) -> list[str]:
        sql = "SELECT kind, name FROM objects WHERE problem != '' AND problem != ?"
        return sorted(object_path(kind, name) for kind, name in self.cache.query(sql, (ERASED.problem,)))

    def unscrubbed(self) -> list[str]:
        """Content objects of erased memories that are not the stub, named by an operation or not."""
        erased = "SELECT id FROM memories WHERE erased"
        # A damaged object may not say whose it is, but a revision that names it does.
        named = f"SELECT content FROM revisions WHERE memory IN ({erased})"
        sql = f"""
            SELECT name FROM objects WHERE owner IN ({erased}) UNION
            SELECT name FROM objects WHERE problem != '' AND problem != ? AND owner = '' AND name IN ({named})
        """
        names = {name for (name,) in self.cache.query(sql, (ERASED.problem,))}
        touching = f"SELECT operation FROM revisions WHERE memory IN ({erased})"
        sql = (
            f"""SELECT summary FROM operations WHERE rowid IN ({touching}) AND instr(summary, '"reasons"')"""
        )
        gone = self.erased_ids()
        reasons = [
            read_operation(summary.encode())[0].erased_reasons(gone) for (summary,) in self.cache.query(sql)
        ]
        # An operation may name anything as a reason, but only an object with no title is one.
        shared = {
            name for each in reasons for name in each if (text := self.text_named(name)) and not text.title
        }
        return sorted(names | shared)


def as_json(values: Iterable[Any]) -> str:
    """A list as the parameter of `EACH`."""
    return dumps(list(values))


def condition_for(wanted: Filter) -> tuple[str, list[object]]:
    """The filter as SQL on the `memories` table."""
    conditions = ["kind = ?", "recallable" if wanted.recallable_only else "1"]
    parameters: list[object] = [wanted.kind]
    if not wanted.with_tasks:
        conditions.append(f"type != '{TASK}'")
    for column, values in (("type", wanted.types), ("status", wanted.statuses)):
        if values:
            conditions.append(f"{column} IN ({', '.join('?' * len(set(values)))})")
            parameters += set(values)
    if wanted.task_statuses:
        conditions.append(f"row IN (SELECT row FROM labels WHERE name = 'task' AND value IN {EACH})")
        parameters.append(as_json(wanted.task_statuses))
    if tags := {tag.casefold() for tag in wanted.tags}:
        tagged = f"SELECT row FROM labels WHERE name = 'tag' AND value IN {EACH}"
        conditions.append(f"row IN ({tagged} GROUP BY row HAVING count(*) = ?)")
        parameters += [as_json(tags), len(tags)]
    return " AND ".join(conditions), parameters
