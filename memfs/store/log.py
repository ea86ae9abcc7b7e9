"""Questions about a store's operations."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memfs.model.encoding import Json, decode, loads, object_at
from memfs.model.ids import digest
from memfs.model.operation import CONFIRM, Operation, read_operation
from memfs.store.query import EACH, Condition, Query, as_json
from memfs.store.store import Store

_BY_MEMORY = "FROM revisions CROSS JOIN operations ON operations.rowid = operation"


class LogFilter(NamedTuple):
    """An operation must meet every part that is given."""

    # None stands for any action.
    actions: Collection[str] | None = None
    # With or without its "human:" or "agent:".
    actor: str | None = None
    # It must be about one id of each group.
    about: Sequence[Sequence[str]] = ()
    scope: str | None = None
    decision: str | None = None


class Logged(NamedTuple):
    name: str
    operation: Operation
    # The records that it changes or is about.
    ids: list[str]


def operations(store: Store, wanted: LogFilter, limit: int = 0) -> list[Logged]:
    """Find operations, newest first."""
    conditions = [("1", ()), *_conditions(store, wanted)]
    sql = f"""
        SELECT name, summary, (SELECT json_group_array(memory) FROM revisions WHERE operation = number)
        FROM (
            SELECT * FROM operations WHERE {" AND ".join(text for text, _ in conditions)}
            ORDER BY instant DESC, name DESC LIMIT ?
        )
    """
    rows = store.sql(sql, [*(value for _, values in conditions for value in values), limit or -1])
    return [
        Logged(name, read_operation(summary.encode())[0], sorted(set(loads(ids.encode()))))
        for name, summary, ids in rows
    ]


def allowed(store: Store, action: str, limit: int = 0) -> list[Operation]:
    """Find the operations of one action that were not denied, newest first."""
    return [each.operation for each in operations(store, LogFilter([action], decision="allowed"), limit)]


def _conditions(store: Store, wanted: LogFilter) -> Iterator[Condition]:
    if wanted.actions is not None:
        yield f"action IN {EACH}", [as_json(wanted.actions)]
    if wanted.actor:
        yield "? IN (actor, substr(actor, instr(actor, ':') + 1))", [wanted.actor]
    if wanted.decision:
        yield "decision = ?", [wanted.decision]
    if wanted.scope:
        # A denial is kept in the private store, but belongs to the scope that it was meant for.
        yield "coalesce(json_extract(summary, '$.details.scope'), ?) = ?", [store.scope, wanted.scope]
    for ids in wanted.about:
        yield f"rowid IN (SELECT operation FROM revisions WHERE memory IN {EACH})", [as_json(ids)]


class Making(NamedTuple):
    """An operation that made a revision. Two branches may each have made the same one."""

    operation: str
    actor: str
    action: str
    vouched: bool
    merged: bool


def makings(store: Store, id_: str, *, merged: bool = False) -> dict[str, list[Making]]:
    """Find what made each revision of a record, by the revision's id.

    Pass `merged` once the list of merged operations is up to date. Without it, none counts as merged.
    """
    # An overlay vouches for what merged files say.
    is_merged = "name IN (SELECT name FROM merged) OR (vouched AND name IN (SELECT name FROM overlay))"
    sql = f"""
        SELECT revision, name, actor, action, vouched, ? AND ({is_merged}) {_BY_MEMORY}
        WHERE memory = ? AND revision NOT NULL ORDER BY instant, name
    """
    made = defaultdict(list)
    for revision, *facts in store.sql(sql, (merged, id_)):
        made[digest(revision)].append(Making(*facts))
    return made


def last_confirmation(store: Store, id_: str) -> Making | None:
    """Call it once the list of merged operations is up to date."""
    sql = f"""
        SELECT name, actor, action, vouched, name IN (SELECT name FROM merged) {_BY_MEMORY}
        WHERE memory = ? AND action = ? AND decision = 'allowed' ORDER BY instant DESC, name DESC LIMIT 1
    """
    return next(map(Making._make, store.sql(sql, (id_, CONFIRM))), None)


def unsettled(store: Store, query: Query, *, by_merging: bool) -> list[tuple[str, Making]]:
    """Pair each matching record with each of its operations that is not merged, or else not vouched for."""
    condition, parameters = query.condition()
    sql = f"""
        SELECT memory, name, actor, action, vouched, 0 {_BY_MEMORY}
        WHERE memory IN (SELECT id FROM memories WHERE {condition}) AND revision NOT NULL
        AND {"name NOT IN (SELECT name FROM merged)" if by_merging else "NOT vouched"}
    """
    return [(id_, Making(*facts)) for id_, *facts in store.sql(sql, parameters)]


def made_by(store: Store, query: Query, actor: str) -> list[tuple[str, str]]:
    """Pair each matching record with each operation in which this actor wrote it."""
    condition, parameters = query.condition()
    sql = f"SELECT memory, name {_BY_MEMORY} WHERE memory IN (SELECT id FROM memories WHERE {condition})"
    return store.sql(f"{sql} AND revision NOT NULL AND actor = ?", (*parameters, actor))


def subjects_of(store: Store, action: str) -> set[str]:
    """Find the records that any allowed operation of this action was about."""
    chosen = "SELECT rowid FROM operations WHERE action = ? AND decision = 'allowed'"
    return {
        id_ for (id_,) in store.sql(f"SELECT memory FROM revisions WHERE operation IN ({chosen})", [action])
    }


def touched_with(store: Store, detail: str, value: str, ids: Collection[str]) -> set[str]:
    """Find which of these records any operation with this detail changed or was about."""
    of_ids = f"FROM revisions WHERE memory IN {EACH}"
    sql = f"""
        SELECT memory {of_ids} AND +operation IN (
            SELECT number FROM operations
            WHERE number IN (SELECT operation {of_ids}) AND json_extract(summary, ?) = ?
        )
    """
    return {id_ for (id_,) in store.sql(sql, (as_json(ids), as_json(ids), f"$.details.{detail}", value))}


def tally(store: Store, action: str, detail: str, ids: Collection[str]) -> list[tuple[str, int, int]]:
    """Count, for each record, the operations of this action about it, and those that have this detail."""
    sql = f"""
        SELECT memory, count(*), count(json_extract(summary, ?)) {_BY_MEMORY}
        WHERE memory IN {EACH} AND revision IS NULL AND action = ? AND decision = 'allowed' GROUP BY memory
    """
    return store.sql(sql, (f"$.details.{detail}", as_json(ids), action))


def latest_details(store: Store, action: str, id_prefix: str) -> dict[str, Json]:
    """Find, for each subject whose id starts so, the details of the latest such operation about it."""
    latest = f"SELECT memory, max(instant), summary {_BY_MEMORY} WHERE memory BETWEEN ? AND ? AND action = ?"
    rows = store.sql(f"{latest} GROUP BY memory", (id_prefix, f"{id_prefix}~", action))
    return {id_: object_at(decode(summary.encode()), "details") for id_, _, summary in rows}


def first_operation(store: Store) -> str | None:
    rows = store.sql("SELECT name FROM operations ORDER BY instant, name LIMIT 1")
    return str(rows[0][0]) if rows else None


def import_members(store: Store, import_id: str) -> dict[str, int]:
    """Find the records that an import wrote, each with the number of the revision."""
    sql = """
        SELECT memory, json_extract(CAST(revision AS TEXT), '$.number') FROM revisions
        WHERE revision NOT NULL AND operation IN (
            SELECT rowid FROM operations
            WHERE action = 'import' AND json_extract(summary, '$.details.import') = ?
        )
    """
    return dict(store.sql(sql, (import_id,)))


def anchorings(store: Store, ids: Collection[str] | None) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Find the anchors of these memories, or of all, oldest first, each with its operation and its memory."""
    about = "1" if ids is None else f"number IN (SELECT operation FROM revisions WHERE memory IN {EACH})"
    sql = f"""SELECT name, summary FROM operations WHERE {about} AND instr(summary, '"anchors"')"""
    for name, summary in store.sql(f"{sql} ORDER BY +instant, name", () if ids is None else (as_json(ids),)):
        for id_, taken in decode(summary.encode()).get("anchors", {}).items():
            yield name, id_, taken


def latest_anchors(store: Store, ids: Collection[str] | None) -> dict[str, dict[str, str]]:
    """Find the latest anchor for each path and each text of these memories, or of all."""
    anchors: dict[str, dict[str, str]] = defaultdict(dict)
    for _, id_, taken in anchorings(store, ids):
        anchors[id_] |= taken
    return anchors
