"""Importing, and the receipts of imports."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from memfs.api.calls import reads, writes
from memfs.api.restoring import Restoring
from memfs.errors import MemfsError, one_of
from memfs.model.plan import Plan
from memfs.model.text import as_type
from memfs.store.store import PRIVATE
from memfs.system.files import StrPath

if TYPE_CHECKING:
    from memfs.sources.locating import Source
    from memfs.sources.receipt import Imported, ImportStatus


class Importing(Restoring):
    @writes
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
    ) -> "Imported":
        """Read files and folders into memory or, with no path, the earlier sources again."""
        from memfs.sources import earlier, locating, readers

        chosen = locating.Source(
            "",
            self._store(scope).label if scope else None,
            self._new_type(type) if type and as_type(type) == "task" else as_type(type or ""),
            one_of("format", format, readers.FORMATS) if format else "",
        )
        if paths:
            sources = [chosen._replace(name=locating.source_name(self.root, path)) for path in paths]
        elif scope or type or format:
            raise MemfsError("usage", "--scope, --type and --format need a path.", "Name what to import.")
        else:
            mounted = {None, *(store.label for store in self._stores())}
            sources = [
                source for source in earlier.earlier_sources(self._stores()) if source.scope in mounted
            ]
        plan = Plan("import", reason=reason, separable=True)
        return self._import(
            sources, plan, again=again, force=force, preview=preview, allow=allow, restore=bool(paths)
        )

    @reads
    def import_status(self, import_id: str) -> "ImportStatus":
        """The receipt of an earlier import."""
        from memfs.sources.receipt import import_status

        return import_status(self._stores(), import_id.strip())

    def _import(
        self,
        sources: Sequence["Source"],
        plan: Plan,
        *,
        again: bool = False,
        force: bool = False,
        preview: bool = False,
        allow: Collection[str] = (),
        refresh: bool = True,
        restore: bool = True,
    ) -> "Imported":
        from memfs.sources import earlier, receipt
        from memfs.sources.run import plan_import

        import_id = self._new_id("imp")
        plan = plan._replace(details={"import": import_id})
        sources, restored = (
            self._restore_bundles(sources, plan, force=force, preview=preview, allow=allow)
            if restore
            else (sources, [])
        )
        # Several projects import into one mounted store, and each may have a docs/a.md.
        sources = [
            s._replace(salt=self._settings.project_id) if ":" in (s.scope or "") else s for s in sources
        ]
        stores = {
            scope: self._store(scope)
            for scope in ("project", PRIVATE, *(s.scope for s in sources if s.scope))
        }
        run = plan_import(
            self.root,
            [*self._settings.outputs],
            stores,
            sources,
            agent=self._is_agent,
            again=again,
            force=force,
        )
        slices, receipts = [], []
        for planner in run.planners:
            for planned in planner.slices():
                change = (planner.store, plan._replace(edits=[item.edit for item in planned if item.edit]))
                written = self._write(change, allow=allow, preview=preview, refresh=False)
                slices.append(
                    receipt.account_slice(
                        planner, planned, written.proposals, written.refused, preview=preview
                    )
                )
                receipts += [written.receipt] * (written.receipt.operation_id is not None)
        result, wrote = receipt.account(run, slices, preview=preview), bool(receipts)
        notes = (
            [receipt.plan_notes(import_id, run, result)]
            if wrote and (result.left_out or result.remarks)
            else []
        )
        choices = earlier.plan_choices(self._private, run.chosen, lambda: self._new_id(earlier.CHOICE))
        if not preview and (notes or choices):
            self._commit(self._private, Plan("record", [*notes, *choices]))
        step = next((each.next_step for each in receipts if each.next_step), None)
        for part in restored:
            result = receipt.joined(result, part)
            wrote, step = wrote or bool(part.import_id), step or part.next_step
        if wrote and result.proposed:
            step = f"A person reviews `memfs proposals`, then: `memfs approve --import {import_id} --apply`."
        return result._replace(
            import_id=import_id if wrote else None,
            outputs=self._conclude("auto") if refresh and not preview else [],
            next_step=step if wrote else None,
        )
