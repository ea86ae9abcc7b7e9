"""Checks on an output: against its own manifest or seals, and against the store."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, cast

from memfs.errors import MemfsError
from memfs.model.content import STUB
from memfs.model.text import plural
from memfs.outputs.formats import FORMATS
from memfs.outputs.generated import holds_any, is_own_note
from memfs.outputs.manifest import MANIFEST, Manifest, is_gone_as_a_whole
from memfs.outputs.note import NOTES
from memfs.outputs.options import Options
from memfs.outputs.output import Output
from memfs.outputs.pages import INDEX, Project
from memfs.outputs.plan import Coverage, Job, OutputPlan
from memfs.outputs.planner import plan_job
from memfs.outputs.render import beside, content_digest, is_renderable, render
from memfs.store.scan import Scan
from memfs.system.conflicts import has_conflict_markers
from memfs.system.files import read_file
from memfs.text.markdown import RENDERER_VERSION
from memfs.verify.report import CheckedOutput, Level, Problem

if TYPE_CHECKING:
    from memfs.verify.notes import Notes

_ERASED = "It holds text of a memory that was erased."
_CONFLICTED = "It holds merge conflict markers."
_ON_THE_DEFAULT_BRANCH = "Do that on the default branch, and commit the result."
_ON_A_BRANCH = "That is normal on a branch: the default branch exports after the merge."


class OutputCheck:
    """Collects the problems of one output. Making it checks the files against their manifest, if any."""

    def __init__(self, output: Output, *, allow_stale: bool = False) -> None:
        self.output = output
        self.problems: list[Problem] = []
        self.summary = CheckedOutput(output.shown("."), files=0, content_digest="", current=None)
        self._stale: Level = "notice" if allow_stale else "error"
        self._export = f"Run `{output.export_command()}`."
        self._unowned: list[str] = []
        # The notes that the manifest lists, and that are not as it says.
        self._modified: list[str] = []
        self._missing: list[str] = []
        self._manifest = self._read_manifest() if output.has_manifest else None
        if manifest := self._manifest:
            self.summary = self.summary._replace(files=len(manifest.files), content_digest=manifest.digest)
            try:
                self._check_files(manifest)
            except MemfsError as error:
                self._report(error.code, ".", error.message, error.hint)

    def compare_manifest(
        self, scan: Scan, project: Project, options: Options | None, note_hashes: Mapping[str, str]
    ) -> None:
        """Render the projection from the store, and compare its hashes with the manifest's.

        Without `options`, the manifest's are used. `note_hashes` has, by id, notes that are rendered already.
        """
        if (manifest := self._manifest) is None:
            return
        differing: set[str] = set()
        if manifest.project_id != project.id:
            message = f"This is the export of another project, {manifest.project_id}."
            self._report("other_project", MANIFEST, message, "Check it with `memfs verify --manifest-only`.")
        else:
            _, paths, make = render(
                scan, project, options or manifest.options or Options(), manifest.displaced
            )
            hashes = {
                path: note_hashes.get(key) or sha256(make(key)).hexdigest() for key, path in paths.items()
            }
            if hashes != dict(manifest.files):
                differing = {path for path, _ in hashes.items() ^ manifest.files}
                message = _out_of_date(sorted(differing, key=lambda path: ("/" not in path, path)))
                if manifest.renderer != RENDERER_VERSION:
                    message = "It is out of date: another version of the renderer wrote it."
                    remedy = f"{self._export} {_ON_THE_DEFAULT_BRANCH}"
                    self._report("out_of_date", ".", message, remedy, self._stale)
                else:
                    self._report_stale("out_of_date", ".", message)
            # The digest follows from the files, against which it was checked.
            wrong_digest = any(problem.code == "wrong_digest" for problem in self.problems)
            self.summary = self.summary._replace(current=not differing and not wrong_digest)
            self._explain_notes(scan, manifest)
        self._find_leftovers({*self._unowned, *(differing if scan.erased else ())}, project.id, scan.erased)

    def notes(self, scan: Scan) -> "Notes | None":
        from memfs.verify.notes import Notes

        return self._manifest and Notes(scan, self.output, self._manifest)

    def _explain_notes(self, scan: Scan, manifest: Manifest) -> None:
        """Look again at the notes that differ from the manifest, as a branch or an edit leaves them."""
        paths = [*self._modified, *(path for path in self._unowned if path.startswith(f"{NOTES}/"))]
        is_lenient = self._stale == "notice"
        if not (paths or self._missing or (is_lenient and not self.summary.current)):
            return
        notes = cast("Notes", self.notes(scan))
        explained = notes.explain(paths, self._stale)
        if not is_lenient:
            # Those that the manifest lacks are reported as a merge's leftovers.
            explained = {path: problem for path, problem in explained.items() if problem}
        elif not is_gone_as_a_whole(manifest, self.output.listing()):
            explained |= dict.fromkeys(self._missing)
            self.problems += notes.deletions()
        shown = {self.output.shown(path) for path in explained}
        self.problems = [problem for problem in self.problems if problem.path not in shown]
        self.problems += filter(None, explained.values())
        self._unowned = [path for path in self._unowned if path not in explained]
        if explained:
            self.summary = self.summary._replace(current=False)

    def compare_sealed(self, job: Job, erased: set[str]) -> None:
        """Plan an export of an output that has no manifest, and report all that it would change."""
        try:
            plan = plan_job(job)
        except MemfsError as error:
            self._report(error.code, ".", error.message, error.hint)
        except OSError as error:
            self._report("io_error", ".", f"It cannot be read: {error.strerror}.", "Put that right.")
        else:
            self._report_changes(plan, erased)

    def _report_changes(self, plan: OutputPlan, erased: set[str]) -> None:
        self.summary = CheckedOutput(self.summary.output, len(plan.files), plan.digest, plan.current)
        changing = {*plan.writes, *plan.removals}
        for path, data in sorted(plan.outgoing.items()):
            wanted = plan.ownership.wanted(path)
            if plan.ownership.holds(path, data, erased):
                self._report("erased_text", path, _ERASED)
            elif path in plan.hand_edited:
                self._report_edit(path)
            elif has_conflict_markers(data) and not has_conflict_markers(wanted):
                self._report("conflicted", path, _CONFLICTED)
            elif "/store/" in path and wanted not in (b"", STUB):
                self._report("modified_file", path, "It does not match its hash.")
            else:
                continue
            changing.remove(path)
        if changing:
            message = _out_of_date(sorted(changing, key=lambda path: (path.startswith("."), path)))
            remedy = f"{self._export} {_ON_THE_DEFAULT_BRANCH}" if self._stale == "notice" else ""
            self._report("out_of_date", ".", message, remedy, self._stale)
        for path in plan.displaced:
            message = "memfs did not write this, and it stands where the export would."
            self._report("unowned_file", path, message, f"Rename it. {self._export}", "caution")
        if isinstance(coverage := plan.ownership.summary, Coverage) and coverage.oversize:
            message = f"It is over the agent's limit of {FORMATS[plan.options.format].max_bytes:,} bytes."
            self._report(
                "too_large", ".", message, f"{self._export} It fits the block to the room left.", "notice"
            )

    def _find_leftovers(self, suspects: set[str], project_id: str, erased: set[str]) -> None:
        """Report what a merge leaves: notes that the manifest forgot, and text that one side erased."""
        listing = self.output.listing() if suspects else {}
        for path in sorted(suspects & listing.keys()):
            # The index names every note, and unlike the other pages quotes no text that may cite an id.
            telling = is_renderable(path) and path.startswith((f"{NOTES}/", "index."))
            if not telling or not listing[path].is_file(follow_symlinks=False):
                continue
            data = read_file(listing[path].path)
            if holds_any(path, data, b"", erased):
                self._report("erased_text", path, _ERASED)
            elif path in self._unowned and is_own_note(path, data, project_id):
                message = "A branch or an export wrote this, and the manifest does not list it yet."
                self._report_stale("orphaned_file", path, message)
            else:
                continue
            self.summary = self.summary._replace(current=False)
            unowned = ("unowned_file", self.output.shown(path))
            self.problems = [problem for problem in self.problems if problem[:2] != unowned]

    def _report(self, code: str, path: str, message: str, remedy: str = "", level: Level = "error") -> None:
        self.problems.append(Problem(code, self.output.shown(path), message, remedy or self._export, level))

    def _report_stale(self, code: str, path: str, message: str) -> None:
        self._report(code, path, message, _ON_A_BRANCH if self._stale == "notice" else "", self._stale)

    def _report_edit(self, path: str) -> None:
        remedy = f"{self._export} It saves any text that was typed there first."
        self._report("modified_file", path, "It was changed after the export.", remedy)

    def _read_manifest(self) -> Manifest | None:
        try:
            manifest = self.output.manifest()
        except (ValueError, OSError, MemfsError) as error:
            why = error.strerror if isinstance(error, OSError) else error
            remedy = f"Run `{self.output.export_command()} --force`."
            self._report("bad_manifest", MANIFEST, f"It is not a manifest: {why}.", remedy)
            return None
        if manifest is None:
            self._report("no_manifest", MANIFEST, "It is missing.")
        elif manifest.conflicted:
            self._report("conflicted", MANIFEST, _CONFLICTED)
        elif manifest.pending:
            self._report("unfinished", MANIFEST, "An export or a merge left it unfinished.")
        else:
            return manifest
        return None

    def _check_files(self, manifest: Manifest) -> None:
        listing = self.output.listing()
        listed = dict(manifest.files)

        def readable() -> Iterator[tuple[str, bytes]]:
            for path in sorted(listed):
                if not is_renderable(path):
                    self._report("bad_entry", MANIFEST, f"It claims {path!r}, which no export could hold.")
                elif path not in listing:
                    self._report("missing_file", path, "It is in the manifest, but missing.")
                    if "/" in path:
                        self._missing.append(path)
                elif not listing[path].is_file(follow_symlinks=False):
                    self._report("modified_file", path, "It is not a plain file.", "Delete it, then export.")
                else:
                    data = read_file(listing[path].path)
                    if sha256(data).hexdigest() != listed[path]:
                        self._report_edit(path)
                        if "/" in path:
                            self._modified.append(path)
                    yield path, data

        if content_digest(readable()) != manifest.digest and not self.problems:
            self._report("wrong_digest", MANIFEST, "Its content_digest is not the digest of its files.")
        notes = sum("/" in path for path in listed)
        if not listed.keys() & {INDEX, beside(INDEX)}:
            self._report("bad_manifest", MANIFEST, f"It does not list {INDEX}.")
        elif manifest.counted != (len(listed) + 1, notes) or len(listed) != len(manifest.files):
            self._report("bad_manifest", MANIFEST, "Its counts do not match its list of files.")
        self._unowned = sorted(listing.keys() - listed.keys())
        for path in self._unowned:
            remedy = "Move it elsewhere, or take it in with `memfs import`."
            self._report("unowned_file", path, "memfs did not write this.", remedy, "caution")


def _out_of_date(paths: list[str]) -> str:
    return f"It is out of date: {plural(len(paths), 'file')} would change ({', '.join(paths[:3])})."
