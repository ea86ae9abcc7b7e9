"""The part of recall that needs nothing of writing: searches, context packs, prechecks and briefs."""

import os
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from memfs.api.calls import reads
from memfs.api.inputs import as_list, require_limit
from memfs.api.reverts import Reverts
from memfs.errors import MemfsError, one_of, usage_error
from memfs.store.store import Filter, condition_for
from memfs.system import git
from memfs.system.files import path_as_text

if TYPE_CHECKING:
    from memfs.recall.citations import Citations
    from memfs.recall.context import Pack
    from memfs.recall.precheck import Precheck
    from memfs.recall.reach import Reach
    from memfs.recall.search import Result
    from memfs.recall.synthesis import Synthesis


class Searching(Reverts):
    @reads
    def search(
        self,
        query: str,
        limit: int = 10,
        *,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        paths: Sequence[str] = (),
        scope: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> list["Result"]:
        """The best matches for any text; quotes make a phrase. Each has all the tags, and a path."""
        from memfs.recall import places, search
        from memfs.recall.reach import dated, narrowed

        require_limit(limit)
        reaches = dated(self._reaches(scope), since, until)
        if types or tags:
            wanted = Filter(self._types_named(types), as_list(tags))
            reaches = narrowed(reaches, *condition_for(wanted))
        if asked := self._asked_paths(paths):
            reaches = places.about(reaches, asked)
        return search.search(reaches, query, limit, self._citations, self._clock())

    @reads
    def context(
        self,
        goal: str = "",
        *,
        intent: str = "general",
        paths: Sequence[str] = (),
        scope: str | None = None,
        limit: int = 12,
        budget: int = 4000,
        as_json: bool = False,
    ) -> "Pack":
        """The memories for a goal. Its `markdown()`, or with `as_json` its JSON, fits `budget` tokens."""
        from memfs.recall import context
        from memfs.recall.relevance import relevant

        require_limit(limit)
        intent, asked = one_of("intent", intent, context.INTENTS), self._asked_paths(paths)
        if not (goal.strip() or asked):
            raise usage_error("A context pack needs a goal or a path.", 'Try `memfs context "add retries"`.')
        if budget < 1:
            raise usage_error(f"The budget cannot be {budget}.", "Give a number of tokens, such as 4000.")
        found = relevant(self._reaches(scope), goal, asked, limit, self._citations, spare=context.NAMED)
        return context.pack(found, intent, limit, budget, self._clock(), as_json=as_json)

    @reads
    def precheck(
        self,
        paths: Sequence[str] = (),
        *,
        action: str = "",
        command: str = "",
        staged: bool = False,
        fail_on: str | None = None,
        limit: int = 20,
    ) -> "Precheck":
        """The hazards and rules that apply. The result's `failure()` says whether one reaches `fail_on`."""
        from memfs.recall.precheck import SEVERITIES, Precheck, Reverted, check

        require_limit(limit)
        fail_on = None if fail_on is None else one_of("severity", fail_on, SEVERITIES)
        asked = self._asked_paths(paths)
        if not (asked or action.strip() or command.strip() or staged):
            raise usage_error("There is nothing to check.", "Give --path, --action, --command or --staged.")
        asked += self._staged_paths() if staged else []
        found = check(self._reaches(), asked, action, command, limit, self._citations, self._clock())
        reverted = [
            Reverted(c.commit, c.title, c.reverted_by, c.reason) for c in self.history_reverted(asked)
        ]
        return Precheck(*found, fail_on, reverted[: limit or None])

    @reads
    def synthesis(self, topic: str, *, scope: str | None = None, limit: int = 24) -> "Synthesis":
        """A brief on one topic, in which every line cites its memory."""
        from memfs.recall.relevance import relevant
        from memfs.recall.synthesis import synthesise

        require_limit(limit)
        if not topic.strip():
            raise usage_error("A synthesis needs a topic.", 'Try `memfs synthesis "database migrations"`.')
        found = relevant(self._reaches(scope), topic, (), limit, self._citations)
        return synthesise(topic, found, limit, self._clock())

    def _reaches(self, scope: str | None = None) -> list["Reach"]:
        """The stores that recall reads, each with the condition that bounds it there."""
        from memfs.recall.reach import Reach

        return [Reach(store, *self._bound(store)) for store in self._stores(scope)]

    def _citations(self, ids: Collection[str]) -> dict[str, "Citations"]:
        from memfs.recall.citations import citation_counts

        return citation_counts(self._stores(), ids)

    def _asked_paths(self, paths: Sequence[str]) -> list[str]:
        """From the project's root, but for a path that exists only as seen from the working folder."""
        meant = [
            os.path.abspath(path)
            if os.path.exists(path) and not os.path.exists(f"{self.root}/{path}")
            else path
            for path in as_list(paths)
        ]
        from_root = zip(self._code_paths(meant), self._code_paths(paths), strict=True)
        return [
            path_as_text(os.path.normpath(typed if os.path.isabs(path) else path))
            for path, typed in from_root
        ]

    def _staged_paths(self) -> list[str]:
        if git.find_repository(self.root) is None:
            raise MemfsError(
                "no_repository", "--staged needs a git repository.", "Name the files with --path."
            )
        names = git.git(
            self.root, "diff", "--cached", "--name-only", "--relative", "--no-renames", "-z", hook_index=True
        )
        paths = path_as_text(os.fsdecode(names)).split("\0")
        return [path for path in paths if path and not path.startswith(".sibyl/")]
