"""One memory in full, and its audit trail."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from memfs.core.caveats import UNREVIEWED, caveat_lines
from memfs.evidence.verdict import Reference
from memfs.memories.show import Shown
from memfs.model.text import flatten, preview
from memfs_cli.terminal import indented, table

if TYPE_CHECKING:
    from memfs.core.audit import Event
    from memfs.memories.inspection import Inspection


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
