"""What an import did, as told at once and as `import-status` tells it later."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from memfs.core.transaction import Outcome as Submitted
from memfs.core.view import View
from memfs.errors import MemfsError
from memfs.govern import gate
from memfs.model.content import Content
from memfs.model.plan import Edit, edit_with_text
from memfs.model.revision import MEMORY, RECEIPT, Revision
from memfs.model.times import instant
from memfs.outputs.state import OutputState
from memfs.sources.following import REFUSED
from memfs.sources.locating import Note
from memfs.sources.planning import ImportPlanner, Planned
from memfs.sources.records import file_origin
from memfs.sources.run import ImportRun
from memfs.store import log

if TYPE_CHECKING:
    from memfs.sources.restoration import Restoration

Outcome = Literal["added", "revised", "proposed"]


class Entry(NamedTuple):
    # The proposal's id if the outcome is "proposed".
    id: str
    outcome: Outcome
    path: str
    title: str
    type: str
    status: str
    scope: str


class Vanished(NamedTuple):
    path: str
    id: str


class Imported(NamedTuple):
    # None if nothing was written.
    import_id: str | None
    preview: bool
    added: int
    revised: int
    proposed: int
    unchanged: int
    memories: list[Entry]
    left_out: list[Note]
    remarks: list[Note]
    vanished: list[Vanished]
    outputs: list[OutputState]
    next_step: str | None
    # How many of the records that were read are followed from now on.
    followed: int = 0


class ImportStatus(NamedTuple):
    import_id: str
    time: str
    actor: str
    memories: list[Entry]
    # These two are known only on the machine that ran the import.
    left_out: list[Note]
    remarks: list[Note]


def account_slice(
    planner: ImportPlanner, planned: Sequence[Planned], submitted: Submitted, *, preview: bool
) -> Imported:
    _, proposals, refused = submitted
    entries, left_out, unchanged = [], [], 0
    for record, id_, edit in planned:
        if id_ in refused:
            where = gate.describe(refused[id_], record.draft.body_offset)
            left_out.append(Note(record.label, f"{REFUSED}: {where}"))
            planner.named.add(record.origin)
        elif edit is None or (id_ in proposals and proposals[id_] in planner.earlier_proposals):
            unchanged += 1
        else:
            revision, title = edit.revision, edit.content.title if edit.content else ""
            outcome: Outcome = "proposed" if id_ in proposals else "revised" if revision.parents else "added"
            facts = (record.file.name, title, revision.type, revision.status, planner.store.scope)
            entries.append(Entry(proposals.get(id_, id_), outcome, *facts))
    return _tallied(entries, unchanged, left_out, [], preview=preview)


def account(run: ImportRun, slices: Sequence[Imported], *, preview: bool) -> Imported:
    left_out = [*run.left_out, *(note for planner in run.planners for note in planner.left_out)]
    left_out += [note for part in slices for note in part.left_out]
    remarks = [note for planner in run.planners for note in planner.remarks]
    entries = [entry for part in slices for entry in part.memories]
    result = _tallied(entries, sum(part.unchanged for part in slices), left_out, remarks, preview=preview)
    return result._replace(
        vanished=[Vanished(*note) for note in run.vanished],
        followed=sum(len(planner.followed) for planner in run.planners),
    )


def _tallied(
    entries: list[Entry], unchanged: int, left_out: list[Note], remarks: list[Note], *, preview: bool
) -> Imported:
    counts = Counter(entry.outcome for entry in entries)
    return Imported(
        import_id=None,
        preview=preview,
        added=counts["added"],
        revised=counts["revised"],
        proposed=counts["proposed"],
        unchanged=unchanged,
        memories=entries,
        left_out=sorted(left_out),
        remarks=sorted(remarks),
        vanished=[],
        outputs=[],
        next_step=None,
    )


def account_restoration(plan: "Restoration", submitted: Submitted, *, preview: bool) -> Imported:
    _, proposals, refused = submitted
    entries, left_out, name = [], list(plan.left_out), plan.found.name
    revised = {edit.revision.memory for edit in plan.plain if edit.revision.parents}
    for id_ in dict.fromkeys(edit.revision.memory for edit in (*plan.whole, *plan.plain)):
        memory = plan.found.memories[id_]
        if id_ in refused:
            left_out.append(Note(f"{name}#{id_}", f"{REFUSED}: {gate.describe(refused[id_])}"))
        elif memory.kind == MEMORY:
            outcome: Outcome = "proposed" if id_ in proposals else "revised" if id_ in revised else "added"
            facts = (name, memory.title, memory.type, memory.standing, plan.store.scope)
            entries.append(Entry(proposals.get(id_, id_), outcome, *facts))
    return _tallied(entries, plan.unchanged, left_out, plan.remarks, preview=preview)


def joined(first: Imported, second: Imported) -> Imported:
    """Counts and lists add up. Of the other fields, the first that says anything stands."""
    fields: list[Any] = [
        one + other if type(one) in (int, list) else one or other  # type: ignore[operator]
        for one, other in zip(first, second, strict=True)
    ]
    return Imported(*fields)


def plan_notes(import_id: str, run: ImportRun, result: Imported) -> Edit:
    """File names stay out of shared stores, and go when a memory from one of those files is erased."""
    origins = {origin for planner in run.planners for origin in planner.named}
    data = {
        "left_out": [[*note] for note in result.left_out],
        "remarks": [[*note] for note in result.remarks],
    }
    # A file whose memory is erased already must not be named again.
    data["left_out"] = [note for note in data["left_out"] if not note[1].startswith("was erased")]
    links = {"quotes": [*origins, *(file_origin(path) for path, _ in data["left_out"])]}
    return edit_with_text(Revision(import_id, RECEIPT, kind=RECEIPT, links=links), Content("", data=data))


def as_seen(view: View, entries: list[Entry]) -> list[Entry]:
    """Blank the title and the path of each memory that the actor may not read."""
    hidden = view.hidden_among(entry.id for entry in entries)
    return [entry._replace(title="", path="") if entry.id in hidden else entry for entry in entries]


def import_status(view: View, typed: str) -> ImportStatus:
    stores = view.checkout.stores()
    logged = [(store, operation) for store in stores for operation in log.allowed(store, "import")]
    logged.sort(key=lambda each: -instant(each[1].time))
    known = {str(operation.details.get("import")): operation for _, operation in logged}
    matches = [id_ for id_ in known if id_.startswith(typed.strip())]
    if len(matches) != 1:
        hint = f"Recent imports: {', '.join(list(known)[:5])}." if known else "Nothing was imported yet."
        raise MemfsError("not_found", f"No one import matches '{typed.strip()}'.", hint)
    (import_id,) = matches
    entries, notes = [], {}
    for store in stores:
        # A restore makes no revisions of its own, and names its records as subjects.
        ours = (op for home, op in logged if home is store and op.details.get("import") == import_id)
        members = {
            id_: 1 for operation in ours if operation.details.get("restored") for id_ in operation.subjects
        }
        members |= log.import_members(store, import_id)
        for memory in store.get_many(members).values():
            outcome: Outcome = (
                "proposed" if memory.proposed else "added" if members[memory.id] == 1 else "revised"
            )
            content = view.text(store, memory)
            path = content.source.get("path", "")
            entries.append(
                Entry(memory.id, outcome, path, content.title, memory.type, memory.status, store.scope)
            )
        if kept := store.get(import_id):
            notes = dict(view.text(store, kept).data)
    left_out, remarks = ([Note(*note) for note in notes.get(key, ())] for key in ("left_out", "remarks"))
    entries.sort(key=lambda entry: entry.path)
    return ImportStatus(import_id, known[import_id].time, known[import_id].actor, entries, left_out, remarks)
