"""Choosing what the site holds: the project's own store, less what is withheld, erased or out of bounds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from memfs.core import serving
from memfs.core.caveats import objections
from memfs.core.view import View
from memfs.evidence import index
from memfs.govern.rules import mask
from memfs.memories.drift import Drifted, find_drift, project_files
from memfs.memories.proposals import case_of, proposed_by
from memfs.model.content import Content
from memfs.model.memory import Memory, newest_first
from memfs.model.revision import MEMORY
from memfs.model.times import instant, stamp
from memfs.model.vocabulary import TASK
from memfs.recall.hits import is_expired
from memfs.site.diffs import diff_lines
from memfs.site.history import History
from memfs.site.records import CODE, DIVERGED, NEEDS, OBJECTION, OVERDUE, Entry, Proposal, Replaced, Site
from memfs.store.query import OPEN_PROPOSALS, Query
from memfs.store.store import PROJECT
from memfs.system.git import Git
from memfs.text.summary import summary_of

_WITHHELD_TITLE = "A withheld memory"


def gather(view: View) -> Site:
    checkout, store = view.checkout, view.checkout.project
    left_out = serving.left_out(checkout, store)
    shown = {
        memory.id: memory
        for _, memory in view.find(Query(kinds=[MEMORY], erased=False, without_ids=left_out), scope=PROJECT)
        if memory.content and not view.withholds(store, memory)
    }
    history = History(view, shown)
    proposals = sorted(_proposals(view, shown, left_out, history), key=lambda p: (instant(p.made.time), p.id))
    drifts: dict[str, list[Drifted]] = defaultdict(list)
    for found in find_drift(view, scope=PROJECT):
        drifts[found.id].append(found)
    entries = sorted(
        _entries(view, shown, drifts, proposals, history),
        key=lambda entry: (-instant(entry.changed), newest_first(entry.memory)),
    )
    quoted = {id_ for p in proposals if not p.withheld for id_ in (p.id, *p.memory.links.get("quotes", ()))}
    refs = checkout.review.refs
    return Site(
        name=checkout.settings.project_name,
        date=stamp(checkout.clock())[:10],
        branch=refs.branch if refs else "",
        commit=Git(checkout.root).commit_id("HEAD") if refs else "",
        memories={entry.id: entry for entry in entries},
        proposals={proposal.id: proposal for proposal in proposals},
        attention=_attention(entries, proposals, [*drifts]),
        files=project_files(checkout.root),
        holds={*shown, *quoted, *history.quoted},
    )


def _entries(
    view: View,
    shown: Mapping[str, Memory],
    drifts: Mapping[str, Sequence[Drifted]],
    proposals: Sequence[Proposal],
    history: History,
) -> Iterator[Entry]:
    checkout, store = view.checkout, view.checkout.project
    checked = index.all_current(checkout.root, store, index.CHECKED)
    references = {memory.id: each.verdict.references for memory, each in checked}
    unsettled = checkout.review.with_unreviewed_changes(store, Query(kinds=[MEMORY]))
    replaced, waiting, now = _replacements(shown), defaultdict(list), checkout.clock()
    for proposal in proposals:
        for id_ in proposal.targets:
            waiting[id_].append(proposal.id)
    for id_ in checkout.track([*shown], "Reading"):
        memory = shown[id_]
        text = view.text(store, memory)
        needs = {
            CODE: id_ in drifts,
            OVERDUE: memory.recallable and is_expired(text, now),
            DIVERGED: memory.diverged,
        }
        yield Entry(
            memory=memory,
            text=text,
            summary=summary_of(text, memory.type),
            state="retired" if not memory.recallable else "task" if memory.type == TASK else "current",
            needs=[need for need, holds in needs.items() if holds],
            unreviewed=id_ in unsettled and not checkout.review.stands_reviewed(store, memory),
            references=references.get(id_, ()),
            drifts=drifts.get(id_, ()),
            changes=[*map(_described, drifts.get(id_, ()))],
            steps=history.steps(memory),
            replaces=[_replaced(view, shown[old], memory, text) for old in sorted(replaced.get(id_, ()))],
            proposals=waiting.get(id_, ()),
        )


def _described(drift: Drifted) -> str:
    # It may quote a line of code, which never passed the gate.
    return mask(drift.describe()) if drift.reference and drift.reference.now else drift.describe()


def _replacements(shown: Mapping[str, Memory]) -> dict[str, set[str]]:
    """Find what each memory replaced. Either of the two may hold the link."""
    replaced: dict[str, set[str]] = defaultdict(set)
    for memory in shown.values():
        replaced[memory.id].update(id_ for id_ in memory.links.get("supersedes", ()) if id_ in shown)
        for newer in memory.links.get("superseded_by", ()):
            replaced[newer].add(memory.id)
    return replaced


def _replaced(view: View, old: Memory, new: Memory, text: Content) -> Replaced:
    # With one revision on both sides, only the texts differ.
    revision = new.successor()
    before = view.text(view.checkout.project, old)
    return Replaced(old.id, diff_lines((revision, before), (revision, text), ()))


def _proposals(
    view: View, shown: Mapping[str, Memory], left_out: set[str], history: History
) -> Iterator[Proposal]:
    store = view.checkout.project
    objecting = {
        objection.proposal_id
        for id_ in view.proposed_for_change(store) & shown.keys()
        for objection in objections(view, store, id_)
    }
    for _, memory in view.find(OPEN_PROPOSALS._replace(without_ids=left_out), scope=PROJECT):
        if memory.proposed is None:
            continue
        case, action = case_of(view.checkout, store, memory), proposed_by(memory).action
        targets = [*dict.fromkeys(each.memory for each in memory.proposed.revisions if each.parents)]
        if any(
            each.erased or view.is_outside_spaces(store, each) for each in store.get_many(targets).values()
        ):
            continue
        outdated = bool(case.outdated())
        # One from before its memory was withheld and restored may repeat the text that was taken out.
        is_closed = any(id_ not in shown or (outdated and history.was_withheld(id_)) for id_ in targets)
        if is_closed or view.withholds(store, memory):
            made = history.first_step(memory, with_reason=False)
            blank = memory._replace(title="", slug="", tags=(), paths=())
            nothing = Content(memory.id)
            yield Proposal(blank, action, made, _WITHHELD_TITLE, nothing, outdated=outdated, withheld=True)
            continue
        text, made = view.text(store, memory), history.first_step(memory)
        proposal = Proposal(
            memory=memory,
            action=action,
            made=made,
            title=text.title or (shown[targets[0]].title if targets else memory.id),
            text=text,
            summary=made.reason or summary_of(text, memory.type),
            targets=targets,
            diffs=[diff_lines(before, after, shown) for before, after in case.changes() if before],
            outdated=outdated,
        )
        yield proposal._replace(needs=[OBJECTION]) if memory.id in objecting else proposal


def _attention(
    entries: Sequence[Entry], proposals: Sequence[Proposal], worst_first: Sequence[str]
) -> dict[str, Sequence[Entry | Proposal]]:
    # What an agent has withheld is out of recall until a person decides, so it goes first.
    # What can only be rejected goes last.
    waiting = sorted(proposals, key=lambda proposal: (proposal.outdated, not proposal.withheld))
    everything: list[Entry | Proposal] = [*entries, *waiting]
    needy = {need: [each for each in everything if need in each.needs] for need in NEEDS}
    ranks = {id_: rank for rank, id_ in enumerate(worst_first)}
    needy[CODE].sort(key=lambda each: ranks[each.id])
    needy[OVERDUE].sort(key=lambda each: instant(each.text.expires))
    return {**needy}
