"""Correcting a memory: its status, its text, or erasing it."""

from collections.abc import Collection, Mapping, Sequence

from memfs.core.anchors import confirmed
from memfs.core.checkout import Checkout
from memfs.core.inputs import as_list, code_paths, new_type, parse_date
from memfs.core.propagation import derived_from, descendants, is_tidied_away, next_revisions
from memfs.core.receipts import Overlap
from memfs.core.serving import own_additions
from memfs.core.transaction import Transaction
from memfs.core.view import View
from memfs.errors import MemfsError, usage_error
from memfs.govern.authority import applies_at_once
from memfs.memories import corrections
from memfs.memories.correction_receipt import Correction, report
from memfs.memories.corrections import Rewrite
from memfs.memories.paths import unmatched_paths
from memfs.model.lifecycle import LIFECYCLE, action_named
from memfs.model.memory import Memory
from memfs.model.plan import Edit, Plan
from memfs.model.revision import CANDIDATE
from memfs.model.text import fingerprint
from memfs.store.query import Query
from memfs.store.store import PRIVATE, Store

__all__ = ["Rewrite", "checked_rewrite", "confirmed_anchors", "correct"]

# With these, an agent takes back an addition of its own that still waits.
_RETRACTING = ("wrong", "stale", "tombstone")
_FLAGS = {"duplicate_of": "--duplicate-of", "superseded_by": "--replacement"}


def correct(
    tx: Transaction,
    handle: str,
    action: str,
    rewrite: Rewrite,
    *,
    others: Mapping[str, str | None],
    reason: str,
    expected_revision: int | None,
    preview: bool,
    allow: Collection[str],
) -> Correction:
    """`others` names the original or the replacement, by the link that would lead to it."""
    action, root = action_named(action), tx.checkout.root
    # An erasure must not first make another copy of the text.
    store, memory = tx.resolve(handle, preview=preview or LIFECYCLE[action].erases)
    if action != "revise" and any(part is not None for part in rewrite):
        raise usage_error(f"'{action}' changes no text.", "Use --action revise for that.")
    other = _other(tx.view, action, store, memory, others)
    if LIFECYCLE[action].erases:
        from memfs.memories.erase import erase

        return erase(tx, store, memory, Plan(action, reason=reason), expected_revision, preview=preview)
    if (
        action in _RETRACTING
        and memory.status == "pending"
        and memory.id in own_additions(tx.checkout, store)
    ):
        plan = Plan(action, [Edit(memory.successor()._replace(status="rejected"))], reason)
        return report(
            tx.view, store, memory, plan, [], tx.submit((store, plan), preview=preview), preview=preview
        )
    # Tombstoning is how a candidate is dismissed.
    if (memory.kind, action) != (CANDIDATE, "tombstone"):
        corrections.require_memory(memory)
    corrections.require_changeable(memory, expected_revision)
    if action == "revise":
        plan = Plan(
            action, corrections.plan_rewrite(store, memory, checked_rewrite(tx.checkout, rewrite)), reason
        )
    elif action == "confirm":
        plan = Plan(
            action, reason=reason, subjects=[memory.id], anchors=confirmed_anchors(root, store, memory)
        )
        if tx.checkout.is_agent and not applies_at_once(store, memory, tx.checkout.review):
            # A proposal is made of revisions, so this one has a revision that changes nothing.
            plan = Plan(action, [*map(Edit, next_revisions(store, memory))], reason)
    else:
        plan = Plan(action, corrections.plan_status(store, memory, action, other), reason)
    stores = tx.checkout.stores()
    derived = [] if action == "confirm" else descendants(stores, memory.id)
    before = _heads(stores, derived)
    if not (plan.edits or preview):
        # A run that was cut short may have left its copies behind.
        tx.propagate([memory.id])
    alike = _overlaps(tx.view, memory, plan) if action == "revise" else []
    outcome = tx.submit((store, plan), allow=allow, preview=preview)
    unmatched = unmatched_paths(root, store, plan) if rewrite.paths else []
    outcome = outcome._replace(receipt=outcome.receipt._replace(overlaps=alike, unmatched_paths=unmatched))
    if preview:
        following = _would_follow(tx.checkout, store, memory, plan, waits=memory.id in outcome.proposals)
    else:
        following = {id_ for id_, _ in _heads(stores, derived) - before}
    staying = [id_ for id_ in derived if id_ not in following] if plan.edits else []
    return report(tx.view, store, memory, plan, sorted(following), outcome, staying=staying, preview=preview)


def _heads(stores: Sequence[Store], ids: Sequence[str]) -> set[tuple[str, str]]:
    found = (memory for store in stores for memory in store.get_many(ids).values()) if ids else ()
    return {(memory.id, head) for memory in found for head in memory.heads}


def _would_follow(checkout: Checkout, store: Store, memory: Memory, plan: Plan, *, waits: bool) -> set[str]:
    """Foresee, for a preview, which of the records made from a memory would change with it."""
    if not plan.edits or (waits and not LIFECYCLE[plan.action].flag):
        return set()
    revision, content, *_ = plan.edits[0]
    if content and store.count(
        Query(ids=[memory.id], labels={"fingerprint": [fingerprint(content.title, content.body)]})
    ):
        # Copies hold only the title and the body against their source.
        return set()
    after = memory._replace(status=revision.status, flags=revision.flags, links=revision.links)
    stores, following = checkout.stores(), set()
    for holder, copy in derived_from(stores, [memory.id]):
        if not checkout.is_agent:
            may_follow = True
        elif store.scope == PRIVATE:
            may_follow = bool(after.flags) or applies_at_once(holder, copy, checkout.review)
        else:
            may_follow = holder is store
        if may_follow and not is_tidied_away(holder, copy, store, after):
            following |= {copy.id, *descendants(stores, copy.id)}
    return following


def _overlaps(view: View, memory: Memory, plan: Plan) -> list[Overlap]:
    from memfs.recall.overlaps import overlaps

    texts = [edit.content for edit in plan.edits if edit.content]
    return [each for text in texts for each in overlaps(view, text, memory.type, memory.id)]


def checked_rewrite(checkout: Checkout, rewrite: Rewrite) -> Rewrite:
    return rewrite._replace(
        tags=None if rewrite.tags is None else as_list(rewrite.tags),
        paths=None if rewrite.paths is None else code_paths(checkout.root, rewrite.paths),
        type=rewrite.type and new_type(checkout, rewrite.type),
        expires=rewrite.expires and parse_date(rewrite.expires),
    )


def _other(view: View, action: str, store: Store, memory: Memory, given: Mapping[str, str | None]) -> str:
    """Find the id of the original or the replacement, if the action needs one."""
    link = LIFECYCLE[action].link
    for name, handle in given.items():
        if bool(handle) != (name == link):
            need = "needs" if name == link else "does not take"
            raise usage_error(f"'{action}' {need} {_FLAGS[name]}.", "See `memfs correct --help`.")
    if not link:
        return ""
    other_store, other = view.resolve(given[link] or "")
    corrections.check_other(action, store, memory, other_store, other)
    return other.id


def confirmed_anchors(root: str, store: Store, memory: Memory) -> dict[str, dict[str, str]]:
    """Take new anchors. A confirmation makes no revision, so no exported byte changes."""
    anchors = {} if store.key else confirmed(root, store, memory)
    if not anchors:
        message = f"{memory.id} names no code of this project, so there is nothing to confirm."
        hint = "Give it paths with --action revise --path FILE, or a new review date with --expires DATE."
        raise MemfsError("no_paths", message, hint)
    return {memory.id: anchors}
