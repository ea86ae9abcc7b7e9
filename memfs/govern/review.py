"""What is reviewed: merged, or made or approved by a person on this machine.

A name in a branch proves nothing, so the user's data folder has an empty file for each operation made here.
"""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from memfs.model.encoding import Json, encode
from memfs.model.ids import digest
from memfs.model.memory import Memory
from memfs.model.operation import FOLLOW
from memfs.model.revision import Recorded
from memfs.model.vocabulary import TASK
from memfs.store import log
from memfs.store.log import Making
from memfs.store.query import Query
from memfs.store.refs import Refs, read_refs
from memfs.store.settings import PULL_REQUEST, policy_of
from memfs.store.store import PROJECT, Store
from memfs.system.files import create_file

if TYPE_CHECKING:
    from memfs.model.plan import Cause

_NOTHING_REMOVED = "refs at which nothing merged is removed"


class Review:
    """Facts about one checkout at one moment. They change no exported byte."""

    def __init__(self, root: str, home: str, project: Store, settings: Json) -> None:
        self._root = root
        self._home = home
        self._project = project
        self._settings = settings

    @cached_property
    def refs(self) -> Refs | None:
        """None outside git."""
        return read_refs(self._root, self._project)

    @cached_property
    def policy(self) -> Json:
        """The settings that govern agents: as they are merged, unless a person has changed them here."""
        here, merged = policy_of(self._settings), self.refs and self.refs.policy
        return (
            here if merged is None or here == merged or self.was_made_here(self._change_to(here)) else merged
        )

    @property
    def leads_to_pull_request(self) -> bool:
        """Whether what an agent writes to the project here will be reviewed by being merged."""
        refs = self.refs
        if not (refs and refs.has_remote and refs.branch) or refs.on_default_branch:
            return False
        return self.policy.get("review") == PULL_REQUEST

    @property
    def could_use_pull_request(self) -> bool:
        """Whether only being on the default branch keeps an agent's write from such a review."""
        refs = self.refs
        return (
            bool(refs and refs.has_remote and refs.on_default_branch)
            and self.policy.get("review") == PULL_REQUEST
        )

    def note_made_here(self, name: str) -> None:
        # If this is lost, the change only waits for its merge.
        with suppress(OSError):
            os.makedirs(self._home, mode=0o700, exist_ok=True)
            os.makedirs(os.path.dirname(self._path(name)), exist_ok=True)
            create_file(self._path(name), b"")

    def note_policy(self, document: Json) -> None:
        """Note that a person has set the policy in these settings."""
        self.note_made_here(self._change_to(policy_of(document)))

    def was_made_here(self, name: str) -> bool:
        return os.path.exists(self._path(name))

    def is_reviewed(self, store: Store, making: Making) -> bool:
        if store.scope != PROJECT or self.refs is None:
            return bool(making.vouched)
        return bool(making.merged or (making.vouched and self.was_made_here(making.operation)))

    def reviewed_revisions(self, store: Store, id_: str) -> set[str]:
        made = self.makings(store, id_)
        return {
            revision for revision in made if any(self.is_reviewed(store, each) for each in made[revision])
        }

    def makings(self, store: Store, id_: str) -> dict[str, list[Making]]:
        """Find what made each revision of a record, with `merged` as the refs now stand."""
        return log.makings(store, id_, merged=store.scope == PROJECT and self.refs is not None)

    def stands_reviewed(self, store: Store, memory: Memory) -> bool:
        """Whether a record's present state was reviewed."""
        reviewed = self.reviewed_revisions(store, memory.id)
        if memory.erased:
            return any(each.revision.erases and each.id in reviewed for each in store.history(memory.id))
        return reviewed.issuperset(memory.heads)

    def has_unreviewed_confirmation(self, store: Store, id_: str) -> bool:
        """Whether the last to confirm a memory of the project did so unreviewed, which makes no revision."""
        last = log.last_confirmation(store, id_) if store.scope == PROJECT and self.refs else None
        return last is not None and not self.is_reviewed(store, last)

    def is_protected(self, store: Store, memory: Memory) -> bool:
        """Whether an agent's change to it needs review, as it does once any revision was reviewed.

        A person's name is believed here: it gives no power, and may be all that shows who made an old note.
        """
        if (store.key and memory.type != TASK) or (
            store.scope == PROJECT and self.refs and not self.refs.answered
        ):
            return True
        made = self.makings(store, memory.id).values()
        return any(one.vouched or one.merged or one.action == FOLLOW for each in made for one in each)

    def cause(self, store: Store, memory: Memory) -> "Cause":
        """Say with what authority a record's present state passes on to its copies."""
        if store.scope != PROJECT:
            return "reviewed" if self.stands_reviewed(store, memory) else "agent"
        is_reviewed = self.stands_reviewed(store, memory) and (memory.erased or memory.id not in self._behind)
        return "reviewed" if is_reviewed else "branch"

    @cached_property
    def removed(self) -> dict[str, list[Recorded]]:
        """By record, the merged revisions that this branch has removed, which is an unreviewed change."""
        refs, cache = self.refs, self._project.cache
        if not (refs and refs.merged_commit) or cache.memo(_NOTHING_REMOVED) == refs.signature:
            return {}
        from memfs.store.merged import removed_revisions

        by_record = defaultdict(list)
        for each in removed_revisions(self._root, self._project, refs):
            by_record[each.revision.memory].append(each)
        if not by_record:
            cache.set_memos({_NOTHING_REMOVED: refs.signature}, volatile=True)
        return dict(by_record)

    def with_unreviewed_changes(self, store: Store, query: Query) -> set[str]:
        """Find the matching records that have an operation which is not reviewed."""
        by_merging = store.scope == PROJECT and self.refs is not None
        made = log.unsettled(store, query, by_merging=by_merging)
        return {id_ for id_, making in made if not self.is_reviewed(store, making)}

    @cached_property
    def _behind(self) -> set[str]:
        """The records of which this checkout lacks a merged revision, since it removed that or is older."""
        if not (self.refs and self.refs.merged_commit):
            return set()
        from memfs.store.merged import absent_revisions

        absent = absent_revisions(self._root, self._project, self.refs.merged_commit)
        return {each.revision.memory for each in absent}

    def _change_to(self, policy: Json) -> str:
        """Name a change of policy by both of its ends, so that a branch cannot bring back an old one."""
        merged = self.refs and self.refs.policy
        return digest(encode({"store": self._settings["store_id"], "from": merged, "to": policy}))

    def _path(self, name: str) -> str:
        return f"{self._home}/made/{name[:2]}/{name[2:]}"
