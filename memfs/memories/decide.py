"""Making proposals, deciding on them, and applying them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memfs.core import erasure
from memfs.core.checkout import Checkout
from memfs.core.receipts import Receipt, receipt_for
from memfs.core.transaction import Transaction
from memfs.core.view import View
from memfs.errors import MemfsError, usage_error
from memfs.govern import gate
from memfs.memories import proposals
from memfs.memories.correct import confirmed_anchors
from memfs.memories.correction_receipt import erasure_notes
from memfs.memories.proposals import Case, case_of
from memfs.memories.remains import find_remains
from memfs.memories.remember import remember
from memfs.model.content import Content
from memfs.model.plan import Edit, Plan
from memfs.model.revision import PROPOSAL
from memfs.store import log
from memfs.store.query import OPEN_PROPOSALS
from memfs.store.store import Found, Store


class Decided(NamedTuple):
    proposal_id: str
    status: str
    # The memory that it made or changed, once it is applied.
    record_id: str | None
    record_status: str | None


class Decision(NamedTuple):
    """The first four fields are the proposal's when there is just one."""

    proposal_id: str | None
    status: str | None
    record_id: str | None
    record_status: str | None
    proposals: list[Decided]
    notes: list[str]
    receipt: Receipt


def propose(
    tx: Transaction, content: Content, *, type: str | None, scope: str, reason: str, allow: Collection[str]
) -> Decision:
    added = remember(tx, content, type=type, scope=scope, reason=reason, allow=allow, as_proposal=True)
    if added.proposal_id is None:
        message = f"{added.id} holds this text already, and is {added.status}."
        raise MemfsError("already_remembered", message, f"See it with `memfs show {added.id}`.")
    return decision_on(tx.checkout, [added.proposal_id], added.receipt)


def approve(
    tx: Transaction, handles: Sequence[str], *, import_id: str | None, then_apply: bool, reason: str
) -> Decision:
    chosen = _named(tx.view, handles, import_id)
    ids = [proposal.id for _, proposal in chosen]
    tx.require_person(chosen[0].store, Plan("approve", subjects=ids), "approve")
    due = [(store, proposal) for store, proposal in chosen if proposal.status != "applied"]
    for store, proposal in due:
        proposals.require_open(proposal)
        case_of(tx.checkout, store, proposal).checked_edits()
    if then_apply:
        proposals.require_independent([proposal for _, proposal in due])
    # An approval on someone's branch counts for nothing here, so it is given again.
    review = tx.checkout.review
    undecided = [
        (store, p) for store, p in due if p.status == "pending" or not review.stands_reviewed(store, p)
    ]
    edits = [(store, proposals.decided(proposal, "approved")) for store, proposal in undecided]
    receipt = submit_edits(tx, Plan("approve", reason=reason), edits, chosen[0].store, refresh=not then_apply)
    if then_apply:
        return apply(tx, ids, import_id=None)
    which = f"--import {import_id}" if import_id else " ".join(ids)
    return decision_on(tx.checkout, ids, receipt._replace(next_step=f"Apply it with `memfs apply {which}`."))


def approve_all(tx: Transaction, *, then_apply: bool, reason: str) -> Decision:
    """Approve every open proposal, but for those that need a decision of their own."""
    project = tx.checkout.project
    tx.require_person(project, Plan("approve"), "approve")
    cases = proposals.cases_in_order(tx.view, OPEN_PROPOSALS)
    obstacles = {case.proposal.id: why for case in cases if (why := _obstacle(case))}
    changing = defaultdict(set)
    for case in (case for case in cases if case.proposal.id not in obstacles):
        for revision in proposals.proposed_by(case.proposal).revisions:
            changing[revision.memory].add(case.proposal.id)
    for memory, rivals in changing.items():
        if len(rivals) > 1:
            obstacles |= dict.fromkeys(
                rivals, f"Another proposal changes {memory} too; approve one by its id."
            )
    notes = [f"{id_} still waits. {why}" for id_, why in sorted(obstacles.items())]
    ids = [case.proposal.id for case in cases if case.proposal.id not in obstacles]
    if not ids:
        # A run that was cut short may have applied them all, and left the outputs behind.
        outputs = tx.finish("auto") if then_apply else []
        receipt = receipt_for(tx.checkout, None, [project], proposals=(), outputs=outputs)
        return decision_on(tx.checkout, [], receipt, notes or ["No proposal is waiting."])
    decision = approve(tx, ids, import_id=None, then_apply=then_apply, reason=reason)
    if not then_apply:
        step = "Apply them with `memfs approve --all --apply`."
        decision = decision._replace(receipt=decision.receipt._replace(next_step=step))
    return decision._replace(notes=[*decision.notes, *notes])


def _obstacle(case: Case) -> str:
    """Say why a proposal must not be approved along with the rest. Returns "" if it may be."""
    try:
        edits = case.checked_edits()
    except MemfsError as error:
        return f"{error.message} It can only be rejected."
    if any(edit.revision.erases for edit in edits):
        return "An erasure is final, so approve it by its id."
    verdict = gate.judge(case.target, Plan("apply", edits), "")
    if refused := [match for matches in verdict.refused.values() for match in matches]:
        return f"The policy gate refuses it: {gate.describe(refused)}."
    return ""


def apply(tx: Transaction, handles: Sequence[str], *, import_id: str | None) -> Decision:
    cases = [case_of(tx.checkout, *each) for each in _named(tx.view, handles, import_id)]
    due = [case for case in cases if case.proposal.status != "applied"]
    proposals.require_independent([case.proposal for case in due])
    for case in due:
        proposals.require_approved(case.proposal)
        if tx.checkout.is_agent and not tx.checkout.review.stands_reviewed(case.home, case.proposal):
            message = f"The approval of {case.proposal.id} is neither merged nor made on this machine."
            raise MemfsError(
                "not_approved", message, f"A person runs `memfs approve {case.proposal.id}` first."
            )
    edits = [(case.target, edit) for case in due for edit in case.checked_edits()]
    erased: list[Found] = []
    for store, (revision, *_) in [*edits]:
        if revision.erases and (memory := store.get(revision.memory)):
            action = "redact" if "redacted" in revision.flags else "delete"
            targets = erasure.erasure_targets(tx.checkout.stores(), memory, action)
            erased += targets
            # The proposal itself erases the memory, and any proposal follows once that is done.
            copies = [(s, m) for s, m in targets if m.kind != PROPOSAL and (s, m.id) != (store, memory.id)]
            edits += [(holder, erasure.erasing(copy, action)) for holder, copy in copies]
    notes = _erasure_notes(tx.view, erased)
    edits += [(case.home, proposals.decided(case.proposal, "applied")) for case in due]
    anchors: dict[str, dict[str, str]] = {}
    for case in due:
        asked = proposals.proposed_by(case.proposal)
        if asked.action == "confirm" and (memory := case.target.get(asked.target)):
            anchors |= confirmed_anchors(tx.checkout.root, case.target, memory)
    receipt = submit_edits(tx, Plan("apply", anchors=anchors), edits, cases[0].target)
    return decision_on(tx.checkout, [case.proposal.id for case in cases], receipt, notes)


def reject(
    tx: Transaction, handles: Sequence[str], *, import_id: str | None, reason: str, erase: bool
) -> Decision:
    chosen = _named(tx.view, handles, import_id)
    ids = [proposal.id for _, proposal in chosen]
    tx.require_person(chosen[0].store, Plan("reject", subjects=ids), "reject")
    edits = [(store, edit) for store, p in chosen for edit in proposals.rejection(p, erase=erase)]
    notes = _erasure_notes(tx.view, chosen) if erase else []
    for store, memory in _withheld_only_for(chosen):
        if restored := proposals.undo_withholding(store, memory):
            edits += [(store, edit) for edit in restored]
            notes.append(f"{memory.id} is back as it was before the agent withheld it.")
    receipt = submit_edits(tx, Plan("reject", reason=reason), edits, chosen[0].store)
    return decision_on(tx.checkout, ids, receipt, notes)


def _withheld_only_for(rejected: Sequence[Found]) -> Iterator[Found]:
    """Find the memories that these proposals, and no other open one, keep out of recall."""
    ids = [proposal.id for _, proposal in rejected]
    targets = {(store, p.proposed.target) for store, p in rejected if p.proposed and p.proposed.withholds}
    for store, id_ in targets:
        others = OPEN_PROPOSALS._replace(labels={"withholds": [id_]}, without_ids=ids)
        if (memory := store.get(id_)) and not store.count(others):
            yield Found(store, memory)


def _erasure_notes(view: View, erased: Sequence[Found]) -> list[str]:
    if not erased:
        return []
    return erasure_notes(find_remains(view, erased))


def _named(view: View, handles: Sequence[str], import_id: str | None) -> list[Found]:
    chosen = [view.resolve(handle, PROPOSAL) for handle in handles]
    if import_id:
        members = [id_ for store in view.checkout.stores() for id_ in log.import_members(store, import_id)]
        chosen += view.find(OPEN_PROPOSALS._replace(ids=members))
    if not chosen and import_id:
        raise MemfsError("not_found", f"'{import_id}' has no open proposal.", "See `memfs proposals`.")
    if not chosen:
        raise usage_error(
            "No proposal was named.", "Give ids from `memfs proposals`, --import ID, or to approve, --all."
        )
    return list({each.memory.id: each for each in chosen}.values())


def submit_edits(
    tx: Transaction, plan: Plan, edits: Sequence[tuple[Store, Edit]], first: Store, *, refresh: bool = True
) -> Receipt:
    """Submit one plan for each store that the edits go to. The receipt is that of `first`."""
    stores = dict.fromkeys([first, *(store for store, _ in edits)])
    changes = [(s, plan._replace(edits=[edit for holder, edit in edits if holder is s])) for s in stores]
    return tx.submit(*changes, refresh=refresh).receipt


def decision_on(
    checkout: Checkout, ids: Sequence[str], receipt: Receipt, notes: Sequence[str] = ()
) -> Decision:
    outcomes = []
    for store in checkout.stores():
        for proposal in store.get_many(ids).values():
            made = None
            if proposal.proposed and proposal.status == "applied":
                made = case_of(checkout, store, proposal).target.get(proposal.proposed.target)
            record = (made.id, made.status) if made else (None, None)
            outcomes.append(Decided(proposal.id, proposal.status, *record))
    if len(outcomes) == 1:
        return Decision(*outcomes[0], outcomes, [*notes], receipt)
    return Decision(None, None, None, None, outcomes, [*notes], receipt)
