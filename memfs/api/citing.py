"""The part of recall that may write: waking, and citing."""

from contextlib import suppress
from typing import TYPE_CHECKING

from memfs.api.calls import reads, writes
from memfs.api.history import History
from memfs.api.inputs import require_limit
from memfs.api.searching import Searching
from memfs.errors import usage_error
from memfs.model.plan import Plan
from memfs.model.revision import MEMORY

if TYPE_CHECKING:
    from memfs.api.cited import Cited
    from memfs.recall.session import Session


class Recalling(History, Searching):
    @reads
    def session(self, query: str = "", *, limit: int = 5) -> "Session":
        """What to know on waking: open tasks, standing rules, what is recent, and what needs attention."""
        from memfs.recall.session import wake

        require_limit(limit)
        outputs = self._remembered_states()
        if outputs is None:
            with suppress(OSError), self._locked():
                outputs = self._refresh("mark")
        name = self._settings.project_name
        return wake(self._reaches(), name, query, limit, outputs or [], self._citations, self._clock())

    @writes
    def cite(self, *handles: str, misled: bool = False) -> "Cited":
        """Record in the private store that these memories helped or, with `misled`, led you wrong."""
        from memfs.api.cited import Cited, CitedMemory
        from memfs.recall.citations import CITE

        if not handles:
            raise usage_error("There is nothing to cite.", "Give the id of a memory.")
        found = {m.id: m for _, m in (self._resolve(handle, MEMORY) for handle in handles)}
        plan = Plan(CITE, subjects=[*found], details={"misled": True} if misled else {})
        receipt = self._write((self._private, plan)).receipt
        counts = self._citations(found)
        return Cited([CitedMemory(id_, m.title, *counts[id_]) for id_, m in found.items()], misled, receipt)
