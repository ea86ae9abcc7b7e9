"""The public API. Each method names its feature's function, and loads it only when it is called."""

from __future__ import annotations

import builtins
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, TypeVar

from memfs.core.calls import read, run, write
from memfs.core.checkout import Checkout, Clock, Entropy, utc_now
from memfs.core.inputs import new_content
from memfs.core.spaces import Space, read_spaces
from memfs.outputs.state import OutputState
from memfs.sources.following import following
from memfs.store.scopes import narrowest
from memfs.system.files import StrPath
from memfs.system.progress import Track, silent

if TYPE_CHECKING:
    from memfs.branches.changes import BranchDiff
    from memfs.branches.resolve import Resolution
    from memfs.bridge.carrying import Carried
    from memfs.core.audit import Event
    from memfs.core.transaction import Transaction
    from memfs.core.view import View
    from memfs.history.facts import RecordedFact
    from memfs.history.reading import RevertedChange
    from memfs.history.results import EpisodeList, HistoryStatus, RebuildReport, ShownEpisode
    from memfs.memories.cite import Cited
    from memfs.memories.correction_receipt import Correction
    from memfs.memories.decide import Decision
    from memfs.memories.drift import Drifted
    from memfs.memories.inspection import Inspection
    from memfs.memories.pin import Pinned
    from memfs.memories.queue import Queued
    from memfs.memories.remember import Remembered
    from memfs.memories.show import Shown, Summary
    from memfs.memories.supersede import Superseded
    from memfs.memories.tasks import TaskView
    from memfs.outputs.results import ExportedFiles, Removed
    from memfs.project.export import Exported
    from memfs.project.link import Linked, ProjectView
    from memfs.project.status import Status
    from memfs.project.watcher import Watched
    from memfs.recall.context import Pack
    from memfs.recall.precheck import Precheck
    from memfs.recall.search import Result
    from memfs.recall.session import Session
    from memfs.recall.synthesis import Synthesis
    from memfs.reflect.drain import Drained
    from memfs.reflect.maintenance import MaintenanceReport
    from memfs.reflect.reflection import Reflection
    from memfs.reflect.runs import ReviewStatus
    from memfs.setup.edits import Setup
    from memfs.setup.events import Answer as HookAnswer
    from memfs.setup.events import Event as HookEvent
    from memfs.setup.search import SearchSetup
    from memfs.sharing.mounts import MountState, Synced
    from memfs.sharing.share import Shared
    from memfs.site.export import ExportedSite
    from memfs.sources.receipt import Imported, ImportStatus
    from memfs.sources.recording import Unfollowed
    from memfs.verify.report import Verification

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Workspace:
    """One project's memory, with a method for each command. Use it from one thread at a time."""

    def __init__(
        self,
        root: str,
        *,
        actor: str | None = None,
        track: Track = silent,
        clock: Clock = utc_now,
        entropy: Entropy = os.urandom,
    ) -> None:
        self.root = root
        self._checkout = Checkout(root, actor=actor, track=track, clock=clock, entropy=entropy)

    @property
    def actor(self) -> str:
        return self._checkout.actor

    # Reading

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
    ) -> builtins.list[Result]:
        """The best matches for any text; quotes make a phrase. Each has all the tags, and a path."""
        from memfs.recall.search import search

        return self._rank(
            search, query, limit, types=types, tags=tags, paths=paths, scope=scope, since=since, until=until
        )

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
    ) -> Pack:
        """The memories for a goal. Its `markdown()`, or with `as_json` its JSON, fits `budget` tokens."""
        from memfs.recall.context import context

        return self._rank(
            context,
            goal,
            intent=intent,
            paths=paths,
            scope=scope,
            limit=limit,
            budget=budget,
            as_json=as_json,
        )

    def precheck(
        self,
        paths: Sequence[str] = (),
        *,
        action: str = "",
        command: str = "",
        staged: bool = False,
        fail_on: str | None = None,
        limit: int = 20,
    ) -> Precheck:
        """The hazards and rules that apply. The result's `failure()` says whether one reaches `fail_on`."""
        from memfs.recall.precheck import precheck

        return self._read(
            precheck, paths, action=action, command=command, staged=staged, fail_on=fail_on, limit=limit
        )

    def session(self, query: str = "", *, limit: int = 5) -> Session:
        """What to know as a session starts: tasks, rules, what is recent and what needs attention."""
        from memfs.recall.session import session

        return self._read(session, query, limit=limit)

    def synthesis(self, topic: str, *, scope: str | None = None, limit: int = 24) -> Synthesis:
        """A brief on one topic, in which every line cites its memory."""
        from memfs.recall.synthesis import synthesis

        return self._read(synthesis, topic, scope=scope, limit=limit)

    def show(self, handle: str) -> Shown:
        """One memory, by id, id prefix, slug or the path of its note."""
        from memfs.memories.show import show

        return self._read(show, handle)

    def list(
        self,
        *,
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        statuses: Sequence[str] = (),
        scope: str | None = None,
        all: bool = False,
        limit: int = 0,
    ) -> builtins.list[Summary]:
        """Newest first. `all`, or a status other than active, includes what is not recallable."""
        from memfs.memories.show import list_memories

        return self._read(
            list_memories, types=types, tags=tags, statuses=statuses, scope=scope, all=all, limit=limit
        )

    def inspect(self, handle: str) -> Inspection:
        """A memory with its revisions, corrections, audit events, derivations and lineage."""
        from memfs.memories.inspection import inspect

        return self._read(inspect, handle)

    def audit(
        self,
        *,
        action: str | None = None,
        actor: str | None = None,
        source_id: str | None = None,
        derived_id: str | None = None,
        scope: str | None = None,
        policy: str | None = None,
        limit: int = 50,
    ) -> builtins.list[Event]:
        """Operations, newest first. `derived_id` finds those that made a memory from something else."""
        from memfs.memories.trail import audit

        return read(
            self._checkout,
            audit,
            action=action,
            actor=actor,
            source_id=source_id,
            derived_id=derived_id,
            scope=scope,
            policy=policy,
            limit=limit,
        )

    def drift(self, *, base: str | None = None) -> builtins.list[Drifted]:
        """Memories whose files were deleted, renamed or largely rewritten, or whose globs match nothing."""
        from memfs.memories.drift import find_drift

        return self._read(find_drift, base)

    def diff(self, ref: str) -> BranchDiff:
        """What this branch, committed or not, has done to the project's memory since it left `ref`."""
        from memfs.branches.changes import branch_diff

        return self._read(branch_diff, ref)

    # Writing

    def remember(
        self,
        title: str,
        body: str = "",
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        paths: Sequence[str] = (),
        scope: str = "private",
        expires: str | None = None,
        reason: str = "",
        allow: Collection[str] = (),
        summary: str | None = None,
    ) -> Remembered:
        """Store a memory. From an agent, anything but a private one becomes a proposal."""
        from memfs.memories.remember import remember

        content = new_content(
            self.root, title, body, tags=tags, paths=paths, expires=expires, summary=summary
        )
        return self._write(remember, content, type=type, scope=scope, reason=reason, allow=allow)

    def propose(
        self,
        title: str,
        body: str = "",
        *,
        type: str | None = None,
        tags: Sequence[str] = (),
        paths: Sequence[str] = (),
        scope_kind: str | None = None,
        visibility: str | None = None,
        expires: str | None = None,
        reason: str = "",
        allow: Collection[str] = (),
        summary: str | None = None,
    ) -> Decision:
        """Put a new memory up for review, whoever asks. The narrower of the two scopes picks the store."""
        from memfs.memories.decide import propose

        content = new_content(
            self.root, title, body, tags=tags, paths=paths, expires=expires, summary=summary
        )
        scope = narrowest(scope_kind, visibility) or "project"
        return self._write(propose, content, type=type, scope=scope, reason=reason, allow=allow)

    def supersede(
        self,
        handle: str,
        title: str,
        body: str = "",
        *,
        type: str | None = None,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        scope_kind: str | None = None,
        visibility: str | None = None,
        expires: str | None = None,
        reason: str = "",
        allow: Collection[str] = (),
        summary: str | None = None,
    ) -> Superseded:
        """Replace a memory with a new one, which takes its type, tags and paths unless told otherwise."""
        from memfs.memories.supersede import supersede

        return self._write(
            following(supersede),
            handle,
            title,
            body,
            type=type,
            tags=tags,
            paths=paths,
            scope=narrowest(scope_kind, visibility),
            expires=expires,
            summary=summary,
            reason=reason,
            allow=allow,
        )

    def correct(
        self,
        handle: str,
        action: str,
        *,
        reason: str = "",
        duplicate_of: str | None = None,
        replacement: str | None = None,
        title: str | None = None,
        body: str | None = None,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        find: str | None = None,
        replace: str | None = None,
        expires: str | None = None,
        expected_revision: int | None = None,
        preview: bool = False,
        allow: Collection[str] = (),
        summary: str | None = None,
        type: str | None = None,
    ) -> Correction:
        """Change a memory's standing or its text. `redact` and `delete` erase it, without asking."""
        from memfs.memories.correct import Rewrite, correct

        return self._write(
            following(correct),
            handle,
            action,
            Rewrite(title, body, tags, paths, find, replace, expires, summary, type),
            others={"duplicate_of": duplicate_of, "superseded_by": replacement},
            reason=reason,
            expected_revision=expected_revision,
            preview=preview,
            allow=allow,
        )

    def edit(
        self, handle: str, editor: Callable[[str], str], *, reason: str = "", allow: Collection[str] = ()
    ) -> Correction:
        """Revise a memory as `editor` changes its note. No lock is held while that runs."""
        from memfs.memories.editing import draft_of, save_draft

        draft = self._write(following(draft_of), handle)
        return self._write(following(save_draft), draft, editor(draft.text), reason=reason, allow=allow)

    def tombstone(self, handle: str, *, reason: str = "") -> Correction:
        """Take a memory out of recall and exports. `restore` undoes it."""
        return self.correct(handle, "tombstone", reason=reason)

    def resolve(
        self,
        handle: str | None = None,
        *,
        keep: str | None = None,
        title: str | None = None,
        body: str | None = None,
        expected_revision: int | None = None,
        reason: str = "",
        allow: Collection[str] = (),
    ) -> Resolution:
        """Join a divergence by keeping one side, by new text, or by both. With neither, list them.

        The listing first settles what needs no choice: erased text that came back, and git's conflicts.
        """
        from memfs.branches.resolve import resolve

        return self._write(
            resolve,
            handle,
            keep=keep,
            title=title,
            body=body,
            expected_revision=expected_revision,
            reason=reason,
            allow=allow,
        )

    def pin(self, handle: str, *, remove: bool = False, reason: str = "") -> Pinned:
        """Keep a memory in the handbook and at the top of every session or, with `remove`, stop that."""
        from memfs.memories.pin import pin

        return self._write(following(pin), handle, remove=remove, reason=reason)

    def cite(self, *handles: str, misled: bool = False) -> Cited:
        """Record in the private store that these memories helped or, with `misled`, led you wrong."""
        from memfs.memories.cite import cite

        return self._write(following(cite), handles, misled=misled)

    # Proposals

    def proposals(self, *, all: bool = False, limit: int = 0) -> builtins.list[Queued]:
        """The queue, oldest first, with each one's diff and the memories that it most resembles."""
        from memfs.memories.queue import queue

        return read(self._checkout, queue, all=all, limit=limit)

    def approve(
        self, *handles: str, import_id: str | None = None, apply: bool = False, reason: str = ""
    ) -> Decision:
        """Approve all of them or none. Only a person can."""
        from memfs.memories.decide import approve

        return self._write(approve, handles, import_id=import_id, then_apply=apply, reason=reason)

    def approve_all(self, *, apply: bool = False, reason: str = "") -> Decision:
        """Approve every open proposal, but for erasures, rivals and outdated ones, which `notes` names."""
        from memfs.memories.decide import approve_all

        return self._write(approve_all, then_apply=apply, reason=reason)

    def approve_edited(self, handle: str, editor: Callable[[str], str], *, reason: str = "") -> Decision:
        """Approve and apply a proposal as `editor` changes its note. No lock is held while that runs."""
        from memfs.memories.amending import approve_draft, proposal_draft

        draft = self._write(proposal_draft, handle)
        return self._write(approve_draft, draft, editor(draft.text), reason=reason)

    def apply(self, *handles: str, import_id: str | None = None) -> Decision:
        """Make the approved changes. Anyone can."""
        from memfs.memories.decide import apply

        return self._write(apply, handles, import_id=import_id)

    def reject(
        self, *handles: str, import_id: str | None = None, reason: str = "", erase: bool = False
    ) -> Decision:
        """Close proposals for good. `erase` also scrubs their text. Only a person can."""
        from memfs.memories.decide import reject

        return self._write(reject, handles, import_id=import_id, reason=reason, erase=erase)

    # Tasks

    def task_add(
        self,
        title: str,
        body: str = "",
        *,
        status: str = "todo",
        priority: str = "medium",
        tags: Sequence[str] = (),
        paths: Sequence[str] = (),
        reason: str = "",
        allow: Collection[str] = (),
    ) -> TaskView:
        """Add a task to the project. The very same open task twice is one task."""
        from memfs.memories.tasks import task_add

        content = new_content(self.root, title, body, tags=tags, paths=paths)
        return self._write(task_add, content, status=status, priority=priority, reason=reason, allow=allow)

    def task_update(
        self,
        handle: str,
        *,
        title: str | None = None,
        body: str | None = None,
        status: str | None = None,
        priority: str | None = None,
        tags: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        reason: str = "",
        allow: Collection[str] = (),
    ) -> TaskView:
        """Change a task. A part that is left at None stays as it is."""
        from memfs.memories.tasks import task_update

        return self._write(
            following(task_update),
            handle,
            title=title,
            body=body,
            status=status,
            priority=priority,
            tags=tags,
            paths=paths,
            reason=reason,
            allow=allow,
        )

    def task_show(self, handle: str) -> TaskView:
        """One task, by id, id prefix or slug."""
        from memfs.memories.tasks import task_show

        return self._read(task_show, handle)

    def task_list(
        self,
        *,
        statuses: Sequence[str] = (),
        priorities: Sequence[str] = (),
        tags: Sequence[str] = (),
        all: bool = False,
        limit: int = 0,
    ) -> builtins.list[TaskView]:
        """Open tasks unless told otherwise: what is under way first, then by priority."""
        from memfs.memories.tasks import task_list

        return self._read(
            task_list, statuses=statuses, priorities=priorities, tags=tags, all=all, limit=limit
        )

    # Importing and exporting

    def import_(
        self,
        *paths: StrPath,
        scope: str | None = None,
        type: str | None = None,
        format: str | None = None,
        again: bool = False,
        force: bool = False,
        preview: bool = False,
        reason: str = "",
        allow: Collection[str] = (),
        once: bool = False,
    ) -> Imported:
        """Read files and folders into memory or, with no path, the earlier sources again."""
        from memfs.sources.importing import import_paths
        from memfs.sources.run import ImportOptions

        options = ImportOptions(
            again=again, force=force, preview=preview, reason=reason, allow=allow, once=once
        )
        return self._write(import_paths, paths, options, scope=scope, type=type, format=format)

    def unfollow(self, *paths: StrPath) -> Unfollowed:
        """Stop following imported files or folders. Their memories stay as the store has them."""
        from memfs.sources.recording import unfollow

        return self._write(unfollow, paths)

    def import_status(self, import_id: str) -> ImportStatus:
        """The receipt of an earlier import."""
        from memfs.sources.receipt import import_status

        return self._read(import_status, import_id)

    def export(
        self,
        output: StrPath | None = None,
        *,
        notes: int | Literal["all"] | None = None,
        tasks: int | None = None,
        task_statuses: Sequence[str] | None = None,
        types: Sequence[str] | None = None,
        hydrate: bool | None = None,
        handbook: bool | None = None,
        writable: bool | None = None,
        reset: bool = False,
        force: bool = False,
        preview: bool = False,
    ) -> Exported:
        """Write the projection. An option left at None stays as the output had it."""
        from memfs.project.export import export

        return self._write(
            export,
            output,
            notes=notes,
            tasks=tasks,
            task_statuses=task_statuses,
            types=types,
            hydrate=hydrate,
            handbook=handbook,
            writable=writable,
            reset=reset,
            force=force,
            preview=preview,
        )

    def export_agents(
        self, format: str, *, types: Sequence[str] | None = None, reset: bool = False, preview: bool = False
    ) -> ExportedFiles:
        """Write rules, decisions, procedures and warnings as one agent's own files, and keep them current."""
        from memfs.project.export import export_agents

        return self._write(export_agents, format, types=types, reset=reset, preview=preview)

    def export_okf(
        self,
        output: StrPath | None = None,
        *,
        scope: str | None = None,
        force: bool = False,
        preview: bool = False,
    ) -> ExportedFiles:
        """Write a store, with its history, as an Open Knowledge Format bundle that `import_` restores."""
        from memfs.project.export import export_okf

        return self._write(export_okf, output, scope=scope, force=force, preview=preview)

    def export_html(self, output: StrPath | None = None, *, preview: bool = False) -> ExportedSite:
        """Write the project's memory as a static site, with what needs a person first."""
        from memfs.site.export import export_html

        return self._write(export_html, output, preview=preview)

    def remove_export(
        self,
        output: StrPath | None = None,
        *,
        format: str = "memory",
        scope: str | None = None,
        preview: bool = False,
    ) -> Removed:
        """Stop an output: delete what memfs owns in it, and nothing else, and take it off the list."""
        from memfs.project.export import remove_export

        return self._write(remove_export, output, format=format, scope=scope, preview=preview)

    def verify(
        self,
        folder: StrPath | None = None,
        *,
        strict: bool = False,
        allow_stale: bool = False,
        base: str | None = None,
        fail_on_drift: bool = False,
    ) -> Verification:
        """Re-hash the stores and re-derive one output, or all that the project lists. Changes nothing.

        With `base`, a git ref, also gate the objects that are new since then, and miss those that are gone.
        `fail_on_drift` adds a problem for each reference to the code that was broken since `base`.
        """
        from memfs.sources.checking import source_problems
        from memfs.verify.project import verify

        sources = partial(source_problems, allow_stale=allow_stale)
        result = run(
            self._checkout,
            verify,
            folder,
            strict=strict,
            allow_stale=allow_stale,
            base=base,
            check_sources=sources,
        )
        if fail_on_drift:
            from memfs.verify.drift import with_drift

            return self._read(with_drift, result, base)
        return result

    # Sharing

    def share(
        self,
        *handles: str,
        scope: str = "project",
        apply: bool = False,
        reason: str = "",
        allow: Collection[str] = (),
    ) -> Shared:
        """Preview a copy of memories in another scope or, with `apply`, make all of them or none."""
        from memfs.sharing.share import share

        return self._write(following(share), handles, scope=scope, apply=apply, reason=reason, allow=allow)

    def promote(
        self,
        handle: str,
        *,
        scope: str | None = None,
        apply: bool = False,
        domain: str | None = None,
        related_to: Sequence[str] = (),
        reason: str = "",
        allow: Collection[str] = (),
    ) -> Shared:
        """Preview or make a candidate, or a raw memory, into a memory of the project or of `scope`."""
        from memfs.sharing.share import promote

        return self._write(
            following(promote),
            handle,
            scope=scope,
            apply=apply,
            domain=domain,
            related_to=related_to,
            reason=reason,
            allow=allow,
        )

    def mount_add(self, scope: str, key: str, url: str) -> Synced:
        """Clone a store's repository into the user's data folder. Mounting it again changes nothing."""
        from memfs.sharing.mounts import mount_add

        return run(self._checkout, mount_add, scope, key, url)

    def mount_list(self) -> builtins.list[MountState]:
        """The mounted stores, each with what it holds and what it has yet to send."""
        from memfs.sharing.mounts import mount_list

        return self._read(mount_list)

    def mount_remove(self, scope: str, key: str = "", *, force: bool = False) -> MountState:
        """Unmount it and delete its clone, which no erasure could reach any more."""
        from memfs.sharing.mounts import mount_remove

        return self._write(mount_remove, scope, key, force=force)

    def sync(self, key: str | None = None) -> Synced:
        """Fetch, merge, commit and push each mounted store. The project's repository is never touched."""
        from memfs.sharing.mounts import sync

        return run(self._checkout, sync, key)

    def space_create(
        self,
        name: str,
        *,
        scopes: Sequence[str] = (),
        types: Sequence[str] = (),
        tags: Sequence[str] = (),
        paths: Sequence[str] = (),
    ) -> Space:
        """Name a filter. Only a person can."""
        from memfs.sharing.spaces import space_create

        return self._write(space_create, name, scopes=scopes, types=types, tags=tags, paths=paths)

    def space_list(self) -> builtins.list[Space]:
        """The project's spaces, each with its filter and its agents."""
        return self._read(lambda view: sorted(read_spaces(view.checkout.settings.document).values()))

    def space_grant(self, name: str, agent: str) -> Space:
        """From now on the agent recalls only within the spaces that it was granted. Only a person can."""
        from memfs.sharing.spaces import space_grant

        return self._write(space_grant, name, agent)

    def space_revoke(self, name: str, agent: str) -> Space:
        """An agent left with no grant recalls everything again. Only a person can."""
        from memfs.sharing.spaces import space_revoke

        return self._write(space_revoke, name, agent)

    def space_preview_agent(
        self, agent: str, spaces: Sequence[str] = (), *, limit: int = 50
    ) -> builtins.list[Summary]:
        """What the agent would recall if it had these spaces; with none named, what it recalls now."""
        from memfs.sharing.spaces import space_preview_agent

        return self._read(space_preview_agent, agent, spaces, limit=limit)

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
    ) -> Carried:
        """Carry recallable memories of the project into the bridge's `memory/shared/`.

        The write-set is the bridge's own unless one is named.
        """
        from memfs.bridge.publishing import publish

        return self._write(
            following(publish),
            handles,
            repo=repo,
            role=role,
            write_set=write_set,
            stream=stream,
            visibility=visibility,
            push=push,
            dry_run=dry_run,
        )

    def record_carry(self, carried: Carried) -> RecordedFact | None:
        """Note a result of `memfs.bridge.carry` for `history`, unless it was idle or a dry run."""
        from memfs.bridge.publishing import record_carry

        return self._write(record_carry, carried)

    # Reflecting

    def reflect(
        self,
        text: str = "",
        *,
        source: str | None = None,
        candidates: Sequence[Mapping[str, Any]] | None = None,
        title: str | None = None,
        intent: str = "general",
        domain: str | None = None,
        scope: str | None = None,
        limit: int = 12,
        persist: bool = False,
    ) -> Reflection:
        """Find candidates in `text` or in `source`, or take them as given. `persist` queues them."""
        from memfs.reflect.reflection import reflect

        return self._write(
            following(reflect),
            text,
            source=source,
            candidates=candidates,
            title=title,
            intent=intent,
            domain=domain,
            scope=scope,
            limit=limit,
            persist=persist,
        )

    def review_drain(
        self,
        *handles: str,
        apply: bool = False,
        limit: int = 50,
        confidence_threshold: float | None = None,
        scope: str | None = None,
        domain: str | None = None,
        related_to: Sequence[str] = (),
        archive_exceptions: bool = False,
        archive_reasons: Sequence[str] = (),
    ) -> Drained:
        """Review the named records, or the queue, and with `apply` promote those that are safe."""
        from memfs.reflect.drain import review_drain

        return self._write(
            review_drain,
            handles,
            apply=apply,
            limit=limit,
            threshold=confidence_threshold,
            scope=scope,
            domain=domain,
            related_to=related_to,
            archive_exceptions=archive_exceptions,
            archive_reasons=archive_reasons,
        )

    def review_dream(
        self,
        *,
        apply: bool = False,
        source_limit: int = 20,
        candidate_limit: int = 50,
        scope: str | None = None,
        archive_exceptions: bool = True,
    ) -> MaintenanceReport:
        """Reflect on new notes, review the queue and look for trouble. `apply` acts on it."""
        from memfs.reflect.maintenance import review_dream

        return self._write(
            review_dream,
            apply=apply,
            source_limit=source_limit,
            candidate_limit=candidate_limit,
            scope=scope,
            archive_exceptions=archive_exceptions,
        )

    def review_status(self, *, limit: int = 10) -> ReviewStatus:
        """The latest runs of `review_dream`, and the latest decisions of automatic review."""
        from memfs.reflect.runs import review_status

        return self._read(review_status, limit=limit)

    # History

    def history_status(self, *, allow_stale: bool = False) -> HistoryStatus:
        """The counters of the last rebuild. Like every reader of history, it refuses if that is stale."""
        from memfs.history.commands import history_status

        return self._read(history_status, allow_stale=allow_stale)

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
    ) -> EpisodeList:
        """Episodes, newest first. Paths are from the project's root or the repository's."""
        from memfs.history.commands import history_list

        return self._read(
            history_list,
            text,
            paths=paths,
            kinds=kinds,
            actors=actors,
            outcomes=outcomes,
            limit=limit,
            allow_stale=allow_stale,
        )

    def history_show(self, handle: str, *, reveal: bool = False, allow_stale: bool = False) -> ShownEpisode:
        """One episode, by its id or its commit's hash, or a prefix of either."""
        from memfs.history.commands import history_show

        return self._read(history_show, handle, reveal=reveal, allow_stale=allow_stale)

    def history_rebuild(self) -> RebuildReport:
        """Derive the episodes from the facts as they are now, reading only what changed."""
        from memfs.history.commands import history_rebuild

        return self._read(history_rebuild)

    def history_refresh(self) -> RebuildReport | None:
        """Rebuild history if it was ever built and is now stale; otherwise None."""
        from memfs.history.commands import history_refresh

        return self._read(history_refresh)

    def history_reverted(self, paths: Sequence[str]) -> Sequence[RevertedChange]:
        """The reverted commits that changed these paths, newest first; none unless history is current."""
        from memfs.history.reverts import reverted

        return self._read(reverted, paths)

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
        times = {"started_at": started_at, "ended_at": ended_at}
        return self._record(
            "agent_session", key, summary, outcome, commits=commits, finished=finished, **times
        )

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
        times = {"started_at": started_at, "ended_at": ended_at}
        return self._record("agent_run", key, summary, outcome, commits=commits, finished=finished, **times)

    def record_bridge_operation(
        self, key: str, summary: str = "", outcome: str = "succeeded", paths: Sequence[str] = ()
    ) -> RecordedFact:
        """Record one carry, with the paths that it wrote, from the project's root."""
        return self._record("bridge_operation", key, summary, outcome, paths=paths)

    # The project, and the tools around it

    def status(self) -> Status:
        """Counts, and what needs attention. Updates `STALE.md`, and changes no committed file."""
        from memfs.project.status import status

        return self._write(status)

    def project_show(self) -> ProjectView:
        """The project's id, name and outputs, and where its private memory is."""
        from memfs.project.link import project_show

        return self._read(project_show)

    def project_link(self, store: str | None = None) -> Linked:
        """Rejoin a moved checkout to its private memory. `store` picks one if several could be it."""
        from memfs.project.link import project_link

        return self._write(project_link, store)

    def project_unlink(self) -> Linked:
        """Stop sharing private memory with the checkouts that this one was taken for. Nothing is deleted."""
        from memfs.project.link import project_unlink

        return self._write(project_unlink)

    def watch(
        self, *, export: bool = False, poll: bool = False, stop: Callable[[], bool] = lambda: False
    ) -> Iterator[Watched]:
        """Keep `STALE.md` true until `stop()` says so, yielding at the start and after each change.

        With `export`, re-import edited sources, and refresh the outputs where `exports.auto` allows.
        """
        from memfs.project.watch import watch

        return watch(self._checkout, export=export, poll=poll, stop=stop)

    def after_git(self, hook: str, arguments: Sequence[str] = ()) -> builtins.list[OutputState]:
        """What git's post-merge, post-checkout, post-rewrite and post-commit hooks do."""
        from memfs.project.git_hooks import after_git

        return self._write(after_git, hook, arguments)

    def setup(self, agents: Sequence[str] = (), *, preview: bool = False, remove: bool = False) -> Setup:
        """Connect claude, codex, cursor, gemini, copilot or opencode; by default, those in use here."""
        from memfs.setup.agents import setup_agents

        return self._write(setup_agents, agents, preview=preview, remove=remove)

    def setup_git(self, *, program: str = "", preview: bool = False, remove: bool = False) -> Setup:
        """Install the merge driver and hooks in this clone, and keep formatters off memfs's files.

        `program` is the `memfs` for git to run where there is none on the PATH.
        """
        from memfs.setup.git import setup_git

        return self._write(setup_git, program=program, preview=preview, remove=remove)

    def setup_search(self, *, model: StrPath | None = None, remove: bool = False) -> SearchSetup:
        """Turn on search by meaning: download the model, or take it from the folder `model`, and embed."""
        from memfs.setup.search import setup_search

        return run(self._checkout, setup_search, model, remove=remove)

    def hook_recall(self, event: HookEvent) -> HookAnswer | None:
        """What an agent should know at this moment of its session, if anything."""
        from memfs.setup.agent_hooks import hook_recall

        return hook_recall(self._checkout, event)

    def hook_record(self, event: HookEvent) -> None:
        """Note for history that a session began or ended. Its transcript is never read."""
        if event.kind == "session_start" and not event.subagent:
            self.record_session(event.session, finished=False)
        elif event.kind == "session_end":
            self.record_session(event.session)
            self.history_refresh()

    def _read(self, command: Callable[Concatenate[View, _P], _R], /, *args: _P.args, **kw: _P.kwargs) -> _R:
        return read(self._checkout, following(command), *args, **kw)

    def _rank(self, command: Callable[Concatenate[View, _P], _R], /, *args: _P.args, **kw: _P.kwargs) -> _R:
        """Run a read that needs the full-text index."""
        from memfs.recall.index import build_if_new

        build_if_new(self._checkout.project)
        return self._read(command, *args, **kw)

    def _write(
        self, command: Callable[Concatenate[Transaction, _P], _R], /, *args: _P.args, **kw: _P.kwargs
    ) -> _R:
        return write(self._checkout, command, *args, **kw)

    def _record(self, *parts: Any, **known: Any) -> RecordedFact:
        from memfs.history.facts import Fact, record_fact

        return self._write(record_fact, Fact(*parts, **known))
