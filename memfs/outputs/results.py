"""The receipts of exporting agents' files and bundles, and of removing an output."""

from typing import TYPE_CHECKING, NamedTuple, cast

from memfs.outputs.state import SavedEdit

if TYPE_CHECKING:
    from memfs.outputs.plan import Coverage, OutputPlan


class ExportedFiles(NamedTuple):
    format: str
    output: str
    scope: str
    memories: int
    files: int
    content_digest: str
    written: int
    removed: int
    # The ids of those given as a gist, and of those that did not fit at all.
    shortened: list[str]
    left_out: list[str]
    # Imported from the user's own text that the agent loads too, and so not written a second time.
    already_there: list[str]
    # The user's own text leaves no room within the agent's limit.
    oversize: bool
    # Names that users' own files hold, and that were not written.
    displaced: list[str]
    saved_edits: tuple[SavedEdit, ...]
    # Outside the project, so no later correction or erasure reaches it.
    one_off: bool
    preview: bool
    # The bytes of the rule files that have no paths, which the agent loads with every request.
    always_loaded: int = 0


class Removed(NamedTuple):
    format: str
    output: str
    # Files, or the one block.
    removed: int
    unlisted: bool
    saved_edits: tuple[SavedEdit, ...]
    preview: bool


def exported_files(plan: "OutputPlan", saved: tuple[SavedEdit, ...], *, preview: bool) -> ExportedFiles:
    output, coverage = plan.output, cast("Coverage", plan.ownership.summary)
    return ExportedFiles(
        format=output.format,
        output=output.shown("."),
        scope="private" if output.private else "project",
        memories=coverage.memories,
        files=len(plan.files),
        content_digest=plan.digest,
        written=len(plan.writes),
        removed=len(plan.removals),
        shortened=[*coverage.shortened],
        left_out=[*coverage.left_out],
        already_there=[*coverage.already_there],
        oversize=coverage.oversize,
        displaced=[output.shown(path) for path in plan.displaced],
        saved_edits=saved,
        one_off=not output.in_project,
        preview=preview,
        always_loaded=coverage.always_loaded,
    )
