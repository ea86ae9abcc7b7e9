"""Keeping the outputs of every store current, or flagged as stale."""

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from memfs.core import branch_notes, freshness
from memfs.core.freshness import RefreshMode
from memfs.errors import MemfsError
from memfs.model.memory import Memory
from memfs.model.plan import Plan
from memfs.outputs.formats import reviewed_output
from memfs.outputs.note import ids_in, render_note
from memfs.outputs.options import Options
from memfs.outputs.output import Output, listed, typed_output
from memfs.outputs.plan import OutputPlan
from memfs.outputs.planner import plan_job, plan_output
from memfs.outputs.single_notes import note_ids, plan_notes, remove_notes_of, write_notes, wrong_notes
from memfs.outputs.stale import update_branch_notice, update_notice
from memfs.outputs.stale_file import void_notice
from memfs.outputs.state import DUE, OutputState, SavedEdit
from memfs.outputs.writer import remove_leftovers, remove_output, write_output
from memfs.store.settings import PULL_REQUEST, read_settings
from memfs.store.store import Store, retry_on_missing_content
from memfs.system.conflicts import has_conflict_markers
from memfs.system.failures import io_error
from memfs.system.files import path_as_text, relative_to

if TYPE_CHECKING:
    from memfs.core.note_changes import NoteChanges
    from memfs.core.transaction import Transaction
    from memfs.outputs.projection import ByManifest


class Refresher:
    """Part of a transaction, which holds the locks and records what people did to the files."""

    def __init__(self, tx: "Transaction") -> None:
        self._tx = tx
        self._checkout = tx.checkout

    def plan(self, output: Output, options: Options, **manner: bool) -> OutputPlan:
        return plan_output(self._store_of(output), self._checkout.settings, output, options, **manner)

    def write(self, plan: OutputPlan) -> tuple[OutputPlan, tuple[SavedEdit, ...]]:
        """Write an output, having saved what people did to its files. Returns the plan that it followed."""
        is_reviewed_output = plan.output.name == reviewed_output(self._checkout.settings)
        plan, saved = self._take_in(plan, whole=is_reviewed_output)
        saved += self._save_hand_edits(plan)
        write_output(plan, self._checkout.track)
        return plan, saved

    def remove(self, plan: OutputPlan) -> tuple[SavedEdit, ...]:
        plan, saved = self._take_in(plan)
        saved += self._save_hand_edits(plan)
        remove_output(plan)
        return saved

    def record_edit(self, memory: Memory) -> bool:
        """Record an edit of a memory's note, if it needs no review, so that a write starts from that text."""
        # An output that cannot be read must not stop the write, whose refresh will report it.
        with suppress(MemfsError, OSError):
            return self._record_edit(memory)
        return False

    def _record_edit(self, memory: Memory) -> bool:
        checkout, name = self._checkout, reviewed_output(self._checkout.settings)
        if name is None or not memory.content or not (note := branch_notes.note_of(checkout, name, memory)):
            return False
        output, options = listed(checkout.root, checkout.settings, name)
        content, project_id = checkout.project.text(memory), checkout.settings.project_id
        if note == render_note(memory, content, project_id, hydrate=options.hydrate).encode():
            return False
        plan = self.plan(output, options, quick=True)
        changes = self._note_changes(cast("ByManifest", plan.ownership))
        return any([*changes.record_edits(plan.outgoing, [memory.id], may_propose=False)])

    def refresh(self, mode: RefreshMode, *, skip: Collection[str] = ()) -> list[OutputState]:
        """Refresh the project's outputs. One that holds erased text is written unless `mode` is "flag"."""
        checkout, settings, store = self._checkout, self._checkout.settings, self._checkout.project
        export = mode != "flag" and (mode != "auto" or branch_notes.exports_here(checkout))
        on_branch = branch_notes.branch_output(checkout) if mode not in ("flag", "export") else None
        due = set(store.cache.memo(DUE) or ()) if mode != "flag" else set()
        secret = set()
        if mode != "flag" and (on_branch or not export):
            secret = store.erased_ids() | {
                m.id for m in store.get_many(due).values() if "sensitive" in m.flags
            }

        def refresh_one(name: str) -> OutputState:
            output, options = listed(checkout.root, settings, name)
            remove_leftovers(output)
            if name == on_branch:
                plan = self.plan(output, options, quick=True, notes_only=bool(due))
                if not _needs_whole_export(plan, mode, secret):
                    return self._write_notes(plan, due, secret, settle=mode == "settle")
            plan = self.plan(output, options, refit=export, quick=True)
            if export or plan.mentions(secret):
                plan, saved = self.write(plan)
                return OutputState(name, "current" if plan.current else "refreshed", saved)
            return self._flag(plan)

        states = self._each([name for name in settings.outputs if name not in skip], refresh_one)
        failed = [state.output for state in states if state.state == "failed"]
        for name in failed:
            with suppress(MemfsError, OSError):
                if (output := listed(checkout.root, settings, name)[0]).has_manifest:
                    void_notice(output)
                    if mode != "flag":
                        remove_notes_of(output, store.erased_ids())
        if due and not failed:
            store.cache.set_memos({DUE: []}, volatile=False)
        if not (skip or failed):
            freshness.remember_states(checkout, states)
        return states

    def refresh_private(self) -> list[OutputState]:
        """Refresh the bundles of private memory, and report those that fail. A deleted one stays deleted."""
        from memfs.outputs import bundle, private_bundles

        root, private = self._checkout.root, self._checkout.private
        kept = private_bundles.kept(private.base)
        folders = {path_as_text(relative_to(root, folder) or folder): folder for folder in kept}

        def refresh_one(name: str) -> OutputState:
            output = typed_output(root, folders[name], "okf")._replace(private=True)
            remove_leftovers(output)
            if not bundle.is_bundle(output.folder):
                return OutputState(name, "current")
            plan = self.plan(output, Options(format="okf"))
            if plan.current:
                return OutputState(name, "current")
            if not private_bundles.git_would_take(output.folder):
                return OutputState(name, "refreshed", self.write(plan)[1])
            # It gets no new text, but loses all that has changed, and so whatever was erased.
            plan = plan._replace(writes=[], removals=sorted(plan.outgoing.keys() - {bundle.LABEL}))
            if plan.mentions(private.erased_ids()):
                self.write(plan)
            return OutputState(name, "failed", problem="git now tracks this private bundle.")

        return [state for state in self._each(folders, refresh_one) if state.state == "failed"]

    def withdraw_sites(self) -> list[OutputState]:
        """Take down the sites that hold withheld or erased text, and report those."""
        from memfs.core import sites

        names = {path_as_text(name): name for name in sites.names(self._checkout)}
        states = self._each(names, lambda shown: sites.withdraw(self._checkout, names[shown]))
        return [state for state in states if state.state != "current"]

    def refresh_mounted(self, store: Store) -> None:
        """Refresh a mounted repository's own outputs. Nobody edits that clone, so no edit is saved."""
        settings = read_settings(store.base)
        for name in settings.outputs:
            output, options = listed(os.path.dirname(store.base), settings, name)
            write_output(plan_output(store, settings, output, options, force=True), self._checkout.track)

    def _each(self, names: Iterable[str], refresh_one: Callable[[str], OutputState]) -> list[OutputState]:
        """An output that cannot be written is reported, since the write that came before it stands."""
        states = []
        for name in names:
            try:
                states.append(refresh_one(name))
            except (MemfsError, OSError) as error:
                problem = io_error(error, self._checkout.root) if isinstance(error, OSError) else error
                states.append(OutputState(name, "failed", problem=str(problem)))
        return states

    def _write_notes(self, plan: OutputPlan, due: set[str], secret: set[str], *, settle: bool) -> OutputState:
        """Write or remove the notes of some memories, and leave the rest to the default branch."""
        ids = due | {id_ for id_ in note_ids(plan).values() if id_ in secret}
        if settle:
            ids |= {id_ for id_, is_edit in wrong_notes(plan).values() if not is_edit}
        plan, saved = self._take_in(plan, only=ids)
        writes, removals = plan_notes(plan, ids)
        changed = {*writes, *removals}
        if changed:
            saved += self._save_hand_edits(plan._replace(hand_edited=sorted(changed & {*plan.hand_edited})))
            self._tx.raise_format()
            write_notes(plan, writes, removals)
        left = {path: data for path, data in plan.outgoing.items() if path not in changed}
        return self._flag(plan._replace(outgoing=left, current=plan.current and not changed))._replace(
            saved_edits=saved,
            written=tuple(map(plan.output.shown, writes)),
            removed=tuple(map(plan.output.shown, removals)),
        )

    def _flag(self, plan: OutputPlan) -> OutputState:
        name, refs = plan.output.name, self._checkout.review.refs
        state = freshness.unwritten_state(self._checkout, name, stale=not plan.current)
        try:
            if plan.output.has_manifest and refs and not refs.on_default_branch:
                has_right_notes = update_branch_notice(plan)
                if (
                    has_right_notes
                    and not plan.current
                    and name == branch_notes.branch_output(self._checkout)
                ):
                    return state._replace(notes_current=True)
            elif plan.output.has_manifest:
                update_notice(plan, self._checkout.project, refs and refs.head)
        except OSError as error:
            # A read-only checkout still gets its answer.
            if not plan.current:
                return state._replace(problem=f"STALE.md cannot be written ({error.strerror})")
        return state

    def _take_in(
        self, plan: OutputPlan, *, only: Collection[str] | None = None, whole: bool = False
    ) -> tuple[OutputPlan, tuple[SavedEdit, ...]]:
        """Record the edits of notes, and plan again. With `whole`, also all else that merges left to do."""
        if not (plan.output.has_manifest and plan.output.in_project):
            return plan, ()
        projection = cast("ByManifest", plan.ownership)
        edits: dict[str, SavedEdit] = {}
        deletions: list[SavedEdit] = []
        if any(each.state == "edited" or not each.memory.recallable for each in projection.readings.values()):
            edits = dict(self._note_changes(projection).record_edits(plan.outgoing, only))
        if whole and projection.may_lack_notes():
            deletions = [*self._note_changes(projection).record_deletions()]
        if (whole and self._follow_merges(projection)) or edits or deletions:
            plan = retry_on_missing_content(lambda: plan_job(projection.job))
        # The file is all that holds a refused edit. Withheld text goes to the private store instead.
        refused = {path for path, edit in edits.items() if edit.status == "refused"}
        withheld = {path for path in refused if projection.readings[path].memory.withheld}
        recorded = edits.keys() - withheld
        plan = plan.sparing(refused - withheld)
        plan = plan._replace(hand_edited=[path for path in plan.hand_edited if path not in recorded])
        return plan, (*(edits[path] for path in sorted(recorded)), *deletions)

    def _note_changes(self, projection: "ByManifest") -> "NoteChanges":
        from memfs.core.note_changes import NoteChanges

        return NoteChanges(self._tx, projection)

    def _follow_merges(self, projection: "ByManifest") -> bool:
        """Do on the default branch what branches leave to it. Says whether that changed any memory."""
        checkout, store = self._checkout, self._checkout.project
        if projection.from_branches or checkout.settings.document.get("review") == PULL_REQUEST:
            self._tx.raise_format()
        if not (projection.from_branches and checkout.review.refs and checkout.review.refs.on_default_branch):
            return False
        from memfs.core.duplicates import plan_joins

        listed_paths = {path for path, _ in projection.previous.files} if projection.previous else set()
        plans = [
            *plan_joins(checkout, {id_ for id_, path in projection.paths.items() if path in listed_paths})
        ]
        for plan in plans:
            self._tx.adopt(plan)
        store.objects.keep_folders()
        return bool(plans)

    def _store_of(self, output: Output) -> Store:
        return self._checkout.private if output.private else self._checkout.project

    def _save_hand_edits(self, plan: OutputPlan) -> tuple[SavedEdit, ...]:
        if not plan.hand_edited:
            return ()
        from memfs.outputs.hand_edits import edits_to_save

        edits = list(edits_to_save(plan, self._store_of(plan.output)))
        known = self._checkout.private.get_many(edit.revision.memory for _, edit in edits)
        if new := [edit for _, edit in edits if edit.revision.memory not in known]:
            self._tx.record(Plan("save_edit", new))
        return tuple(SavedEdit(plan.output.shown(path), edit.revision.memory) for path, edit in edits)


def _needs_whole_export(plan: OutputPlan, mode: RefreshMode, secret: set[str]) -> bool:
    """Whether a branch must write the pages too: they hold secret text, or a merge left them in conflict."""
    pages = {path: data for path, data in plan.outgoing.items() if "/" not in path}
    manifest = cast("ByManifest", plan.ownership).previous
    if mode == "settle" and (
        not manifest or manifest.unfinished or any(map(has_conflict_markers, pages.values()))
    ):
        return True
    citing = {
        path: data
        for path, data in pages.items()
        if secret and ids_in(data.decode(errors="replace")) & secret
    }
    # A page may also cite an id in another memory's text. Only a new erasure is worth an export to be sure.
    return bool(citing) and (mode == "erase" or plan._replace(outgoing=citing).mentions(secret))
