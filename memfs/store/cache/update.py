"""Bringing the cache up to date with the objects, reading only those that changed."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import orjson

from memfs.model.content import Content, can_be_followed
from memfs.model.globs import literal_start
from memfs.model.heads import fold, in_effect, namings
from memfs.model.memory import Memory
from memfs.model.revision import OPEN, Recorded, record
from memfs.model.task import as_task
from memfs.model.text import fingerprint
from memfs.model.times import instant
from memfs.model.vocabulary import TASK
from memfs.store.cache import fulltext
from memfs.store.cache.schema import (
    ERASURE_PENDING_CACHE,
    ERASURE_PENDING_PRIVATE,
    ERASURE_PENDING_PROJECT,
    FOLLOWED_CHANGES,
    FOLLOWED_STATE,
    pack,
)
from memfs.store.objects import CONTENT, OPS, Damage, Objects

_HELD_REVISIONS = 150_000
_BATCH = 2000
# A merge can bring a proposal or a copy of a memory that was erased on this side.
_COPY_OF_ERASED = """
    SELECT 1 FROM labels JOIN memories USING (row)
    WHERE name IN ('target', 'changes', 'derived_from')
    AND value IN (SELECT id FROM memories WHERE erased) AND NOT erased
"""


class _Rows(NamedTuple):
    memory: tuple[object, ...]
    record: tuple[int, bytes]
    labels: list[tuple[str, str, int]]


def read_history(database: sqlite3.Connection, memory: str) -> list[Recorded]:
    sql = "SELECT revision, time, dependent, naming FROM revisions WHERE memory = ? AND revision NOT NULL"
    rows = database.execute(sql, (memory,))
    return in_effect([record(orjson.loads(revision), *facts) for revision, *facts in rows])


class Update:
    """One pass over the folders that changed, inside the caller's transaction."""

    def __init__(self, database: sqlite3.Connection, objects: Objects, now: int) -> None:
        self.database = database
        self.objects = objects
        self.now = now
        self.touched: set[str] = set()
        self.derived: set[str] = set()
        # The owner of each content object that deriving has read, or None if it could not be used.
        self.owners: dict[str, str | None] = {}
        # With nothing cached, every revision passes through here and need not be read back.
        self.from_nothing = database.execute("SELECT 1 FROM objects LIMIT 1").fetchone() is None
        self.histories: dict[str, list[Recorded]] | None = defaultdict(list) if self.from_nothing else None
        self.room = _HELD_REVISIONS
        self.erasure_arrived = False
        # What was erased before this pass has had its vacuum, though scrubbing its text touches it again.
        self.already_erased = {id_ for (id_,) in database.execute("SELECT id FROM memories WHERE erased")}
        self.must_vacuum = False
        self.imports_changed = False

    def run(self, changed: dict[str, int | None]) -> None:
        """`changed` has each changed folder's mtime, or None for one that is gone."""
        # Operations first: whatever one names was in place before it, even with a writer at work.
        # Deriving then reads the texts in use, so that the pass over content need not read them again.
        for kind in (OPS, CONTENT):
            self._folders(kind, changed)
            self._derive_touched()
        if self.derived:
            self.database.execute("DELETE FROM memos WHERE volatile")
            self.erasure_arrived |= self.database.execute(_COPY_OF_ERASED).fetchone() is not None
        if self.erasure_arrived or self.imports_changed:
            self.database.execute("DELETE FROM memos WHERE key IN (?, ?)", (FOLLOWED_STATE, FOLLOWED_CHANGES))
        if self.erasure_arrived:
            fulltext.merge(self.database)
            memos = [(ERASURE_PENDING_PRIVATE,), (ERASURE_PENDING_PROJECT,)]
            if self.must_vacuum and not self.from_nothing:
                memos.append((ERASURE_PENDING_CACHE,))
            self.database.executemany("REPLACE INTO memos VALUES (?, CAST('true' AS BLOB), 0)", memos)

    def replace_overlay(self, objects: Sequence[tuple[str, str, bytes]]) -> None:
        """Put these objects, each a name, a kind and its bytes, in place of the overlay's."""
        execute, operations = self.database.execute, "SELECT name FROM overlay WHERE kind = ?"
        for (name,) in execute(operations, (OPS,)).fetchall():
            self._forget(OPS, name)
        execute("DELETE FROM overlay")
        self.database.executemany("REPLACE INTO overlay VALUES (?, ?, ?)", objects)
        for (name,) in execute(operations, (OPS,)).fetchall():
            self._add_operation(name)
        self._derive_touched()
        execute("DELETE FROM memos WHERE volatile")

    def _folders(self, kind: str, changed: dict[str, int | None]) -> None:
        for folder in self.objects.track(sorted(f for f in changed if f.startswith(kind)), "Indexing"):
            mtime = changed[folder]
            self._folder(kind, folder.partition("/")[2], present=mtime is not None)
            if mtime is None:
                self.database.execute("DELETE FROM folders WHERE name = ?", (folder,))
            else:
                # One as young as this pass could change again and keep its mtime.
                trusted = mtime if mtime < self.now else -1
                self.database.execute("REPLACE INTO folders VALUES (?, ?)", (folder, trusted))

    def _folder(self, kind: str, fan_out: str, *, present: bool) -> None:
        query = "SELECT name, signature, problem FROM objects WHERE kind = ? AND name BETWEEN ? AND ?"
        known = {name: rest for name, *rest in self.database.execute(query, (kind, fan_out, fan_out + "g"))}
        added, restamped = [], []
        for name, entry in self.objects.files(kind, fan_out) if present else ():
            try:
                seen = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            signature = f"{seen.st_size} {seen.st_mtime_ns}"
            trusted = signature if seen.st_mtime_ns < self.now else ""
            if before := known.pop(name, None):
                if before[0] == signature:
                    continue
                if before[1] == self.objects.problem(kind, name):
                    restamped.append((trusted, kind, name))
                    continue
                self._forget(kind, name)
            owner, problem = self._add_operation(name) if kind == OPS else self._add_content(name)
            added.append((kind, name, trusted, owner, problem))
        for name in known:
            self._forget(kind, name)
        self.database.executemany("INSERT INTO objects VALUES (?, ?, ?, ?, ?)", added)
        self.database.executemany("UPDATE objects SET signature = ? WHERE kind = ? AND name = ?", restamped)

    def _forget(self, kind: str, name: str) -> None:
        execute = self.database.execute
        execute("DELETE FROM objects WHERE kind = ? AND name = ?", (kind, name))
        if kind == CONTENT:
            self._touch_users_of(name)
            return
        of_operation = "FROM revisions WHERE operation = (SELECT rowid FROM operations WHERE name = ?)"
        self._touch(execute(f"SELECT memory {of_operation} AND revision NOT NULL", (name,)))
        anchoring = f"""SELECT memory {of_operation} AND EXISTS (
            SELECT 1 FROM operations WHERE number = operation AND instr(summary, '"anchors"')
        )"""
        self._touch(execute(anchoring, (name,)))
        execute(f"DELETE {of_operation}", (name,))
        execute("DELETE FROM operations WHERE name = ?", (name,))

    def _touch(self, rows: Iterable[tuple[str]]) -> None:
        self.touched.update(memory for (memory,) in rows)

    def _touch_users_of(self, content: str) -> None:
        query = "SELECT memory FROM revisions WHERE substr(content, 1, 12) = ?"
        self._touch(self.database.execute(query, (content[:12],)))

    def _add_content(self, name: str) -> tuple[str, str]:
        if owner := self.owners.get(name):
            return owner, ""
        content = self.objects.content(name)
        owner, problem = (
            (content.owner, content.problem) if isinstance(content, Damage) else (content.memory, "")
        )
        # A reason or an earlier text changes nothing about a memory that was derived a moment ago.
        if name in self.owners or owner not in self.derived:
            self.touched.add(owner)
        return owner, problem

    def _add_operation(self, name: str) -> tuple[str, str]:
        parsed = self.objects.operation(name)
        if isinstance(parsed, Damage):
            return "", parsed.problem
        operation, recorded = parsed
        time, summary = operation.time, operation.to_bytes(()).decode()
        facts = (operation.action, operation.actor, operation.decision, operation.is_vouched_for)
        row = self.database.execute(
            "INSERT INTO operations VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
            (name, instant(time), *facts, summary),
        ).lastrowid
        insert = "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)"
        self.database.executemany(insert, [(id_, row, time, "", None, 0, "") for id_ in operation.subjects])
        self.database.executemany(
            insert,
            [
                (e.revision.memory, row, time, e.revision.content, e.source, e.dependent, e.naming)
                for e in recorded
            ],
        )
        # A confirmation changes no revision, but its memory must be checked again.
        self.touched.update(operation.anchors)
        for entry in recorded:
            self.touched.add(entry.revision.memory)
            if self.histories is not None:
                self.histories[entry.revision.memory].append(entry.without_source())
        self.room -= len(recorded)
        if self.room < 0:
            self.histories = None
        return "", ""

    def _derive_touched(self) -> None:
        rows: list[_Rows] = []
        number = self.database.execute("SELECT coalesce(max(row), 0) FROM memories").fetchone()[0]
        for id_ in self.objects.track(sorted(self.touched), "Indexing"):
            if id_ in self.derived or not self.from_nothing:
                self._drop(id_)
            self.derived.add(id_)
            held = self.histories
            if history := read_history(self.database, id_) if held is None else in_effect(held.pop(id_, [])):
                number += 1
                rows.append(self._derive(history, number))
            if len(rows) == _BATCH:
                self._insert(rows)
                rows = []
        self._insert(rows)
        self.touched, self.histories = set(), None

    def _derive(self, history: list[Recorded], row: int) -> _Rows:
        texts: dict[str, Content] = {}

        def load(name: str) -> Content | None:
            content = self.objects.content(name)
            if isinstance(content, Damage):
                self.owners[name] = None
                return None
            self.owners[name], texts[name] = content.memory, content
            return content

        memory = fold(history, load)
        self.erasure_arrived |= memory.erased
        self.must_vacuum |= memory.erased and memory.id not in self.already_erased
        self.imports_changed |= "source" in memory.links
        standing = (memory.status, memory.recallable, memory.erased, memory.diverged, memory.instant)
        return _Rows(
            (row, memory.id, memory.kind, memory.type, *standing, not memory.content),
            (row, pack(memory)),
            [(name, value, row) for name, value in _labels(memory, history, texts.get(memory.content))],
        )

    def _insert(self, rows: list[_Rows]) -> None:
        insert = self.database.executemany
        insert("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [each.memory for each in rows])
        insert("INSERT INTO records VALUES (?, ?)", [each.record for each in rows])
        insert("INSERT INTO checks VALUES (?, NULL)", [each.record[:1] for each in rows])
        insert(
            "INSERT OR IGNORE INTO labels VALUES (?, ?, ?)", [label for each in rows for label in each.labels]
        )

    def _drop(self, id_: str) -> None:
        execute = self.database.execute
        for row, indexed in execute("SELECT row, indexed FROM memories WHERE id = ?", (id_,)).fetchall():
            imported = execute("SELECT 1 FROM labels WHERE row = ? AND +name = 'source'", (row,))
            self.imports_changed |= imported.fetchone() is not None
            for table in ("memories", "records", "labels", "checks", "signs"):
                execute(f"DELETE FROM {table} WHERE row = ?", (row,))
            if indexed:
                fulltext.remove(self.database, row)


def _labels(memory: Memory, history: list[Recorded], content: Content | None) -> Iterator[tuple[str, str]]:
    for name, targets in memory.links.items():
        # Nothing is looked up by `imported`, and every imported memory has one.
        yield from ((name, target) for target in targets if name != "imported")
    if memory.proposed:
        yield "target", memory.proposed.target
    if memory.proposed and memory.status != "applied":
        changed = [revision.memory for revision in memory.proposed.revisions if revision.parents]
        yield from (("changes", id_) for id_ in changed)
        if memory.proposed.withholds and memory.status in OPEN:
            yield from (("withholds", id_) for id_ in changed)
    yield from ((naming, str(number)) for naming, number in namings(history).items())
    if len(history) > 1 and any(entry.revision.type == "risk" for entry in history):
        yield "was", "risk"
    if content:
        yield "slug", content.slug
        if memory.withheld:
            yield "withheld", "yes"
        yield "fingerprint", fingerprint(content.title, content.body)
        yield from (("tag", tag.casefold()) for tag in content.tags)
        yield from (("path", path) for path in content.paths)
        yield from (("place", f"{literal_start(path)}\n{path}") for path in content.paths)
        if memory.type == TASK:
            yield "task", as_task(memory, content).status
        if content.expires:
            yield "expires", content.expires
        if "root" in content.source:
            yield "root", content.source["root"]
            if can_be_followed(content.source["root"], content.source.get("format", "")):
                yield "document", content.source["root"]
