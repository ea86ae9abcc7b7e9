"""A revision is one memory's whole state, with its place in that memory's history."""

import re
from collections.abc import Mapping, Sequence
from sys import intern
from typing import NamedTuple

from memfs.model.encoding import Json, object_at, objects_at, text_at, texts_at, trimmed, without_empty
from memfs.model.ids import derived_id, digest, is_hash, is_id, is_word

Links = Mapping[str, Sequence[str]]

# Kinds of record. Only a memory is ever recalled or exported.
MEMORY = "memory"
PROPOSAL = "proposal"
RECEIPT = "receipt"
CANDIDATE = "candidate"
# A session, a run or a bridge operation.
FACT = "history_fact"
# The statuses of a proposal that can still be applied.
OPEN = ("pending", "approved")
# The link on an agent's addition that waits as a proposal. Meanwhile, that agent recalls it.
FOR_ITS_AUTHOR = "recalled_by"
# A pin is a link, since any flag takes a memory out of recall.
PINNED = "pinned"
PIN: Links = {PINNED: ("yes",)}

_is_link_target = re.compile(r"[a-z0-9_:.-]{3,64}").fullmatch
_MAX_NUMBER = 2**31


class Proposed(NamedTuple):
    """The very revisions that a proposal would make. Any new text is the proposal's own content."""

    action: str
    revisions: Sequence["Revision"]

    @property
    def target(self) -> str:
        return self.revisions[0].memory

    @property
    def withholds(self) -> bool:
        """Whether it is of the kind that stops a leak, for which the text leaves recall before review."""
        return self.action in ("hide", "mark_sensitive", "redact", "delete", "withhold")

    def id(self) -> str:
        """Derived from the change, so that approving an id approves that text on that base and no other."""
        return derived_id("prop", self.action, *(revision.id() for revision in self.revisions))


class Revision(NamedTuple):
    memory: str
    type: str
    content: str = ""
    status: str = "active"
    number: int = 1
    parents: Sequence[str] = ()
    flags: Sequence[str] = ()
    links: Links = {}
    kind: str = MEMORY
    proposed: Proposed | None = None

    def to_json(self) -> Json:
        document = self._asdict()
        document["kind"] = "" if self.kind == MEMORY else self.kind
        document["links"] = {name: sorted(set(targets)) for name, targets in self.links.items() if targets}
        document["flags"] = sorted(set(self.flags))
        document["parents"] = sorted(self.parents)
        if self.proposed:
            revisions = [revision.to_json() for revision in self.proposed.revisions]
            document["proposed"] = {"action": self.proposed.action, "revisions": revisions}
        return without_empty(document)

    def id(self) -> str:
        return digest(_canonical(self.to_json()))

    def state(self) -> bytes:
        """Equal for revisions that differ only in how they were reached."""
        return _canonical(self._replace(number=1, parents=()).to_json())

    @property
    def erases(self) -> bool:
        return self.status == "deleted" or "redacted" in self.flags


class Recorded(NamedTuple):
    """A revision as a store holds it."""

    id: str
    time: str
    revision: Revision
    # The bytes that the id hashes.
    source: bytes = b""
    # From its operation: whether it falls with its parent, and which detail, if any, names its memory's note.
    dependent: bool = False
    naming: str = ""

    def without_source(self) -> "Recorded":
        return Recorded(self.id, self.time, self.revision, b"", self.dependent, self.naming)


def _canonical(document: Json) -> bytes:
    import orjson

    return trimmed(orjson.dumps(document, option=orjson.OPT_SORT_KEYS))


def record(document: Json, time: str, dependent: bool = False, naming: str = "") -> Recorded:
    """Raises ValueError or TypeError for anything that is not a well-formed revision."""
    source = _canonical(document)
    return Recorded(digest(source), time, _read_revision(document), source, dependent, naming)


def _read_revision(document: Json) -> Revision:
    number = document.get("number")
    if type(number) is not int or not 0 < number < _MAX_NUMBER:
        raise ValueError("'number' is missing or malformed")
    return Revision(
        text_at(document, "memory", is_id),
        intern(text_at(document, "type", is_word)),
        text_at(document, "content", is_hash) if "content" in document else "",
        intern(text_at(document, "status", is_word)),
        number,
        texts_at(document, "parents", is_hash) if "parents" in document else (),
        texts_at(document, "flags", is_word) if "flags" in document else (),
        _read_links(document),
        text_at(document, "kind", is_word) if "kind" in document else MEMORY,
        _read_proposed(object_at(document, "proposed")) if "proposed" in document else None,
    )


def _read_links(document: Json) -> Links:
    links = object_at(document, "links")
    for name, targets in links.items():
        if not (is_word(name) and type(targets) is list and targets and all(map(_is_link_target, targets))):
            raise ValueError("'links' holds a malformed entry")
    return links


def _read_proposed(document: Json) -> Proposed:
    revisions = objects_at(document, "revisions")
    if not revisions or any("proposed" in revision for revision in revisions):
        raise ValueError("'proposed' is malformed")
    return Proposed(
        text_at(document, "action", is_word), [_read_revision(revision) for revision in revisions]
    )
