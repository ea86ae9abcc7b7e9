"""The lines that the receipts of several commands share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from memfs.core.receipts import Receipt
from memfs.model.text import flatten
from memfs.outputs.state import OutputState, SavedEdit
from memfs.sources.following import AFTER_A_REFUSAL, REFUSED, SourceChange

if TYPE_CHECKING:
    from memfs.meaning.state import SearchState
    from memfs.memories.decide import Decision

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


def source_lines(changes: Sequence[SourceChange]) -> Iterator[str]:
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
    yield from refusal_lines(each.reason or "" for each in changes)


def refusal_lines(reasons: Iterable[str]) -> Iterator[str]:
    if any(reason.startswith(REFUSED) for reason in reasons):
        yield f"  {AFTER_A_REFUSAL}"


def _retires(change: SourceChange) -> bool:
    return bool(change.id) and change.change in ("vanished", "refused")
