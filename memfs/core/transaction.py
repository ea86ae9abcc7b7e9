"""The only writer of operations and settings: gate, authority, commit, propagation, erasure and refresh."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from memfs.core import freshness
from memfs.core.checkout import Checkout
from memfs.core.freshness import RefreshMode
from memfs.core.inputs import each_one_of
from memfs.core.receipts import Receipt, receipt_for
from memfs.core.serving import DOOMED
from memfs.core.view import View
from memfs.errors import MemfsError, usage_error
from memfs.govern import authority, gate, rules
from memfs.govern.authority import Change
from memfs.model.encoding import Json
from memfs.model.operation import FOLLOWS, Operation, Violation
from memfs.model.plan import Plan
from memfs.model.revision import MEMORY
from memfs.model.times import stamp
from memfs.outputs.state import DUE, OutputState
from memfs.store.cache.schema import ERASURE_AWAITS_MERGE, ERASURE_PENDING_PRIVATE, ERASURE_PENDING_PROJECT
from memfs.store.commit import commit
from memfs.store.query import ERASED
from memfs.store.settings import FORMAT_VERSION, policy_of, write_settings
from memfs.store.store import Found, Store
from memfs.system import posix

if TYPE_CHECKING:
    from memfs.core.refresh import Refresher


class Outcome(NamedTuple):
    receipt: Receipt
    # The proposals that stand in for edits, by the memory that each is about.
    proposals: dict[str, str]
    # What the gate kept out of a plan that allows it, by memory.
    refused: dict[str, list[gate.Match]]


@contextmanager
def transaction(checkout: Checkout) -> Iterator["Transaction"]:
    """Lock every store, so that what a command checks still holds when it commits."""
    with ExitStack() as locks:
        locks.enter_context(posix.locked(checkout.project.base))
        checkout.begin()
        # The private store must exist to be locked. Where it cannot be made, a write to it says why.
        with suppress(OSError):
            checkout.attach_private()
        # Other checkouts share these stores, but not the project's lock.
        shared = [store for store in (checkout.private, *checkout.mounted.values()) if store.exists()]
        for store in shared:
            locks.enter_context(posix.locked(store.base))
        yield Transaction(checkout, locks, shared)


class Transaction:
    def __init__(self, checkout: Checkout, locks: ExitStack, locked: Sequence[Store]) -> None:
        self.checkout = checkout
        self._locks = locks
        self._locked = {checkout.project.base, *(store.base for store in locked)}
        self._recorded: set[str] = set()

    @property
    def view(self) -> View:
        """What the actor may read, as the stores stand now."""
        return View(self.checkout)

    def submit(
        self, *changes: Change, allow: Collection[str] = (), preview: bool = False, refresh: bool = True
    ) -> Outcome:
        """Pass all the plans through the gate, turn what needs review into proposals, and commit.

        The receipt is the first plan's. A caller that turns `refresh` off has more to write, or an export.
        """
        checkout = self.checkout
        verdicts = self._judge(changes, self._overrides(allow, changes[0], preview=preview), preview=preview)
        proposals: dict[str, str] = {}
        done: list[Change] = []
        first_name = None
        for (target, _), verdict in zip(changes, verdicts, strict=True):
            routed = self._route(target, verdict.plan, by_agent=checkout.is_agent)
            proposals |= routed.proposals
            if not preview and (routed.plan.edits or routed.plan.subjects):
                operation = self._operation(routed.plan)._replace(violations=verdict.overridden)
                name = self._commit(routed.store, self._anchored(routed.store, routed.plan), operation)
                first_name = name if verdict is verdicts[0] else first_name
                done.append((routed.store, routed.plan))
        revised = [edit.revision for _, plan in done if not plan.originals for edit in plan.edits]
        done += self.propagate({revision.memory for revision in revised if revision.parents})
        outputs = self.finish(self.refresh_mode(done, asked=changes)) if refresh and not preview else []
        if any(store is checkout.private for store, _ in done):
            outputs += self._refresh_private_bundles()
        receipt = receipt_for(
            checkout,
            first_name,
            [store for store, _ in done] if first_name else [changes[0][0]],
            proposals=() if preview else proposals.values(),
            outputs=outputs,
        )
        return Outcome(receipt, proposals, {id_: found for v in verdicts for id_, found in v.refused.items()})

    def record(self, plan: Plan) -> None:
        """Commit bookkeeping, such as a receipt, past the gate. It goes to the private store alone."""
        self._commit(self.checkout.private, plan)

    def follow(self, changes: Sequence[Change]) -> list[Change]:
        """Commit changes that follow from another, with that one's authority. They may bring no text."""
        done = []
        for target, planned in changes:
            if planned.cause is None or any(edit.content for edit in planned.edits):
                raise ValueError("only what has a cause, and brings no text, may skip the gate")
            store, plan, _ = self._route(target, planned, by_agent=planned.cause == "agent")
            if plan.edits:
                self._commit(store, plan)
                done.append((store, plan))
        return done

    def adopt(self, plan: Plan, *, may_propose: bool = True) -> dict[str, str] | None:
        """Commit a change to the project that nobody here asked for, with the authority of its cause.

        Returns the proposals that stand in for its edits, or None if there would be any and may be none.
        """
        store = self.checkout.project
        if refused := gate.judge(store, plan, self.checkout.actor).refused:
            raise gate.denial([match for found in refused.values() for match in found])
        _, routed, proposals = self._route(store, plan, by_agent=plan.cause == "agent")
        if proposals and not may_propose:
            return None
        if routed.edits:
            self._commit(store, self._anchored(store, routed))
            self.propagate([edit.revision.memory for edit in routed.edits])
        return proposals

    def resolve(self, handle: str, *, preview: bool = False) -> Found:
        """Find a record to change. An edit that waits in its note is recorded first."""
        store, memory = found = self.view.resolve(handle)
        if store is not self.checkout.project or preview:
            return found
        with self.checkout.as_recorded():
            # If its followed file has changed too, the refresh joins the two.
            recorded = store.get(memory.id)
            is_edited = recorded and recorded.heads == memory.heads and self.outputs.record_edit(recorded)
        return self.view.resolve(memory.id) if is_edited else found

    def propagate(self, changed: Collection[str]) -> list[Change]:
        """Pass these records' changes of status on to all that was derived from them."""
        done: list[Change] = []
        seen: set[str] = set()
        while changed:
            from memfs.core.propagation import plan_propagation

            step = self.follow(plan_propagation(self.checkout.stores(), changed, self.checkout.review))
            done += step
            # Once each, so that records which were made to derive from each other cannot loop.
            changed = {edit.revision.memory for _, plan in step for edit in plan.edits} - seen
            seen |= changed
        return done

    def set_settings(self, document: Json) -> None:
        is_persons_policy = policy_of(document) != policy_of(self.checkout.settings.document)
        if is_persons_policy and not self.checkout.is_agent:
            self.checkout.review.note_policy(document)
        write_settings(self.checkout.project.base, document)
        self.checkout.reload()

    def raise_format(self) -> None:
        """Move the project to the current format, which releases that would misread its notes refuse."""
        document = self.checkout.settings.document
        if document["format"] < FORMAT_VERSION:
            from memfs.store.layout import add_rules

            add_rules(self.checkout.project.base)
            self.set_settings(document | {"format": FORMAT_VERSION})

    def join_settings(self) -> None:
        """Write out the settings of a merge that stopped on them, which were joined when they were read."""
        if self.checkout.settings.conflicted:
            self.set_settings(self.checkout.settings.document)

    def require_person(self, store: Store, plan: Plan, deed: str, *, preview: bool = False) -> None:
        """Refuse an agent, and record that in the audit trail."""
        if self.checkout.is_agent:
            if not preview:
                self.record_denial(store, plan, [Violation("human_only")])
            message = f"Only a person can {deed}, and the actor is {self.checkout.actor}."
            raise MemfsError(
                "not_permitted",
                message,
                "Ask a person to run this command in their own terminal, not through an agent.",
            )

    def record_denial(self, store: Store, plan: Plan, violations: Sequence[Violation]) -> None:
        revised = [] if plan.allow_partial else [e.revision.memory for e in plan.edits if e.revision.parents]
        denied = Plan(plan.action, subjects=[*plan.subjects, *revised], details={"scope": store.scope})
        operation = self._operation(denied)._replace(
            actor=rules.mask(self.checkout.actor), decision="denied", violations=sorted(set(violations))
        )
        # The refusal matters more than its record.
        with suppress(OSError):
            self._commit(self.checkout.private, denied, operation)

    def refresh_mode(self, done: Sequence[Change], asked: Sequence[Change] = ()) -> RefreshMode:
        """Choose what the outputs need after these changes."""
        project = self.checkout.project
        revisions = [edit.revision for store, plan in done if store is project for edit in plan.edits]
        if any(revision.erases and revision.kind == MEMORY for revision in revisions):
            return "erase"
        # Also when there was nothing to write, so that running a killed command again finishes its job.
        return "auto" if any(store is project for store, _ in (*asked, *done)) else "flag"

    def finish(self, mode: RefreshMode) -> list[OutputState]:
        """Finish any erasure that a kill or a merge left half done, then see to the project's outputs."""
        with self.checkout.as_recorded():
            return self._finish(mode)

    def _finish(self, mode: RefreshMode) -> list[OutputState]:
        erasure_pending = self.finish_erasures(self.checkout.stores())
        sites = self.withdraw_sites()
        if mode == "flag" and not erasure_pending:
            states = freshness.remembered_states(self.checkout) or self.outputs.refresh(mode)
            return [state for state in states if state.state != "current"] + sites
        states = self.outputs.refresh("auto" if mode == "flag" else mode) + sites
        if erasure_pending and all(state.state != "failed" for state in states):
            self.checkout.project.cache.set_memos({ERASURE_PENDING_PROJECT: False}, volatile=False)
        return states

    def finish_erasures(self, writable: Sequence[Store]) -> bool:
        """Erase the copies of what is erased, and scrub the text. Says whether outputs may still hold it."""
        checkout = self.checkout
        in_project = bool(checkout.project.cache.memo(ERASURE_PENDING_PROJECT))
        if not (freshness.is_erasure_pending(checkout) or (in_project and checkout.project in writable)):
            return in_project
        from memfs.core.erasure import plan_leftovers
        from memfs.core.fact_paths import scrub_facts
        from memfs.store.vectors import erase_vectors

        for store in writable:
            self.follow(plan_leftovers(store, checkout.stores(), checkout.review))
            store.objects.scrub(store.unscrubbed())
            store.expire()
            if store.key:
                self.outputs.refresh_mounted(store)
            elif store is checkout.private:
                scrub_facts(checkout, self.record)
                self._refresh_private_bundles()
        project = checkout.project
        leftovers = [] if project in writable else plan_leftovers(project, [project], checkout.review)
        waits = not all(checkout.review.stands_reviewed(project, each) for each in project.find(ERASED))
        doomed = [edit.revision.memory for _, plan in leftovers for edit in plan.edits]
        project.cache.set_memos({DOOMED: doomed, ERASURE_AWAITS_MERGE: waits}, volatile=False)
        for store in checkout.stores():
            erase_vectors(store, checkout.private)
            store.cache.set_memos({ERASURE_PENDING_PRIVATE: False}, volatile=False)
        return bool(checkout.project.cache.memo(ERASURE_PENDING_PROJECT))

    def finish_private_erasures(self) -> list[OutputState]:
        """Carry an erasure that a pull brought into all that is not committed, as any reader does.

        Returns the sites that were taken down, or could not be.
        """
        if freshness.is_erasure_pending(self.checkout):
            with suppress(OSError):
                self.finish_erasures([s for s in self.checkout.stores() if s is not self.checkout.project])
                self.outputs.refresh("flag")
        return self.withdraw_sites()

    def withdraw_sites(self) -> list[OutputState]:
        """Take down each site that holds text which has since been withheld or erased."""
        if (secrets := freshness.unchecked_secrets(self.checkout)) is None:
            return []
        states = self.outputs.withdraw_sites()
        if all(state.state != "failed" for state in states):
            freshness.note_sites_checked(self.checkout, secrets)
        return states

    @property
    def outputs(self) -> "Refresher":
        from memfs.core.refresh import Refresher

        return Refresher(self)

    def _refresh_private_bundles(self) -> list[OutputState]:
        return self.outputs.refresh_private() if freshness.has_private_bundles(self.checkout) else []

    def _route(self, store: Store, plan: Plan, *, by_agent: bool) -> authority.Routed:
        checkout, unseen = self.checkout, set()
        if by_agent and store is checkout.project and checkout.review.leads_to_pull_request:
            from memfs.core.branch_notes import unseen_changes

            unseen = unseen_changes(checkout, plan)
        return authority.route(
            store, plan, checkout.private, checkout.review, by_agent=by_agent, unseen=unseen
        )

    def _overrides(self, allow: Collection[str], change: Change, *, preview: bool) -> list[str]:
        if not allow:
            return []
        overridden = each_one_of("rule", allow, rules.rule_names())
        self.require_person(*change, "override a rule", preview=preview)
        if not change[1].reason.strip():
            raise usage_error("--allow needs a reason, which goes in the audit trail.", "Add --reason WHY.")
        return overridden

    def _judge(self, changes: Sequence[Change], allow: Sequence[str], *, preview: bool) -> list[gate.Verdict]:
        verdicts = [gate.judge(store, plan, self.checkout.actor, allow) for store, plan in changes]
        for (store, plan), verdict in zip(changes, verdicts, strict=True):
            matches = [match for found in verdict.refused.values() for match in found]
            if matches and not preview:
                self.record_denial(store, plan, [match.violation for match in matches])
            if matches and ("" in verdict.refused or not plan.allow_partial):
                raise gate.denial(matches)
        return verdicts

    def _anchored(self, store: Store, plan: Plan) -> Plan:
        # A mounted store's paths belong to no one project.
        if store.key or plan.originals or not any(edit.content for edit in plan.edits):
            return plan
        from memfs.core.anchors import anchors_for

        return plan._replace(anchors={**plan.anchors, **anchors_for(self.checkout.root, store, plan)})

    def _operation(self, plan: Plan) -> Operation:
        time, actor = stamp(self.checkout.clock()), self.checkout.actor
        details = {**plan.details, "reviewed": plan.cause == "reviewed"} if plan.cause else plan.details
        return Operation(time, actor, plan.action, subjects=plan.subjects, details=details)

    def _followed_changes(self, store: Store, plan: Plan) -> list[Plan]:
        """Plan to record what followed files now say of the memories in a plan, which builds on that."""
        if store.overlay is None:
            return []
        revisions = [edit.revision for edit in plan.edits]
        revisions += [each for one in revisions if one.proposed for each in one.proposed.revisions]
        ids = {*plan.subjects, *(revision.memory for revision in revisions)} - self._recorded
        self._recorded |= ids
        details = {FOLLOWS: self.checkout.settings.project_id}
        return [each._replace(details=details) for each in store.overlay.plans_for(ids)]

    def _for_notes(self, plan: Plan, operation: Operation) -> Operation:
        """Note which notes must follow a plan, and put in its operation what their names depend on."""
        from memfs.core import branch_notes

        cache = self.checkout.project.cache
        changed = {edit.revision.memory for edit in plan.edits if edit.revision.kind == MEMORY}
        if changed and not branch_notes.exports_here(self.checkout):
            due = changed.union(cache.memo(DUE) or ())
            cache.set_memos({DUE: sorted(due)}, volatile=False)
        names = branch_notes.naming_details(self.checkout, plan) if changed else {}
        if names:
            self.raise_format()
        return operation._replace(details={**operation.details, **names})

    def _commit(self, store: Store, plan: Plan, operation: Operation | None = None) -> str:
        """Make a plan durable, and return its operation's name."""
        followed = self._followed_changes(store, plan)
        with self.checkout.as_recorded():
            for earlier in followed:
                self._write(store, earlier, None)
            return self._write(store, plan, operation)

    def _write(self, store: Store, plan: Plan, operation: Operation | None) -> str:
        operation = operation or self._operation(plan)
        if store is self.checkout.private:
            self.checkout.attach_private()
            operation = operation._replace(checkout=self.checkout.writer_key)
        if store.base not in self._locked:
            self._locks.enter_context(posix.locked(store.base))
            self._locked.add(store.base)
        if store is self.checkout.project:
            operation = self._for_notes(plan, operation)
        announce = None if store is self.checkout.private else self.checkout.review.note_made_here
        name = commit(store.objects, plan, operation, announce)
        store.expire()
        return name
