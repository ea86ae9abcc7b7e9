"""Recording which memories helped, and which misled."""

from typing import TYPE_CHECKING

from memfs.api.calls import writes
from memfs.api.searching import Searching
from memfs.api.writing import Writing
from memfs.errors import usage_error
from memfs.model.plan import Plan
from memfs.model.revision import MEMORY

if TYPE_CHECKING:
    from memfs.api.cited import Cited


class Citing(Writing, Searching):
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
