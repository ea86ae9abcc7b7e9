"""What an agent reads as a session starts."""

from contextlib import suppress
from typing import TYPE_CHECKING

from memfs.api.calls import reads
from memfs.api.freshness import Freshness
from memfs.api.inputs import require_limit
from memfs.api.searching import Searching

if TYPE_CHECKING:
    from memfs.recall.session import Session


class Waking(Freshness, Searching):
    @reads
    def session(self, query: str = "", *, limit: int = 5) -> "Session":
        """What to know on waking: open tasks, standing rules, what is recent, and what needs attention."""
        from memfs.recall.session import wake

        require_limit(limit)
        outputs = self._remembered_states()
        if outputs is None:
            from memfs.api.writing import Writing

            writing = self._part(Writing)
            with suppress(OSError), writing._locked():
                outputs = writing._refresh("mark")
        name = self._settings.project_name
        return wake(self._reaches(), name, query, limit, outputs or [], self._citations, self._clock())
