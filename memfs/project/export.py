"""Exporting."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from memfs.core.checkout import Checkout
from memfs.core.inputs import each_one_of, types_named
from memfs.core.receipts import conflicts_step
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError, one_of, usage_error
from memfs.model.vocabulary import TASK_STATUSES
from memfs.outputs import private_bundles
from memfs.outputs.formats import AGENT_FORMATS, FORMATS, OKF
from memfs.outputs.options import Options, read_options
from memfs.outputs.output import Output, listed_options, require_format, saved_options, typed_output
from memfs.outputs.plan import OutputPlan
from memfs.outputs.results import ExportedFiles, Removed, exported_files
from memfs.outputs.state import OutputState, SavedEdit
from memfs.outputs.writer import set_modes
from memfs.setup.instruction_files import hidden_by_claude_md
from memfs.sources.following import SourceChange
from memfs.sources.recording import record_followed
from memfs.system import git
from memfs.system.files import StrPath, path_as_text


class Exported(NamedTuple):
    project_id: str
    project_name: str
    output: str
    notes: int
    tasks: int
    handbook: bool
    # The manifest is one of them.
    files: int
    content_digest: str
    read_only: bool
    hydrated: bool
    notes_left_out: int
    tasks_left_out: int
    written: int
    removed: int
    saved_edits: tuple[SavedEdit, ...]
    # Names that users' own files hold. What would go there has ".memfs.md" for ".md".
    displaced: list[str]
    # Outside the project, so no later correction or erasure reaches it.
    one_off: bool
    preview: bool
    next_step: str | None
    # With no folder named, the project's other outputs are refreshed too.
    other_outputs: list[OutputState]
    # What is left to do about a merge that had stopped on memfs's files.
    conflict_step: str | None
    # The committed changes of followed files that the store took in first.
    recorded: Sequence[SourceChange] = ()


def export(
    tx: Transaction,
    /,
    output: StrPath | None = None,
    *,
    reset: bool = False,
    force: bool = False,
    preview: bool = False,
    **given: Any,
) -> Exported:
    """`given` has fields of `Options`. One that is None stays as the output had it."""
    checkout, target = tx.checkout, typed_output(tx.checkout.root, output)
    require_format(checkout.settings, target)
    given["task_statuses"] = each_one_of("task status", given.get("task_statuses"), TASK_STATUSES) or None
    given["types"] = types_named(checkout, given.get("types")) or None
    before = Options() if reset else saved_options(checkout.settings, target)
    chosen = before.to_json() | {name: value for name, value in given.items() if value is not None}
    try:
        options = read_options(read_options(chosen).to_json())
    except ValueError as error:
        hint = "A budget is a count, and --notes also takes 'all'."
        raise usage_error(f"Cannot export: {error}.", hint) from None
    recorded = record_followed(tx, preview=preview)
    plan, saved, others = _write(
        tx, target, options, force=force, preview=preview, all_outputs=output is None
    )
    repository = git.find_repository(checkout.root)
    selection, mid_merge = plan.selection, repository and repository.mid_operation()
    step = f"Include them all with `{target.export_command()} --notes all`."
    return Exported(
        project_id=plan.project.id,
        project_name=plan.project.name,
        output=path_as_text(target.name),
        notes=len(selection.notes),
        tasks=len(selection.tasks),
        handbook=options.handbook,
        files=len(plan.files) + 1,
        content_digest=plan.digest,
        read_only=not options.writable,
        hydrated=options.hydrate,
        notes_left_out=selection.notes_left_out,
        tasks_left_out=selection.tasks_left_out,
        written=len(plan.writes),
        removed=len(plan.removals),
        saved_edits=saved,
        displaced=[target.shown(path) for path in plan.displaced],
        one_off=not target.in_project,
        preview=preview,
        next_step=step if selection.notes_left_out else None,
        other_outputs=others,
        conflict_step=conflicts_step(checkout) if mid_merge and not preview else None,
        recorded=recorded,
    )


def export_agents(
    tx: Transaction, format: str, *, types: Sequence[str] | None, reset: bool, preview: bool
) -> ExportedFiles:
    checkout = tx.checkout
    target = typed_output(checkout.root, None, one_of("format", format, AGENT_FORMATS))
    before = () if reset else listed_options(checkout.settings, target.name).types
    options = Options(types=sorted(set(types_named(checkout, types))) or before, format=target.format)
    require_format(checkout.settings, target)
    # A listed output is written by every refresh, so only a new one can be refused.
    new = target.name not in checkout.settings.outputs
    if new and target.format == "claude-md" and (hidden := hidden_by_claude_md(checkout.root)):
        message = f"Claude Code would stop reading {hidden} if there were a CLAUDE.md."
        hint = "Use --format claude-rules or agents-md. Or make a CLAUDE.md that imports it with an @ line."
        raise MemfsError("hides_instructions", message, hint)
    plan, saved, _ = _write(tx, target, options, preview=preview)
    return exported_files(plan, saved, preview=preview)


def export_okf(
    tx: Transaction, output: StrPath | None, *, scope: str | None, force: bool, preview: bool
) -> ExportedFiles:
    target = _target(tx.checkout, output, OKF, scope)
    if target.private and private_bundles.git_would_take(target.folder):
        message = f"Git tracks '{target.shown('.')}', or would, so private memory cannot go there."
        hint = "Choose a folder that git ignores, or one outside any repository."
        raise MemfsError("unsafe_path", message, hint)
    require_format(tx.checkout.settings, target)
    plan, saved, _ = _write(tx, target, Options(format=OKF), force=force, preview=preview)
    return exported_files(plan, saved, preview=preview)


def remove_export(
    tx: Transaction, output: StrPath | None, *, format: str, scope: str | None, preview: bool
) -> Removed:
    settings, target = (
        tx.checkout.settings,
        _target(tx.checkout, output, one_of("format", format, FORMATS), scope),
    )
    require_format(settings, target)
    was_listed = target.name in settings.outputs
    try:
        plan = tx.outputs.plan(target, listed_options(settings, target.name)._replace(format=target.format))
    except MemfsError as error:
        # Nothing there is this project's, but the list must still be able to lose it.
        if not was_listed or error.code not in ("not_an_export", "other_project", "bad_manifest"):
            raise
        plan = None
    removed = len(plan.withdrawal().removals) if plan else 0
    saved = tx.outputs.remove(plan) if plan and not preview else ()
    if not preview:
        _list_output(tx, target, None)
    return Removed(target.format, target.shown("."), removed, was_listed, saved, preview)


def _write(
    tx: Transaction,
    target: Output,
    options: Options,
    *,
    force: bool = False,
    preview: bool,
    all_outputs: bool = False,
) -> tuple[OutputPlan, tuple[SavedEdit, ...], list[OutputState]]:
    """Plan an output and, unless it is a preview, list and write it. `all_outputs` refreshes the rest too."""
    if preview:
        return tx.outputs.plan(target, options, force=force), (), []
    erasure_pending = tx.finish_erasures(tx.checkout.stores())
    plan = tx.outputs.plan(target, options, force=force)
    # Listed before it is written, so that an erasure reaches even one that a kill left half done.
    _list_output(tx, target, options)
    plan, saved = tx.outputs.write(plan)
    if target.has_manifest:
        set_modes(plan)
    has_others = all_outputs and len(tx.checkout.settings.outputs) > 1
    others = tx.outputs.refresh("export", skip=[target.name]) if has_others else []
    others += tx.withdraw_sites()
    if erasure_pending:
        tx.finish("flag")
    return plan, saved, others


def _target(checkout: Checkout, output: StrPath | None, format: str, scope: str | None) -> Output:
    store = checkout.store(scope or "project")
    if store.key:
        raise usage_error("Only project and private memory are exported.", "Run it in a clone of that store.")
    if store is checkout.private and (output is None or format != OKF):
        raise usage_error(
            "Private memory goes only in a bundle, and has no default place.", "Add --output DIR."
        )
    return typed_output(checkout.root, output, format)._replace(private=store is checkout.private)


def _list_output(tx: Transaction, target: Output, options: Options | None) -> None:
    """Put an output on the list of those to keep current or, for None, take it off."""
    tx.join_settings()
    settings, private, wanted = tx.checkout.settings, tx.checkout.private, options and options.to_json()
    if target.private:
        others = [folder for folder in private_bundles.kept(private.base) if folder != target.folder]
        private_bundles.keep(
            private.base, [*others, target.folder] if options and target.in_project else others
        )
    elif target.in_project and settings.outputs.get(target.name) != wanted:
        tx.set_settings(settings.with_output(target.name, wanted))
