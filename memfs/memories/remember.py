"""Adding a memory. The same text twice is one memory."""

from collections.abc import Collection
from typing import NamedTuple

from memfs.core.inputs import new_type
from memfs.core.receipts import Receipt
from memfs.core.serving import overruling_copies
from memfs.core.transaction import Transaction
from memfs.memories.paths import unmatched_paths
from memfs.model.content import Content, own_summary, with_summary, with_text
from memfs.model.memory import Memory
from memfs.model.plan import Edit, Plan, edit_with_text
from memfs.model.revision import MEMORY, OPEN, Revision
from memfs.model.text import fingerprint
from memfs.model.vocabulary import TASK
from memfs.recall.overlaps import overlaps
from memfs.store.store import Store


class Remembered(NamedTuple):
    # The proposal's id while the status is "pending".
    id: str
    status: str
    scope: str
    revision: int
    type: str
    title: str
    proposal_id: str | None
    # False if the store held this text already.
    created: bool
    receipt: Receipt


def remember(
    tx: Transaction,
    content: Content,
    *,
    type: str | None,
    scope: str,
    reason: str,
    allow: Collection[str],
    as_proposal: bool = False,
) -> Remembered:
    checkout = tx.checkout
    store, type_ = checkout.store(scope), new_type(checkout, type) if type else None
    twin = _find_duplicate(store, content)
    if twin and twin.proposed and not (as_proposal or checkout.is_agent):
        # A person has written the very text that was proposed, which makes the memory, with their labels.
        wanted = twin.proposed.revisions[0]
        revision = Revision(wanted.memory, type_ or wanted.type)
        edits = [edit_with_text(revision, content), Edit(twin.successor()._replace(status="applied"))]
        twin = None
    elif twin:
        edits = _plan_relabel(store, twin, content, type_)
        revision = edits[0].revision if edits else twin.successor()._replace(number=twin.number)
    else:
        revision = Revision(checkout.new_id(type_ or "note"), type_ or "note")
        edits = [edit_with_text(revision, content)]
    plan = Plan("remember", edits, reason, as_proposal=as_proposal)
    alike = [] if twin else overlaps(tx.view, content, revision.type, revision.memory)
    receipt, proposals, _ = tx.submit((store, plan), allow=allow)
    receipt = receipt._replace(overlaps=alike, unmatched_paths=unmatched_paths(checkout.root, store, plan))
    proposal = proposals.get(revision.memory) or (twin.id if twin and twin.proposed else None)
    if twin and not (proposal or twin.recallable):
        step = f"It is {twin.standing}; `memfs correct {twin.id} --action restore` brings it back."
        receipt = receipt._replace(next_step=step)
    elif twin and (copies := overruling_copies(checkout, store, twin)):
        step = f"Recall leaves it out, since its shared copy was changed: see `memfs show {copies[0]}`."
        receipt = receipt._replace(next_step=step)
    return Remembered(
        id=proposal or revision.memory,
        status="pending" if proposals else revision.status,
        scope=store.scope,
        revision=revision.number,
        type=revision.type,
        title=content.title,
        proposal_id=proposal,
        created=not twin,
        receipt=receipt,
    )


def _find_duplicate(store: Store, content: Content) -> Memory | None:
    """Find the memory that has this text already or, failing that, an open proposal to add it."""
    same = store.labelled("fingerprint", fingerprint(content.title, content.body))
    memories = [memory for memory in same if memory.kind == MEMORY and memory.type != TASK]
    waiting = [m for m in same if m.proposed and m.proposed.action == "remember" and m.status in OPEN]
    return next(iter(sorted(memories, key=lambda memory: not memory.recallable) or waiting), None)


def _plan_relabel(store: Store, twin: Memory, given: Content, type_: str | None) -> list[Edit]:
    """Keep what came with the repeated text: tags and paths are added, and the rest replaces."""
    if twin.kind != MEMORY or twin.diverged:
        return []
    before = store.text(twin)
    after = with_text(
        before, before.title, before.body, [*before.tags, *given.tags], [*before.paths, *given.paths]
    )
    after = after._replace(expires=given.expires or before.expires)
    after = with_summary(after, own_summary(given) or own_summary(before))
    if after == before and type_ in (None, twin.type):
        return []
    return [edit_with_text(twin.successor()._replace(type=type_ or twin.type), after._replace(date=""))]
