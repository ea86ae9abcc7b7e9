"""The memories that a branch says are still true, with the changes of code that this passes over."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memfs.core.view import View
from memfs.evidence.causes import changes_since
from memfs.evidence.verdict import Cause
from memfs.model.operation import CONFIRM, Operation
from memfs.store.query import Query
from memfs.store.store import PROJECT
from memfs.system.git import find_repository
from memfs.text.summary import summary_of


class Confirmed(NamedTuple):
    id: str
    type: str
    title: str
    summary: str
    actors: list[str]
    reasons: list[str]
    # Empty if the code that it names is as it was when the branch began.
    causes: Sequence[Cause]


def confirmations(view: View, operations: Iterable[Operation], base: str) -> Iterator[Confirmed]:
    """`operations` are the branch's own, and `base` is the commit at which it began."""
    root, store, by_memory = view.checkout.root, view.checkout.project, defaultdict(list)
    for operation in operations:
        for id_ in operation.subjects if operation.action == CONFIRM else ():
            by_memory[id_].append(operation)
    memories = [memory for _, memory in view.find(Query(ids=by_memory, recallable=True), scope=PROJECT)]
    if not (memories and (repository := find_repository(root))):
        return
    causes = changes_since(root, repository, store, memories, base)
    for memory in sorted(memories, key=lambda memory: (memory.type, memory.title, memory.id)):
        made = by_memory[memory.id]
        reasons = (view.text_named(store, each.reasons.get(memory.id, "")) for each in made)
        yield Confirmed(
            id=memory.id,
            type=memory.type,
            title=memory.title,
            summary=summary_of(view.text(store, memory), memory.type),
            actors=sorted({each.actor for each in made}),
            reasons=sorted({reason.body for reason in reasons if reason}),
            causes=causes[memory.id],
        )
