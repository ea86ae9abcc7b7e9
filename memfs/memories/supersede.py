"""Replacing a memory with a new one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from memfs.core.inputs import new_content, new_type
from memfs.core.receipts import Receipt
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError
from memfs.memories.corrections import plan_status, require_changeable, require_memory
from memfs.memories.paths import unmatched_paths
from memfs.model.plan import Plan, edit_with_text
from memfs.model.revision import PIN, Revision
from memfs.recall.overlaps import overlaps


class Superseded(NamedTuple):
    # "applied", or "pending" if it waits as a proposal.
    status: str
    proposal_id: str | None
    record_id: str | None
    record_status: str | None
    superseded_record_id: str
    superseded_record_status: str
    receipt: Receipt


def supersede(
    tx: Transaction,
    handle: str,
    title: str,
    body: str,
    *,
    type: str | None,
    tags: Sequence[str] | None,
    paths: Sequence[str] | None,
    scope: str | None,
    expires: str | None,
    summary: str | None,
    reason: str,
    allow: Collection[str],
) -> Superseded:
    checkout = tx.checkout
    store, old = tx.resolve(handle)
    require_memory(old)
    require_changeable(old)
    if store not in checkout.stores_named(scope or store.label):
        hint = "Remember the new one, then run `memfs correct ID --action superseded --replacement NEW`."
        raise MemfsError("bad_target", f"{old.id} is {store.scope} memory, and so is its replacement.", hint)
    if old.status == "superseded" and (newer := old.links.get("superseded_by")):
        # The run that did it may have been cut short before its refresh.
        tx.submit((store, Plan("refresh")))
        raise MemfsError("bad_target", f"{old.id} is superseded already.", f"Supersede {newer[0]} instead.")
    type_ = new_type(checkout, type or old.type)
    tags, paths = old.tags if tags is None else tags, old.paths if paths is None else paths
    content = new_content(
        checkout.root, title, body, tags=tags, paths=paths, expires=expires, summary=summary
    )
    id_ = checkout.new_id(type_)
    new = edit_with_text(
        Revision(id_, type_, links={"supersedes": [old.id], **(PIN if old.pinned else {})}), content
    )
    plan = Plan("supersede", [new, *plan_status(store, old, "superseded", id_)], reason)
    alike = overlaps(tx.view, content, type_, old.id)
    receipt, proposals, _ = tx.submit((store, plan), allow=allow)
    receipt = receipt._replace(overlaps=alike, unmatched_paths=unmatched_paths(checkout.root, store, plan))
    if proposals:
        return Superseded("pending", proposals[id_], None, None, old.id, old.status, receipt)
    return Superseded("applied", None, id_, "active", old.id, "superseded", receipt)
