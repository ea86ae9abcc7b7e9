"""All that a store holds but its texts, for an export that copies the objects themselves."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from memfs.model.memory import Memory
from memfs.model.operation import Operation, read_operation
from memfs.store.objects import CONTENT
from memfs.store.query import EVERYTHING
from memfs.store.scan import Scan
from memfs.store.store import Store


class Inventory(NamedTuple):
    memories: Collection[Memory]
    # Those that are whole, by name.
    operations: Mapping[str, Operation]
    # For each content object that a revision in effect names, the id of that revision's memory.
    named: Mapping[str, str]
    # For each content object that is whole, the id of the memory that it belongs to.
    owners: Mapping[str, str]


def of_scan(scan: Scan) -> Inventory:
    named = {entry.revision.content: id_ for id_, history in scan.histories.items() for entry in history}
    return Inventory(scan.memories.values(), scan.operations, named, scan.owners)


def of_cache(store: Store) -> Inventory:
    """Take the inventory from the cache, which reads no object."""
    summaries = store.sql("SELECT name, summary FROM operations")
    named = dict(store.sql("SELECT content, memory FROM revisions WHERE revision NOT NULL AND NOT dependent"))
    for (id_,) in store.sql("SELECT DISTINCT memory FROM revisions WHERE dependent"):
        named |= {entry.revision.content: id_ for entry in store.history(id_)}
    return Inventory(
        memories=store.find(EVERYTHING),
        operations={name: read_operation(summary.encode())[0] for name, summary in summaries},
        named=named,
        owners=dict(store.sql("SELECT name, owner FROM objects WHERE kind = ? AND problem = ''", (CONTENT,))),
    )
