"""A second cache: the store, plus the revisions that followed files call for and that it has yet to record.

It starts as a copy of the store's own cache and keeps up with the objects in the same way, so every question
gets its answer by the same code. The extra objects are in its `overlay` table, and nowhere else.
"""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

from memfs.model.ids import digest
from memfs.model.operation import FOLLOW, Operation
from memfs.store.cache import database as files
from memfs.store.cache.cache import Cache
from memfs.store.objects import CONTENT, OPS, Damage, Objects
from memfs.store.store import ContentLost, Store

if TYPE_CHECKING:
    from memfs.model.plan import Plan

# The actor of an overlay's operations. Whoever edited the file is not known.
ACTOR = "process:memfs"


class _OverlaidObjects(Objects):
    def __init__(self, recorded: Objects, query: Callable[[str, Sequence[object]], list[Any]]) -> None:
        super().__init__(recorded.base, recorded.track)
        self._query = query

    def overlaid_names(self, kind: str) -> list[str]:
        return [name for (name,) in self._query("SELECT name FROM overlay WHERE kind = ?", (kind,))]

    def names(self, kind: str) -> list[str]:
        return [*dict.fromkeys([*super().names(kind), *self.overlaid_names(kind)])]

    def _bytes(self, kind: str, name: str) -> bytes:
        try:
            return super()._bytes(kind, name)
        except FileNotFoundError:
            for (data,) in self._query("SELECT data FROM overlay WHERE name = ? AND kind = ?", (name, kind)):
                return bytes(data)
            raise


class Overlay(Cache):
    def __init__(self, recorded: Objects, database: sqlite3.Connection, prefix: str | None) -> None:
        self._objects = self.objects = _OverlaidObjects(recorded, self.query)
        self._database, self._prefix = database, prefix

    @property
    def name(self) -> str:
        """What `open_overlay` finds it by. Empty if it is kept in memory."""
        return self._prefix.rpartition(files.OVERLAY)[2] if self._prefix else ""

    def refresh(self) -> None:
        self._catch_up()

    def replace(self, plans: Sequence["Plan"], time: str) -> None:
        """Make these plans, which have passed the gate, the whole difference from the store."""
        from memfs.store.cache.update import Update

        objects = []
        for plan in plans:
            operation = Operation(time, ACTOR, FOLLOW, details={"reviewed": plan.cause == "reviewed"})
            data = operation.to_bytes([edit.revision for edit in plan.edits])
            objects.append((digest(data), OPS, data))
            objects += [(edit.revision.content, CONTENT, edit.data) for edit in plan.edits if edit.data]
        self.refresh()
        self.write(lambda database: Update(database, self._objects, self.now()).replace_overlay(objects))

    def plans_for(self, ids: Collection[str]) -> Iterator["Plan"]:
        """Plan the recording of what it holds of these memories."""
        from memfs.model.plan import Edit, Plan, edit_with_text

        for name in self.objects.overlaid_names(OPS):
            parsed = self.objects.operation(name)
            if isinstance(parsed, Damage):
                self._reopen()
            operation, recorded = parsed
            edits = []
            for revision in (each.revision for each in recorded if each.revision.memory in ids):
                text = self.objects.content(revision.content)
                edits.append(Edit(revision) if isinstance(text, Damage) else edit_with_text(revision, text))
            if edits:
                yield Plan(FOLLOW, edits, cause="reviewed" if operation.is_vouched_for else "branch")

    def _reopen(self) -> NoReturn:
        """Give up a damaged overlay. The objects alone cannot rebuild it, so the command starts again."""
        if self._prefix:
            files.discard(self._prefix)
        raise ContentLost("a followed file")

    def _remove_other_files(self) -> None:
        """Leave that to the store's own cache, which removes this one too."""


def open_overlay(store: Store, name: str) -> Overlay | None:
    """Open the overlay of this name, unless it is gone or unusable."""
    prefix = f"{store.cache.prefix}{files.OVERLAY}{name}"
    if store.cache.prefix and name and os.path.exists(f"{prefix}.sqlite"):
        with suppress(sqlite3.DatabaseError):
            database = files.connect(f"{prefix}.sqlite")
            if database.execute("SELECT 1 FROM overlay LIMIT 1").fetchone():
                return Overlay(store.objects, database, prefix)
    return None


def new_overlay(store: Store) -> Overlay:
    """Start an empty overlay in place of any other. It is kept in memory where no file can be written."""
    cache = store.cache
    discard_overlays(store)
    if cache.prefix:
        # A name is never used twice, since another process may still have the earlier file open.
        prefix = f"{cache.prefix}{files.OVERLAY}{os.urandom(6).hex()}"
        with suppress(sqlite3.OperationalError):
            database = files.connect(f"{prefix}.sqlite")
            cache.read(lambda recorded: recorded.backup(database))
            return Overlay(store.objects, database, prefix)
    return Overlay(store.objects, cache.read(files.in_memory), None)


def discard_overlays(store: Store) -> None:
    if prefix := store.cache.prefix:
        with suppress(OSError):
            files.remove_overlays(prefix)
