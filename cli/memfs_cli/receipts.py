"""The lines that the receipts of several commands share."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memfs.core.caveats import UNREVIEWED, caveat_lines
from memfs.core.receipts import Receipt
from memfs.evidence.verdict import Reference
from memfs.memories.show import Shown
from memfs.model.text import flatten, preview
from memfs.outputs.state import OutputState, SavedEdit
from memfs_cli.terminal import indented, table

if TYPE_CHECKING:
    from memfs.core.audit import Event
    from memfs.meaning.state import SearchState
    from memfs.memories.decide import Decision
    from memfs.memories.inspection import Inspection
    from memfs.sources.following import SourceChange

_SOURCES_NAMED = 10
_STATES = {
    "current": "is current.",
    "refreshed": "was refreshed.",
    "stale": "is out of date; see its STALE.md. `memfs export` on the default branch refreshes it.",
}
_EDITS = {
    "private": "{path} was edited by hand. The edit is saved as the private memory {id}.",
    "revised": "{path} was edited, so {id} is revised.",
    "retired": "{path} was deleted, so {id} is retired.",
    "pending": "{path} was changed by hand. The change waits as a proposal: `memfs approve {id} --apply`.",
    "refused": "{path} was edited, and is left as it is. {problem}",
}


def search_line(state: "SearchState") -> str:
    if state.by_meaning != "on":
        return f"by words. {state.problem or '`memfs setup search` adds meaning.'}"
    line = f"by words and meaning, {state.embedded:,} of {state.total:,} embedded."
    if state.embedded < state.total:
        return f"{line} {state.problem or 'The rest is being embedded in the background.'}"
    return line


def receipt_lines(receipt: Receipt) -> Iterator[str]:
    if receipt.operation_id:
        scope = ":".join(filter(None, [receipt.scope, receipt.scope_key]))
        yield f"Scope: {scope}, visible to {receipt.visible_to}."
    yield from changed_output_lines(receipt.outputs, receipt.next_step)
    if receipt.unmatched_paths:
        yield f"No file matches {', '.join(map(flatten, receipt.unmatched_paths))}, from the project's root."
        yield "  If that is a mistake: `memfs correct ID --action revise --path GLOB`"
    for id_, title, scope, relation, command in receipt.overlaps:
        verb = "nearly repeats" if relation == "duplicate" else "may contradict"
        yield f"It {verb} {id_} ({scope}): {title}"
        yield f"  To change that one instead: `{command}`"


def changed_output_lines(states: Sequence[OutputState], next_step: str | None = None) -> Iterator[str]:
    for state in states:
        yield from (
            _note_lines(state) if state.state == "current" or state.notes_current else output_lines([state])
        )
    if next_step:
        yield next_step


def output_lines(states: Sequence[OutputState]) -> Iterator[str]:
    for state in states:
        lead = "is out of date; {}." if state.state == "stale" else "could not be refreshed: {}"
        if state.notes_current:
            yield f"{state.output} has this branch's notes. The default branch refreshes its pages."
        else:
            yield f"{state.output} {lead.format(state.problem) if state.problem else _STATES[state.state]}"
        yield from _note_lines(state)


def _note_lines(state: OutputState) -> Iterator[str]:
    for verb, paths in (("Wrote", state.written), ("Removed", state.removed)):
        if paths:
            yield f"{verb} {paths[0] if len(paths) == 1 else f'{len(paths):,} notes in {state.output}'}."
    yield from saved_lines(state.saved_edits)


def saved_lines(edits: Sequence[SavedEdit]) -> Iterator[str]:
    for path, id_, status, problem in edits:
        line = _EDITS[status].format(path=path, id=id_, problem=problem)
        yield f"{line} It needs a look, since {problem}." if problem and status == "pending" else line


def decision_lines(decision: "Decision") -> Iterator[str]:
    for id_, status, record_id, record_status in decision.proposals:
        yield f"{id_} is {status}" + (f": {record_id} is {record_status}." if record_id else ".")
    yield from decision.notes
    yield from receipt_lines(decision.receipt)


def memory_lines(memory: Shown) -> Iterator[str]:
    yield flatten(memory.title) or ("(its text is withheld from agents)" if memory.withheld else "(no text)")
    remarks = (("diverged", memory.diverged), (UNREVIEWED, memory.unreviewed))
    facts = {
        "id": memory.id,
        "type": memory.type if memory.kind == "memory" else f"{memory.kind} ({memory.type})",
        "status": ", ".join([memory.status, *memory.flags, *(word for word, holds in remarks if holds)]),
        "scope": memory.scope,
        "revision": str(memory.revision),
        "date": memory.timestamp,
        "review by": memory.expires,
        "tags": ", ".join(memory.tags),
        "paths": ", ".join(memory.paths),
        "source": memory.source,
        "names": ", ".join(map(_reference, memory.references)),
        "evidence": _evidence(memory),
        **{name.replace("_", " "): ", ".join(ids) for name, ids in memory.links.items()},
    }
    yield from (f"  {line}" for line in table([(name, value) for name, value in facts.items() if value]))
    yield from (f"! {line}" for line in caveat_lines(memory))
    for copy in memory.overruled_by:
        yield f"! Recall leaves it out, since its shared copy {copy} was retracted or revised."
    if memory.body:
        yield f"\n{memory.body}"


def _reference(reference: Reference) -> str:
    where = reference.where if reference.kind != "name" and reference.where != reference.name else ""
    facts = [fact for fact in (where, reference.state) if fact not in ("", "holds")]
    return reference.name + (f" ({', '.join(facts)})" if facts else "")


def _evidence(memory: Shown) -> str:
    if not memory.references:
        return ""
    since = f", compared with commit {memory.checked_since[:12]}" if memory.checked_since else ""
    return memory.evidence + since + (", the oldest of this shallow clone" if memory.shallow else "")


def event_lines(events: Sequence["Event"]) -> Iterator[str]:
    rows = []
    for event in events:
        about = ", ".join(event.source_ids) if event.records <= 2 else f"{event.records:,} records"
        rules = "".join(
            f" [{rule}{f' {field}:{line}' if field else ''}]" for rule, field, line in event.violations
        )
        policy = "overrode" if event.violations and event.policy == "allowed" else event.policy
        reason = f' "{preview(event.reason, 100)}"' if event.reason else ""
        rows.append(
            (event.time[:19] + "Z", event.action, policy, event.scope, event.actor, about + rules + reason)
        )
    return table(rows)


def inspection_lines(result: "Inspection") -> Iterator[str]:
    yield from memory_lines(result.source)
    yield "\nRevisions"
    for revision in result.revisions:
        reason = f': "{flatten(revision.reason)}"' if revision.reason else ""
        made = f"{revision.action} by {flatten(revision.actor)} at {revision.time[:19]}Z"
        yield f"  {revision.revision}. {made}{reason}"
        if revision.parents and revision.diff:
            yield indented(revision.diff)
    if result.derivations:
        yield f"\nDerived from it: {', '.join(result.derivations)}"
    yield "\nAudit"
    yield from (f"  {line}" for line in event_lines(result.audits))


def source_lines(changes: "Sequence[SourceChange]") -> Iterator[str]:
    """Name the first few changed sources, and every memory that one retires."""
    retired = [each for each in changes if _retires(each)]
    others = [*dict.fromkeys(each._replace(id=None) for each in changes if not _retires(each))]
    for path, change, _, _, reason in others[:_SOURCES_NAMED]:
        yield f"  {change}: {flatten(path)}" + (f" ({reason})" if reason else "")
    if len(others) > _SOURCES_NAMED:
        yield f"  and {len(others) - _SOURCES_NAMED:,} more"
    for path, _, _, id_, reason in retired:
        yield f"  retired: {id_}, {'in' if reason else 'gone from'} {flatten(path)}" + (
            f" ({reason})" if reason else ""
        )
    if retired:
        yield "  To keep one: `memfs correct ID --action restore`."


def _retires(change: "SourceChange") -> bool:
    return bool(change.id) and change.change in ("vanished", "refused")
