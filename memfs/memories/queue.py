"""Proposals as a reviewer sees them."""

from collections.abc import Sequence
from typing import NamedTuple

from memfs.core.audit import events
from memfs.core.inputs import require_limit
from memfs.core.view import View
from memfs.memories.diffs import diff
from memfs.memories.drift import matching_nothing
from memfs.memories.proposals import Case, cases_in_order, proposed_by
from memfs.model.revision import OPEN, PROPOSAL
from memfs.model.times import age
from memfs.recall.similar import Lookalikes, Similar, resembling
from memfs.store.log import LogFilter
from memfs.store.query import ERASED, OPEN_PROPOSALS, Query


class Queued(NamedTuple):
    proposal_id: str
    status: str
    action: str
    target_id: str
    type: str
    title: str
    body: str
    scope: str
    author: str
    timestamp: str
    age: str
    reason: str | None
    import_id: str | None
    diff: str
    # Its memory has changed since, so it can only be rejected.
    outdated: bool
    similar: list[Similar]
    # Its memory has left recall already. Rejecting it brings that back.
    withheld: bool = False
    # The other open proposals that say nearly the same, wherever in the queue they are.
    near_duplicates: Sequence[Similar] = ()
    # Its paths and globs that match no file here.
    unmatched_paths: Sequence[str] = ()


def queue(view: View, *, all: bool, limit: int) -> list[Queued]:
    require_limit(limit)
    cases = cases_in_order(view, Query(kinds=[PROPOSAL]) if all else OPEN_PROPOSALS)
    entries = [entry for case in cases[: limit or None] if (entry := _entry(view, case))]
    with_text = {
        case.proposal.id: case for case in cases if case.proposal.status in OPEN and case.proposal.title
    }
    lookalikes = Lookalikes(
        {
            id_: (case.proposal.title, view.text(case.home, case.proposal).body)
            for id_, case in with_text.items()
        }
    )
    # A mounted store's paths belong to no one project.
    paths = {id_: case.proposal.paths for id_, case in with_text.items() if not case.target.key}
    unmatched = matching_nothing(
        view.checkout.root, {p for e in entries for p in paths.get(e.proposal_id, ())}
    )
    return [
        entry._replace(
            near_duplicates=[
                Similar(id_, with_text[id_].proposal.title, with_text[id_].target.scope, share)
                for id_, share in lookalikes.of(entry.proposal_id)
            ],
            unmatched_paths=[path for path in paths.get(entry.proposal_id, ()) if path in unmatched],
        )
        for entry in entries
    ]


def _entry(view: View, case: Case) -> Queued | None:
    home, proposal = case.home, case.proposal
    proposed = proposed_by(proposal)
    target = case.target.get(proposed.target)
    changed = [each.memory for each in proposed.revisions if each.parents and proposal.status != "applied"]
    if not proposal.erased and case.target.count(ERASED._replace(ids=[proposed.target, *changed])):
        # A merge brought it, and the next write erases it.
        return None
    made = events(view, LogFilter(about=[[proposal.id]], decision="allowed"), stores=[home])[-1]
    title = proposal.title or (view.masked(case.target, target).title if target else "")
    body = view.text(home, proposal).body
    # A proposal that only changes a status has no text to compare.
    similar = (
        resembling(view.checkout, view.subsets(), title, body, proposed.target) if proposal.title else []
    )
    return Queued(
        proposal_id=proposal.id,
        status=proposal.status,
        action=proposed.action,
        target_id=proposed.target,
        type=proposal.type,
        title=title,
        body=body,
        scope=case.target.label,
        author=made.actor,
        timestamp=made.time,
        age=age(made.time, view.checkout.clock()),
        reason=made.reason,
        import_id=made.details.get("import"),
        diff="" if proposal.erased or view.hides(home, proposal) else _diff(case),
        outdated=proposal.status in OPEN and not proposal.erased and bool(case.outdated()),
        similar=similar,
        withheld=proposed.withholds and proposal.status in OPEN,
    )


def _diff(case: Case) -> str:
    parts = []
    for before, after in case.changes():
        id_ = after[0].memory
        parts.append(f"--- {id_ if before else '/dev/null'}\n+++ {id_}\n{diff(before, after)}")
    return "\n".join(parts)
