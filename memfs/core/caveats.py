"""What a reader must know beside a memory's text: it is unreviewed, disputed, or its code has changed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from memfs.core.serving import is_in_force
from memfs.core.view import View
from memfs.evidence.index import check_new, verdicts
from memfs.evidence.verdict import INCIDENTAL, Reference, Verdict, summary
from memfs.model.content import Content
from memfs.model.memory import Memory
from memfs.model.text import flatten, preview
from memfs.store import log
from memfs.store.query import OPEN_PROPOSALS
from memfs.store.store import PROJECT, Store

UNREVIEWED = "unreviewed"
_CHARS = 200
_OBJECTIONS = 3


class Objection(NamedTuple):
    """A change to the memory that an agent has proposed, and that waits for a person."""

    proposal_id: str
    action: str
    author: str
    reason: str | None


class Served(Protocol):
    """Any result that serves a memory. `caveats` gives these fields."""

    @property
    def unreviewed(self) -> bool: ...
    @property
    def reviewed_text(self) -> str | None: ...
    @property
    def objections(self) -> Sequence[Objection]: ...
    @property
    def broken_references(self) -> Sequence[Reference]: ...


def caveats(view: View, store: Store, memory: Memory) -> dict[str, Any]:
    """Work out the fields of `Served`. `reviewed_text` is the start of what an unreviewed change replaced."""
    review = view.checkout.review
    is_waiting = memory.proposed is not None and memory.status == "pending"
    unreviewed = is_waiting or (
        store.scope == PROJECT and (memory.id in review.removed or not review.stands_reviewed(store, memory))
    )
    objected = objections(view, store, memory.id)
    private = view.checkout.private
    if store is not private and private.exists():
        # Recall shows a copy in place of its private original.
        for source in memory.links.get("derived_from", ()):
            objected += objections(view, private, source)
    verdict = verdict_on(view, store, memory)
    names_code = bool(verdict.references or memory.paths)
    return {
        "unreviewed": unreviewed or (names_code and review.has_unreviewed_confirmation(store, memory.id)),
        "reviewed_text": _replaced(view, store, memory) if unreviewed else None,
        "objections": objected[:_OBJECTIONS],
        "evidence": verdict.evidence,
        "broken_references": verdict.broken,
    }


def check_together(view: View, served: Sequence[tuple[Store, Memory]]) -> None:
    """Check memories against the code in one search of it, where `caveats` would make one for each."""
    for store in dict.fromkeys(store for store, _ in served):
        check_new(view.checkout.root, store, [memory.id for home, memory in served if home is store])


def verdict_on(view: View, store: Store, memory: Memory) -> Verdict:
    """Check a memory against the code. The names in it are part of its text, and are hidden with it."""
    found = {} if view.hides(store, memory) else verdicts(view.checkout.root, store, [memory])
    return found.get(memory.id, Verdict())


def caveat_lines(served: Served) -> Iterator[str]:
    """Say each caveat, but for the bare fact of being unreviewed, on a line of its own."""
    if served.broken_references:
        aside = INCIDENTAL if all(each.incidental for each in served.broken_references) else ""
        yield f"May be out of date: {summary(served.broken_references)}{aside}."
    if served.reviewed_text is not None:
        yield f'Not yet reviewed. It replaces: "{served.reviewed_text}"'
    for proposal_id, action, author, reason in served.objections:
        because = f': "{reason}"' if reason else ""
        yield f"Objection by {author}, who proposes '{action}' ({proposal_id}){because}"


def objections(view: View, store: Store, id_: str) -> list[Objection]:
    if id_ not in view.proposed_for_change(store):
        return []
    found = []
    for proposal in store.find(OPEN_PROPOSALS._replace(labels={"changes": [id_]})):
        if (
            proposal.proposed
            and proposal.proposed.action not in ("confirm", "pin", "unpin")
            and is_in_force(view.checkout, store, proposal)
        ):
            made = log.operations(store, log.LogFilter(["propose", "import"], about=[[proposal.id]]), limit=1)
            for _, operation, _ in made:
                reason = view.text_named(store, operation.reasons.get(proposal.id, ""))
                why = preview(reason.body, _CHARS) if reason else None
                found.append(Objection(proposal.id, proposal.proposed.action, flatten(operation.actor), why))
    return found


def last_reviewed(view: View, store: Store, id_: str) -> Memory | None:
    """Make a memory as its reviewed revisions alone would have it."""
    from memfs.model.heads import fold

    reviewed = view.checkout.review.reviewed_revisions(store, id_)
    history = [entry for entry in store.history(id_) if entry.id in reviewed] if reviewed else []
    return fold(history, store.text_named) if history else None


def _replaced(view: View, store: Store, memory: Memory) -> str | None:
    for id_ in (memory.id, *memory.links.get("supersedes", ())):
        before = last_reviewed(view, store, id_)
        if before and before.recallable and (text := view.text_named(store, before.content)):
            now = view.text(store, memory)
            if (text.title, text.body) != (now.title, now.body):
                return _start_of_change(text, now)
    return None


def _start_of_change(before: Content, now: Content) -> str | None:
    """Quote the earlier text's start or, if that still stands, the lines further on that do not."""
    old, new = (preview(f"{t.title}: {t.body}" if t.body else t.title, _CHARS) for t in (before, now))
    if old != new:
        return old
    kept = set(now.body.splitlines())
    return preview("\n".join(line for line in before.body.splitlines() if line not in kept), _CHARS) or None


def author_of(store: Store, memory: Memory) -> str:
    """Name who last changed a record."""
    made = log.makings(store, memory.id)
    return flatten(made[memory.heads[0]][0].actor)
