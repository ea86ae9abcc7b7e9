"""What was done here, derived from git and recorded facts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from memfs.api.calls import reads, writes
from memfs.api.inputs import as_list, require_limit
from memfs.api.memories import Memories
from memfs.api.reverts import Reverts
from memfs.api.writing import Receipt
from memfs.errors import MemfsError, one_of
from memfs.model.plan import Plan
from memfs.system import git
from memfs.system.files import path_as_text

if TYPE_CHECKING:
    from sqlite3 import Connection

    from memfs.history.database import State
    from memfs.history.facts import Fact
    from memfs.history.results import EpisodeList, HistoryStatus, RebuildReport, ShownEpisode

_Answer = TypeVar("_Answer")


class RecordedFact(NamedTuple):
    # Also the id of the record, for `show` and `correct`.
    episode_id: str
    source_kind: str
    # Only a finished one becomes an episode, and an erased one is never recorded again.
    state: Literal["finished", "unfinished", "erased"]
    receipt: Receipt


class History(Memories, Reverts):
    @reads
    def history_status(self, *, allow_stale: bool = False) -> "HistoryStatus":
        """The counters of the last rebuild. Like every reader of history, it refuses if that is stale."""
        from memfs.history.database import read_state
        from memfs.history.results import status_of

        state, stale = self._from_history(read_state, allow_stale)
        return status_of(state, stale=stale)

    @reads
    def history_list(
        self,
        text: str = "",
        *,
        paths: Sequence[str] = (),
        kinds: Sequence[str] = (),
        actors: Sequence[str] = (),
        outcomes: Sequence[str] = (),
        limit: int = 0,
        allow_stale: bool = False,
    ) -> "EpisodeList":
        """Episodes, newest first. Paths are from the project's root or the repository's."""
        from memfs.history.episode import OUTCOMES, SOURCE_KINDS
        from memfs.history.reading import Wanted, matching
        from memfs.history.results import EpisodeList, summary_of

        require_limit(limit)
        relative = [path_as_text(path) for path in self._code_paths(paths) if path != "."]
        wanted = Wanted(
            [*(f"/{path}" for path in self._repository_paths(paths)), *relative],
            [one_of("kind", kind, SOURCE_KINDS) for kind in as_list(kinds)],
            as_list(actors),
            [one_of("outcome", outcome, OUTCOMES) for outcome in as_list(outcomes)],
            text,
        )
        found, stale = self._from_history(
            lambda database: [*islice(matching(database, self._private, wanted), limit or None)], allow_stale
        )
        return EpisodeList(stale, [summary_of(episode) for episode in found])

    @reads
    def history_show(self, handle: str, *, reveal: bool = False, allow_stale: bool = False) -> "ShownEpisode":
        """One episode, by its id or its commit's hash, or a prefix of either."""
        from memfs.history.reading import find
        from memfs.history.results import shown

        episode, stale = self._from_history(
            lambda database: find(database, self._private, handle), allow_stale
        )
        return shown(episode, reveal=reveal, stale=stale)

    @reads
    def history_rebuild(self) -> "RebuildReport":
        """Derive the episodes from the facts as they are now, reading only what changed."""
        from memfs.history.results import report_of

        return report_of(self._rebuild_history())

    def history_refresh(self) -> "RebuildReport | None":
        """Rebuild history if it was ever built and is now stale; otherwise None."""
        from memfs.history.database import is_built

        if is_built(self._project.base) and self.history_status(allow_stale=True).stale:
            return self.history_rebuild()
        return None

    @writes
    def record_session(
        self,
        key: str,
        summary: str = "",
        outcome: str | None = None,
        *,
        commits: Sequence[str] = (),
        started_at: str | datetime | None = None,
        ended_at: str | datetime | None = None,
        finished: bool = True,
    ) -> RecordedFact:
        """Record an agent's session in the private store. The same key again adds to what is known."""
        from memfs.history.episode import SESSION
        from memfs.history.facts import Fact

        return self._record_fact(
            Fact(SESSION, key, summary, outcome, started_at, ended_at, finished, commits)
        )

    @writes
    def record_run(
        self,
        key: str,
        summary: str = "",
        outcome: str | None = None,
        *,
        commits: Sequence[str] = (),
        started_at: str | datetime | None = None,
        ended_at: str | datetime | None = None,
        finished: bool = True,
    ) -> RecordedFact:
        """Record one run of a job, as `record_session` records a session."""
        from memfs.history.episode import RUN
        from memfs.history.facts import Fact

        return self._record_fact(Fact(RUN, key, summary, outcome, started_at, ended_at, finished, commits))

    @writes
    def record_bridge_operation(
        self, key: str, summary: str = "", outcome: str = "succeeded", paths: Sequence[str] = ()
    ) -> RecordedFact:
        """Record one carry, with the paths that it wrote, from the project's root."""
        from memfs.history.episode import BRIDGE_OPERATION, ChangedPath
        from memfs.history.facts import Fact

        changed = [ChangedPath(path, "modified") for path in self._repository_paths(paths)]
        return self._record_fact(Fact(BRIDGE_OPERATION, key, summary, outcome, paths=changed))

    def _rebuild_history(self) -> "State":
        from memfs.history.database import writing
        from memfs.history.rebuild import rebuild

        # The facts are read under the file's lock, so the later of two rebuilds sees the later facts.
        return writing(
            self._project.base,
            lambda db: rebuild(db, self._history_sources(), self._private, int(self._clock().timestamp())),
        )

    def _from_history(
        self, question: Callable[["Connection"], _Answer], allow_stale: bool
    ) -> tuple[_Answer, bool]:
        """The answer, and whether it is stale."""
        from memfs.history.database import Damaged, read_state, reading

        def ask(database: "Connection") -> tuple[_Answer, bool]:
            built_from = read_state(database).fingerprint
            stale = built_from != self._history_sources().fingerprint()
            if stale and not allow_stale:
                why = (
                    "commits, recorded facts or settings have changed" if built_from else "it was never built"
                )
                hint = "Run `memfs history rebuild`, or pass --allow-stale."
                raise MemfsError("LBR-MEMORY-001", f"The memory projection is stale: {why}.", hint)
            return question(database), stale

        try:
            return reading(self._project.base, ask)
        except Damaged:
            self._rebuild_history()
            return reading(self._project.base, ask)

    def _record_fact(self, fact: "Fact") -> RecordedFact:
        from memfs.history import facts, gitlog
        from memfs.history.episode import episode_id

        repository = git.find_repository(self.root)
        commits = gitlog.named_commits(repository, as_list(fact.commits))
        fact = fact._replace(
            key=facts.checked_key(fact.key),
            commits=[commit.id for commit in commits],
            paths=[*fact.paths, *(path for commit in commits for path in commit.paths)],
        )
        id_ = episode_id(self._settings.store_id, fact.kind, fact.key)
        head = ""
        # Without git's answer it only lacks an anchor.
        with suppress(MemfsError):
            head = gitlog.read_head(repository).commit
        edit = facts.plan_fact(self._private, id_, fact, self.actor, head, self._clock())
        plan = Plan("record", [edit] if edit and edit.content else [])
        receipt = self._write((self._private, plan)).receipt
        if edit is None:
            return RecordedFact(id_, fact.kind, "erased", receipt)
        finished = edit.revision.status == "active"
        return RecordedFact(id_, fact.kind, "finished" if finished else "unfinished", receipt)
