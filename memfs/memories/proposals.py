"""A proposal's way from pending to applied or rejected."""

from collections.abc import Sequence
from typing import NamedTuple

from memfs.core.checkout import Checkout
from memfs.core.propagation import next_revisions
from memfs.core.view import View
from memfs.errors import MemfsError
from memfs.memories.diffs import State
from memfs.model.content import Content
from memfs.model.copies import SHARED_TEXT, can_be_copied
from memfs.model.heads import by_id
from memfs.model.lifecycle import advance
from memfs.model.memory import Memory
from memfs.model.plan import Edit, edit_with_text
from memfs.model.revision import OPEN, Proposed
from memfs.store import log
from memfs.store.query import Query
from memfs.store.store import Store


def proposed_by(proposal: Memory) -> Proposed:
    if proposal.proposed is None:
        raise MemfsError(
            "bad_proposal", f"{proposal.id} proposes nothing.", f"Run `memfs reject {proposal.id}`."
        )
    return proposal.proposed


def require_open(proposal: Memory) -> None:
    if proposal.erased or proposal.status not in OPEN:
        standing = "erased" if proposal.erased else proposal.status
        raise MemfsError(
            "proposal_closed", f"{proposal.id} is {standing}.", "`memfs proposals` lists the open ones."
        )


def require_approved(proposal: Memory) -> None:
    require_open(proposal)
    if proposal.status != "approved":
        hint = f"A person runs `memfs approve {proposal.id}` first."
        raise MemfsError("not_approved", f"{proposal.id} is still pending.", hint)


def require_independent(proposals: Sequence[Memory]) -> None:
    """Applying one of two proposals on the same memory outdates the other."""
    first: dict[str, str] = {}
    for proposal in proposals:
        for revision in proposed_by(proposal).revisions:
            if first.setdefault(revision.memory, proposal.id) != proposal.id:
                message = f"{first[revision.memory]} and {proposal.id} both change {revision.memory}."
                raise MemfsError("proposal_conflict", message, "Apply one, and reject the other.")


def rejection(proposal: Memory, *, erase: bool) -> list[Edit]:
    """Plan a rejection. Empty if the proposal is rejected already, and erased if that is asked."""
    if proposal.status == "rejected" and (proposal.erased or not erase):
        return []
    if proposal.status != "rejected":
        require_open(proposal)
    rejected = decided(proposal, "rejected")
    return [Edit(advance(rejected.revision, "redact")) if erase else rejected]


def undo_withholding(store: Store, memory: Memory) -> list[Edit]:
    """Plan to take off the flags that an agent put on a memory along with a proposal."""
    known, made = by_id(store.history(memory.id)), log.makings(store, memory.id)
    edits = []
    for revision in [] if memory.erased else next_revisions(store, memory):
        earlier = known[revision.parents[0]]
        while all(each.action == "propose" for each in made[earlier.id]) and earlier.revision.parents:
            if earlier.revision.parents[0] not in known:
                break
            earlier = known[earlier.revision.parents[0]]
        links = {**revision.links, "blocked_by": earlier.revision.links.get("blocked_by", ())}
        edits.append(Edit(revision._replace(flags=earlier.revision.flags, links=links)))
    return edits if any({*edit.revision.flags} != {*memory.flags} for edit in edits) else []


def decided(proposal: Memory, status: str) -> Edit:
    return Edit(proposal.successor()._replace(status=status))


class Case(NamedTuple):
    """A proposal, the store in which it waits, and the store that it would change."""

    home: Store
    proposal: Memory
    target: Store
    # Where the source of a proposed copy may be.
    stores: Sequence[Store] = ()

    def outdated(self) -> str:
        """Find the id of a memory that is no longer as the proposal found it. Returns "" if there is none."""
        revisions = proposed_by(self.proposal).revisions
        as_copied = Query(labels={"fingerprint": revisions[0].links.get(SHARED_TEXT, ())})
        for id_ in self.proposal.links.get("quotes", ()):
            sources = (each for store in self.stores for each in store.find(as_copied._replace(ids=[id_])))
            if not any(map(can_be_copied, sources)):
                return id_
        for id_ in dict.fromkeys(revision.memory for revision in revisions):
            ours = [revision for revision in revisions if revision.memory == id_]
            base = {parent for revision in ours for parent in revision.parents}
            memory = self.target.get(id_)
            heads = set(memory.heads if memory else ())
            # The very same change may have been made already, by a person or by a run that was cut short.
            if heads != {revision.id() for revision in ours} and (
                heads != base or (memory and memory.erased)
            ):
                return id_
        return ""

    def shown_edits(self) -> list[Edit]:
        text = self.home.text(self.proposal)
        pairs = [
            (revision, edit_with_text(revision, text)) for revision in proposed_by(self.proposal).revisions
        ]
        return [
            edit if edit.revision.content == revision.content else Edit(revision) for revision, edit in pairs
        ]

    def checked_edits(self) -> list[Edit]:
        """Exactly the revisions that were proposed, with exactly the text that was shown."""
        id_ = self.proposal.id
        hint = f"Run `memfs reject {id_}`, and propose it again."
        if changed := self.outdated():
            raise MemfsError("proposal_outdated", f"{changed} has changed since {id_} was proposed.", hint)
        edits = self.shown_edits()
        whole = all(self.text_of(edit) or not edit.revision.content for edit in edits)
        if not whole or proposed_by(self.proposal).id() != id_:
            raise MemfsError(
                "proposal_altered", f"The text of {id_} is missing, or is not the one proposed.", hint
            )
        return edits

    def changes(self) -> list[tuple[State | None, State]]:
        """Give each memory that it changes as the proposal found it, and as it would leave it."""
        changes = []
        for edit in self.shown_edits():
            after = edit.revision
            parents = (
                each.revision for each in self.target.history(after.memory) if each.id in after.parents
            )
            base = next(parents, None)
            before = (base, self.target.text_named(base.content)) if base else None
            changes.append((before, (after, self.text_of(edit))))
        return changes

    def text_of(self, edit: Edit) -> Content | None:
        return edit.content or self.target.text_named(edit.revision.content)


def case_of(checkout: Checkout, store: Store, proposal: Memory) -> Case:
    # One that came with a repository can change no store but its own.
    scope = proposal.links.get("scope") if store is checkout.private else None
    return Case(store, proposal, checkout.store(scope[0]) if scope else store, checkout.stores())


def cases_in_order(view: View, wanted: Query) -> list[Case]:
    """Find proposals, oldest first. One for a store that is not mounted now waits until it is."""
    labels = {store.label for store in view.checkout.stores()}
    cases = [
        case_of(view.checkout, store, proposal)
        for store, proposal in view.find(wanted)
        if proposal.proposed and labels.issuperset(proposal.links.get("scope", ()))
    ]
    return sorted(cases, key=lambda case: (case.home.first_seen(case.proposal.id), case.proposal.id))
