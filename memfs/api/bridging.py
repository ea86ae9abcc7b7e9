"""Where the bridge meets a project. All that needs no project is in `memfs.bridge`."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memfs.api.calls import writes
from memfs.api.history import History, RecordedFact
from memfs.api.inputs import as_list
from memfs.errors import one_of, usage_error
from memfs.model.ids import short_digest
from memfs.model.plan import Plan
from memfs.system.files import StrPath

if TYPE_CHECKING:
    from memfs.bridge.carrying import Carried

_EPISODE_OUTCOMES = {"carried": "succeeded", "partial": "partial"}


class Bridging(History):
    @writes
    def bridge_publish(
        self,
        handles: str | Sequence[str],
        *,
        repo: StrPath,
        role: str = "scribe",
        write_set: StrPath | None = None,
        stream: str | None = None,
        visibility: str = "project",
        push: bool = False,
        dry_run: bool = False,
    ) -> "Carried":
        """Carry recallable memories of the project into the bridge's `memory/shared/`.

        The write-set is the bridge's own unless one is named.
        """
        from memfs.bridge import carrying, layout, publications, publishing
        from memfs.bridge.entry import SHARED_VISIBILITIES
        from memfs.bridge.write_set import Writer, checked_stream

        writer = Writer(layout.role_named(role), checked_stream(stream))
        visibility = one_of("visibility", visibility, SHARED_VISIBILITIES)
        entries, ids = {}, {}
        for handle in as_list(handles):
            store, memory = self._resolve(handle)
            publishing.require_publishable(store, memory)
            path = layout.published_path(memory.id)
            ids[path] = memory.id
            entries[os.path.basename(path)] = publishing.entry_of(store, memory, writer.role, visibility)
        if not entries:
            raise usage_error("No memory was named.", "Give the ids of the memories to publish.")
        route = carrying.Route(repo, write_set or os.path.join(repo, layout.WRITE_SET), writer, push, dry_run)
        carried = carrying.deliver(entries, layout.SHARED, route, self._clock().date(), self._track)
        # What was there already counts too, so a run that was killed before this point is made good.
        held = [] if dry_run else [ids[path] for path in carried.paths("carried", "unchanged")]
        root = layout.absolute(repo, "the bridge")
        if places := publications.plan_publications(self._private, held, root, carried.gateway):
            self._commit(self._private, Plan("record", places))
        if new := sorted(set(held) - publications.published_among(self._project, held)):
            self._write((self._project, Plan(publications.PUBLISH, subjects=new)))
        self.record_carry(carried)
        return carried

    def record_carry(self, carried: "Carried") -> RecordedFact | None:
        """Note a result of `memfs.bridge.carry` for `history`, unless it was idle or a dry run."""
        if carried.dry_run or carried.outcome == "unchanged":
            return None
        paths = carried.paths("carried")
        # An entry that stayed behind is only counted, since its very name may be private.
        result = carried.outcome if carried.obstacle else carried.tally()
        summary = f"Carry by {carried.role}: {result}"
        key = f"{carried.role}-{short_digest(summary, carried.gateway or '', *paths)[:12]}"
        outcome = _EPISODE_OUTCOMES.get(carried.outcome, "failed")
        return self.record_bridge_operation(key, summary, outcome, paths)
