"""Each memory's revisions, less any text that was ever withheld."""

from collections.abc import Container, Sequence

from memfs.core.view import View
from memfs.memories.proposals import proposed_by
from memfs.model.heads import by_id
from memfs.model.memory import Memory
from memfs.model.operation import Operation
from memfs.model.revision import PROPOSAL, Recorded
from memfs.model.text import flatten
from memfs.model.times import instant
from memfs.site.diffs import diff_lines
from memfs.site.records import Step
from memfs.store import log
from memfs.store.query import Query


class History:
    """The project's operations, read once."""

    def __init__(self, view: View, shown: Container[str]) -> None:
        self.view, self._store, self._shown = view, view.checkout.project, shown
        logged = log.operations(self._store, log.LogFilter())
        self._operations = {each.name: each.operation for each in logged}
        # The newest come first, so each record is left with the operation that made it.
        self._first = {id_: each.name for each in logged for id_ in {*each.ids} - {*each.operation.subjects}}
        applied = self._store.find(Query(kinds=[PROPOSAL], statuses=["applied"]))
        self._applied = {each.id(): one for one in applied if one.proposed for each in one.proposed.revisions}
        self._may_say_why: dict[str, bool] = {}
        # The records that a reason which was shown speaks of.
        self.quoted: set[str] = set()

    def first_step(self, memory: Memory, *, with_reason: bool = True) -> Step:
        name = self._first.get(memory.id) or log.makings(self._store, memory.id)[memory.heads[0]][0].operation
        return self._step(memory.id, memory.heads[0], 1, name, with_reason=with_reason)

    def steps(self, memory: Memory) -> list[Step]:
        """List a memory's revisions, newest first."""
        if memory.number == 1 and len(memory.heads) == 1:
            return [self.first_step(memory)]
        known, made = by_id(self._store.history(memory.id)), log.makings(self._store, memory.id)
        history = sorted(known.values(), key=lambda each: (each.revision.number, instant(each.time), each.id))
        last_withheld = _last_withheld(history)
        barred = {each.revision.content for each in history if each.revision.number <= last_withheld}
        texts = {
            name: self.view.text_named(self._store, name)
            for name in {each.revision.content for each in history} - barred | {memory.content}
        }
        steps = []
        for id_, _, revision, *_ in reversed(history):
            parent = next((known[each].revision for each in revision.parents if each in known), None)
            # The reason for a restore is likely to speak of what was withheld.
            is_open = not last_withheld or revision.number > last_withheld + 1
            is_open = is_open and all(each.content in texts for each in (revision, parent or revision))
            step = self._step(memory.id, id_, revision.number, made[id_][0].operation, with_reason=is_open)
            if parent and is_open:
                before, after = ((each, texts[each.content]) for each in (parent, revision))
                step = step._replace(diff=diff_lines(before, after, self._shown))
            steps.append(step._replace(withheld=not is_open))
        return steps

    def was_withheld(self, id_: str) -> bool:
        return bool(_last_withheld(self._store.history(id_)))

    def _step(self, id_: str, revision: str, number: int, name: str, *, with_reason: bool) -> Step:
        operation = self._operations[name]
        actor, action, applied_by = flatten(operation.actor), operation.action, ""
        if action == "apply" and (proposal := self._applied.get(revision)) and proposal.id != id_:
            with_reason = with_reason and not self._is_closed(proposal)
            proposed = self.first_step(proposal, with_reason=with_reason)
            if proposed.reason:
                self.quoted.update([proposal.id, *proposal.links.get("quotes", ())])
            actor, action, applied_by = proposed.actor, proposed_by(proposal).action, actor
            reason = proposed.reason
        else:
            reason = self._reason(name, operation, id_) if with_reason and id_ in operation.reasons else ""
        # The operation that replaces one memory also writes the other.
        action = "remember" if number == 1 and action == "supersede" else action
        return Step(number, operation.time, actor, action, reason, applied_by=applied_by)

    def _reason(self, name: str, operation: Operation, id_: str) -> str:
        """Read a reason. It speaks of all the records of its operation, so all must be open."""
        if name not in self._may_say_why:
            others = operation.reasons if len(operation.reasons) > 1 else ()
            self._may_say_why[name] = not any(map(self._is_closed, self._store.get_many(others).values()))
            if self._may_say_why[name]:
                self.quoted.update(others)
        text = self._may_say_why[name] and self.view.text_named(self._store, operation.reasons[id_])
        return text.body if text else ""

    def _is_closed(self, memory: Memory) -> bool:
        view, store = self.view, self._store
        if memory.erased or view.withholds(store, memory) or view.hides(store, memory):
            return True
        return memory.number > 1 and self.was_withheld(memory.id)


def _last_withheld(history: Sequence[Recorded]) -> int:
    """Find the number of the last revision in which a memory was withheld, or 0."""
    return max((each.revision.number for each in history if each.revision.flags), default=0)
