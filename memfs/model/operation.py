"""An operation is at once the commit point, the receipt and the audit event. It holds no free text."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from memfs.model.encoding import Json, decode, encode, object_at, objects_at, text_at, texts_at, without_empty
from memfs.model.ids import is_hash, is_id, is_word
from memfs.model.revision import Recorded, Revision, record
from memfs.model.times import instant

# The action that records a followed file's change.
FOLLOW = "follow"
# The action that says its subject is still true of the code. It makes no revision, so no note shows it.
CONFIRM = "confirm"
# The detail by which an operation says that this project followed its memories' files while they existed.
FOLLOWS = "follows"
# Actions that record, after a merge, what was part of the merged change. Reverting that undoes them too.
EDIT_NOTE, DELETE_NOTE, JOIN_DUPLICATES = _DEPENDENT = ("edit_note", "delete_note", "join_duplicates")
# Details that list the memories whose notes have part of their id in their names from then on:
# because a branch wrote the note, or because another note had the name.
BRANCH_NOTES, NAME_TAKEN = _NAMINGS = ("branch_notes", "name_taken")


def is_agent(actor: str) -> bool:
    return actor.startswith("agent:")


class Violation(NamedTuple):
    """Where a rule matched. Never what it matched."""

    rule: str
    field: str = ""
    line: int = 0


class Operation(NamedTuple):
    time: str
    actor: str
    action: str
    decision: str = "allowed"
    # The rules that denied it or, if it was allowed, that a person overrode.
    violations: Sequence[Violation] = ()
    # Memories that it is about without changing them.
    subjects: Sequence[str] = ()
    # For each memory, the content object that holds the reason given.
    reasons: Mapping[str, str] = {}
    # Words, ids and numbers, such as the scope that a denied write was meant for.
    details: Json = {}
    # For each memory, and the hash of each of its paths, a sample of hashes of that file's lines.
    anchors: Mapping[str, Mapping[str, str]] = {}
    # In a private store, the mark of the clone that wrote it.
    checkout: str = ""

    @property
    def is_vouched_for(self) -> bool:
        """Whether it says that a person made or approved it, or the change that it follows from."""
        return bool(self.details.get("reviewed", self.action == "apply" or not is_agent(self.actor)))

    def erased_reasons(self, erased: Container[str]) -> list[str]:
        """One reason is kept for each memory of an operation, and goes for all when one of them is erased."""
        return [*self.reasons.values()] if any(memory in erased for memory in self.reasons) else []

    def to_json(self) -> Json:
        document = self._asdict()
        violations = [without_empty(violation._asdict()) for violation in document.pop("violations")]
        document["policy"] = without_empty({"decision": document.pop("decision"), "violations": violations})
        return without_empty(document)

    def to_bytes(self, revisions: Sequence[Revision]) -> bytes:
        return encode({**self.to_json(), "revisions": [revision.to_json() for revision in revisions]})


def read_operation(data: bytes) -> tuple[Operation, list[Recorded]]:
    """Raises ValueError or TypeError for anything that is not a well-formed operation."""
    document = decode(data)
    time = text_at(document, "time", bool)
    instant(time)
    policy = object_at(document, "policy")
    reasons = object_at(document, "reasons")
    for memory in reasons:
        text_at(reasons, memory, is_hash)
    anchors = object_at(document, "anchors")
    for memory in anchors:
        for path in object_at(anchors, memory):
            text_at(anchors[memory], path)
    operation = Operation(
        time,
        text_at(document, "actor", bool),
        text_at(document, "action", is_word),
        text_at(policy, "decision", is_word),
        [_read_violation(violation) for violation in objects_at(policy, "violations")],
        texts_at(document, "subjects", is_id),
        reasons,
        object_at(document, "details"),
        anchors,
        text_at(document, "checkout"),
    )
    dependent, details = operation.action in _DEPENDENT, operation.details
    recorded = [record(revision, time, dependent) for revision in objects_at(document, "revisions")]
    if named := {id_: key for key in _NAMINGS if key in details for id_ in texts_at(details, key, is_id)}:
        recorded = [entry._replace(naming=named.get(entry.revision.memory, "")) for entry in recorded]
    return operation, recorded


def _read_violation(document: Json) -> Violation:
    line = document.get("line", 0)
    if type(line) is not int:
        raise ValueError("'line' is not a number")
    return Violation(text_at(document, "rule", is_word), text_at(document, "field"), line)
